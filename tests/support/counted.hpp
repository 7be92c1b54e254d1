// A context for one thread that counts the work of every fast path, and may lack one.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/strategies.hpp"

namespace nodekin::test {

class Counted {
 public:
  explicit Counted(std::optional<Strategy> off = std::nullopt) {
    if (off) strategies_.turn_off(*off);
  }
  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] std::uint64_t work(Strategy strategy) const { return strategies_.work(strategy); }

 private:
  Strategies strategies_;
  Context context_{.threads = 1, .strategies = &strategies_};
};

}  // namespace nodekin::test
