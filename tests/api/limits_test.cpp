// The limits of a container, read from a folder laid out as Linux does, and the threads that start.
#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "core/cgroups.hpp"
#include "core/parallel.hpp"
#include "formats/scratch.hpp"

namespace nodekin::test {
namespace {

class Cgroups : public Scratch {
 protected:
  void put(const std::string& name, const char* text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name)) << text;
  }
};

TEST_F(Cgroups, Version2TakesTheLowestLimitOfTheAncestors) {
  EXPECT_TRUE(std::isinf(cgroup_cpu_quota(path(""))));
  put("proc/self/cgroup", "0::/pod/job\n");
  put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  put("sys/fs/cgroup/pod/job/memory.max", "max\n");
  EXPECT_TRUE(std::isinf(cgroup_cpu_quota(path(""))));
  EXPECT_TRUE(std::isinf(cgroup_memory(path(""))));
  put("sys/fs/cgroup/pod/cpu.max", "125000 50000\n");
  put("sys/fs/cgroup/cpu.max", "400000 100000\n");
  put("sys/fs/cgroup/pod/memory.max", "1073741824\n");
  EXPECT_EQ(cgroup_cpu_quota(path("")), 2.5);
  EXPECT_EQ(cgroup_memory(path("")), 1U << 30U);
}

// Docker names the host's group, but mounts only its own, at the top.
TEST_F(Cgroups, Version1HasAFolderForEachController) {
  put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/a:b\n3:memory:/job\n0::/\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
  put("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_TRUE(std::isinf(cgroup_cpu_quota(path(""))));
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  put("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(cgroup_cpu_quota(path("")), 0.5);
  EXPECT_EQ(cgroup_memory(path("")), 4096);
}

// Each chunk waits for all the others, so they meet only if each has a thread.
TEST(ParallelFor, StartsMoreThreadsThanCoresIfAsked) {
  const unsigned threads = std::thread::hardware_concurrency() + 3;
  const auto patience = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  std::atomic<unsigned> arrived = 0;
  parallel_each({.threads = threads}, threads, 1, [&](unsigned) {
    ++arrived;
    while (arrived < threads && std::chrono::steady_clock::now() < patience) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_EQ(arrived, threads);
  });
}

}  // namespace
}  // namespace nodekin::test
