#include "eval/listed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/adjacency.hpp"
#include "graph/ends.hpp"
#include "kernels/buckets.hpp"
#include "query/checks.hpp"

namespace nodekin {
namespace {

class ListedWorker final : public Worker {
 public:
  ListedWorker(const Adjacency& rows, double unlisted) : rows_(rows), unlisted_(unlisted) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    for (const Node source : sources) {
      values_.resize(rows_.degree(source));
      for (Node index = 0; index < values_.size(); ++index) {
        values_[index] = rows_.weight(rows_.offsets[source] + index);
      }
      sink(source, {false, values_, rows_.neighbours(source)});
    }
  }

  void pairs(std::span<const Pair> pairs, std::span<double> values) override {
    std::ranges::transform(pairs, values.begin(), [&](Pair pair) {
      const auto row = rows_.neighbours(pair.source);
      const auto found = std::ranges::lower_bound(row, pair.target);
      if (found == row.end() || *found != pair.target) return unlisted_;
      return rows_.weight(rows_.offsets[pair.source] + (found - row.begin()));
    });
  }

 private:
  const Adjacency& rows_;
  double unlisted_;
  Buffer<double> values_;
};

class ListedScorer final : public Scorer {
 public:
  ListedScorer(const Adjacency& rows, double unlisted) : rows_(rows), unlisted_(unlisted) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<ListedWorker>(rows_, unlisted_);
  }
  [[nodiscard]] bool symmetric() const override { return false; }

 private:
  const Adjacency& rows_;
  double unlisted_;
};

struct Listing {
  Pair pair;  // From the lower end if undirected.
  bool turned;
  double value;
};

}  // namespace

std::unique_ptr<Scorer> listed_scorer(const Adjacency& rows, double unlisted) {
  return std::make_unique<ListedScorer>(rows, unlisted);
}

Adjacency listed_rows(const Graph& graph, std::span<const Pair> pairs,
                      std::span<const double> values, std::string_view label,
                      const Context& context) {
  if (values.size() != pairs.size()) {
    throw Error(fmt::format("{} gave {} for {}", label, counted(values.size(), "score"),
                            counted(pairs.size(), "pair")));
  }
  std::vector<Listing> listings;
  listings.reserve(pairs.size());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const auto [source, target] = pairs[index];
    check_node(graph, std::max(source, target));
    if (source == target) continue;
    const Pair pair = canonical(graph, pairs[index]);
    listings.push_back({pair, pair.source != source, values[index]});
  }
  const auto order = [](const Listing& listing) { return std::pair(listing.pair, listing.turned); };
  if (!std::ranges::is_sorted(listings, {}, order)) std::ranges::sort(listings, {}, order);

  Adjacency rows;
  rows.offsets.assign(Offset{graph.nodes()} + 1, 0);
  parallel_each(serial(context), listings.size(), 1U << 20U, [&](std::size_t index) {
    const auto [pair, turned, value] = listings[index];
    if (index == 0 || listings[index - 1].pair != pair) {
      ++rows.offsets[pair.source + 1];
      rows.targets.push_back(pair.target);
      rows.weights.push_back(value);
    } else if (listings[index - 1].turned == turned &&
               key_of(listings[index - 1].value) != key_of(value)) {
      throw Error(fmt::format("{} gives the pair {}, {} two different scores; list each pair once",
                              label, in_quotes(graph.names()[pair.source]),
                              in_quotes(graph.names()[pair.target])));
    } else if (key_of(value) > key_of(rows.weights.back())) {
      rows.weights.back() = value;
    }
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  return graph.directed() ? std::move(rows) : unite(rows, transpose(rows, context), context);
}

}  // namespace nodekin
