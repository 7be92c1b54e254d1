#include "nodekin/simd.hpp"

#include <fmt/format.h>
#include <hwy/highway.h>

#include "core/wording.hpp"
#include "nodekin/error.hpp"

namespace nodekin {
namespace {

// Read once, since Highway reports only the chosen level afterwards.
const auto& targets() {
  static const auto found = hwy::SupportedAndGeneratedTargets();
  return found;
}

}  // namespace

std::vector<std::string> simd_levels() {
  std::vector<std::string> levels;
  for (const auto target : targets()) levels.emplace_back(hwy::TargetName(target));
  return levels;
}

void use_simd_level(const std::string& level) {
  for (const auto target : targets()) {
    if (level == hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  throw Error(fmt::format("this processor has no SIMD level {}", in_quotes(level)));
}

}  // namespace nodekin
