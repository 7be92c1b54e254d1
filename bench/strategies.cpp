// Runs one whole command on one thread, with some of the kernels' fast paths turned off.
//
//     bench_strategies COMMAND [OPTION=VALUE | STRATEGY]...
//

// Prints the processor seconds, and the work of each strategy that ran, as `timing` lines.
#include "kernels/strategies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <string>
#include <vector>

#include "nodekin/execute.hpp"

int main(int count, char** values) try {
  using namespace nodekin;
  if (count < 2) throw UsageError("usage: bench_strategies COMMAND [OPTION=VALUE | STRATEGY]...");
  Request request(values[1]);
  Strategies strategies;
  for (const std::string& word : std::vector<std::string>(values + 2, values + count)) {
    const auto* named = std::ranges::find(strategy_names, word);
    if (const std::size_t equals = word.find('='); equals != std::string::npos) {
      request.set(word.substr(0, equals), word.c_str() + equals + 1);
    } else if (named != strategy_names.end()) {
      strategies.turn_off(static_cast<Strategy>(named - strategy_names.begin()));
    } else {
      throw UsageError("no strategy is called " + word);
    }
  }
  Context context = context_of(request);
  context.threads = 1;
  context.strategies = &strategies;
  execute({&request, 1}, context);
  fmt::print(stderr, "timing seconds {}\n", static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  for (std::size_t index = 0; index < strategy_names.size(); ++index) {
    const std::uint64_t work = strategies.work(static_cast<Strategy>(index));
    if (work != 0) fmt::print(stderr, "timing {} {}\n", strategy_names[index], work);
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
