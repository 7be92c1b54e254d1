// Times the evaluation of one measure alone, on one thread: the program always adds its baselines.
//
//     bench_links GRAPH MEASURE
//
// Prints the mean AUC over the default splits, and the median seconds as a `timing` line.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "nodekin/evaluate.hpp"

namespace nodekin {
namespace {

void time_evaluation(const std::string& path, const std::string& measure) {
  const Graph graph = read_graph(path);
  const std::vector<Predictor> predictors{parse_measure(measure)};
  std::vector<double> seconds;
  Table table;
  for (int repeat = 0; repeat < 15; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    table = summarize(evaluate_links(graph, predictors, {.all_nodes = true}, {.threads = 1}));
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  const auto& metrics = std::get<std::vector<std::string>>(table.columns[2].cells);
  const auto row = std::ranges::find(metrics, "auc") - metrics.begin();
  fmt::print("auc\n{}\n", std::get<Buffer<double>>(table.columns[3].cells).at(row));
  fmt::print(stderr, "timing query {}\n", seconds[seconds.size() / 2]);
}

}  // namespace
}  // namespace nodekin

int main(int count, char** words) try {
  if (count != 3) throw std::invalid_argument("usage: bench_links GRAPH MEASURE");
  nodekin::time_evaluation(words[1], words[2]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
