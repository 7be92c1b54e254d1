#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests are seeded, unless the caller chooses otherwise.
  setenv("RC_PARAMS", "seed=1", 0);  // NOLINT(concurrency-mt-unsafe): no thread has started
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
