#include "kernels/scorer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace nodekin {

void offer_row(Node source, const Row& row, Collector& collector) {
  collector.begin(source);
  collector.count_work(row.values.size());
  for (std::size_t index = 0; index < row.values.size(); ++index) {
    collector.offer(row.target(index), row.values[index]);
  }
  collector.end();
}

void Worker::pairs(std::span<const Pair> pairs, std::span<double> values) {
  std::vector<Node> sources;
  for (const Pair pair : pairs) {
    if (sources.empty() || sources.back() != pair.source) sources.push_back(pair.source);
  }
  std::size_t next = 0;
  std::vector<std::pair<Node, std::size_t>> wanted;
  rows(sources, [&](Node source, const Row& row) {
    wanted.clear();
    for (; next < pairs.size() && pairs[next].source == source; ++next) {
      values[next] = row.dense ? row.values[pairs[next].target] : 0;
      if (!row.dense) wanted.emplace_back(pairs[next].target, next);
    }
    std::ranges::sort(wanted);
    for (std::size_t index = 0; index < row.targets.size(); ++index) {
      const Node target = row.targets[index];
      auto found = std::ranges::lower_bound(wanted, std::pair<Node, std::size_t>{target, 0});
      for (; found != wanted.end() && found->first == target; ++found) {
        values[found->second] = row.values[index];
      }
    }
  });
}

void Worker::search(std::span<const Node> sources, Collector& collector) {
  scan(sources, collector);
}

void Worker::scan(std::span<const Node> sources, Collector& collector) {
  rows(sources, [&](Node source, const Row& row) { offer_row(source, row, collector); });
}

}  // namespace nodekin
