// The kernels' fast paths, by name. A benchmark turns one off to measure what it gains, and a test
// reads its counter to see that it ran and to bound its work. Turning one off changes no result
// beyond the measure's stated accuracy.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "nodekin/context.hpp"

namespace nodekin {

enum class Strategy : std::uint8_t {
#define NODEKIN_STRATEGY(name) name,
#include "kernels/strategies.def"
#undef NODEKIN_STRATEGY
};

/// In the order of `Strategy`.
inline constexpr std::array strategy_names{
#define NODEKIN_STRATEGY(name) std::string_view(#name),
#include "kernels/strategies.def"
#undef NODEKIN_STRATEGY
};

/// Give the same one to the contexts that prepare a measure and that query it.
class Strategies {
 public:
  void turn_off(Strategy strategy) { off_[index(strategy)] = true; }
  /// In the unit that `strategies.def` gives. On one thread it is deterministic.
  [[nodiscard]] std::uint64_t work(Strategy strategy) const { return work_[index(strategy)]; }

 private:
  friend bool allows(const Context& context, Strategy strategy);
  friend void count_work(const Context& context, Strategy strategy, std::uint64_t work);

  static std::size_t index(Strategy strategy) { return static_cast<std::size_t>(strategy); }

  std::array<bool, strategy_names.size()> off_{};
  std::array<std::atomic<std::uint64_t>, strategy_names.size()> work_{};
};

inline bool allows(const Context& context, Strategy strategy) {
  return context.strategies == nullptr || !context.strategies->off_[Strategies::index(strategy)];
}

inline void count_work(const Context& context, Strategy strategy, std::uint64_t work) {
  if (context.strategies != nullptr) context.strategies->work_[Strategies::index(strategy)] += work;
}

}  // namespace nodekin
