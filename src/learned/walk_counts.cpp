#include "learned/walk_counts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"

namespace nodekin::learned {
namespace {

constexpr std::size_t rows_per_chunk = 1024;
constexpr std::size_t entries_per_chunk = 1U << 18U;

// Indexed by the `arrows` of two steps: for each of the four combinations of directions, all ones
// if the arcs allow it.
using Mask = std::array<std::uint64_t, 4>;
constexpr auto masks = [] {
  std::array<Mask, 16> table{};
  for (std::size_t arrows = 0; arrows < table.size(); ++arrows) {
    for (std::size_t way = 0; way < 4; ++way) {
      const bool first =
          ((arrows / 4) & (way / 2 == 0 ? StepGraph::along : StepGraph::against)) != 0;
      const bool second =
          ((arrows % 4) & (way % 2 == 0 ? StepGraph::along : StepGraph::against)) != 0;
      table.at(arrows).at(way) = first && second ? ~std::uint64_t{0} : 0;
    }
  }
  return table;
}();

// Never 0, so that a walk that exists counts.
std::uint32_t fixed_point(double value) {
  return static_cast<std::uint32_t>(value * StepGraph::unit) + 1;
}

Buffer<std::uint8_t> arrows_of(const Graph& graph, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const Adjacency& in = graph.in(context);
  Buffer<std::uint8_t> arrows(rows.targets.size());
  parallel_each(context, rows.nodes(), rows_per_chunk, [&](Node node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      arrows[entry] = (graph.out().contains(node, rows.targets[entry]) ? StepGraph::along : 0) |
                      (in.contains(node, rows.targets[entry]) ? StepGraph::against : 0);
    }
  });
  return arrows;
}

template <class Sum>
WalkTotals totals_of(std::uint64_t count, Sum normalised, Sum weighted,
                     const std::array<Sum, 4>& directed, double unit) {
  // Converts in two parts, since the processor converts only signed 64-bit integers to doubles.
  const auto real = [&](__uint128_t sum) {
    const auto high = static_cast<double>(static_cast<std::int64_t>(sum >> 52U));
    const auto low =
        static_cast<double>(static_cast<std::int64_t>(sum % (std::uint64_t{1} << 52U)));
    return ((high * 0x1p52) + low) * (1 / unit);
  };
  WalkTotals totals{static_cast<double>(count), real(normalised), real(weighted)};
  std::ranges::transform(directed, totals.directed.begin(), real);
  return totals;
}

}  // namespace

Buffer<double> tempered_weights(const Adjacency& rows, const Context& context) {
  using Limits = std::numeric_limits<double>;
  Buffer<double> values(rows.weights.size());
  const auto each = [&](const auto& body) {
    parallel_each(context, values.size(), entries_per_chunk, body);
  };
  each([&](std::size_t entry) {
    values[entry] = std::log(std::clamp(rows.weights[entry], Limits::min(), Limits::max()));
  });
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  // Weights that differ only by rounding stay equal.
  const double scale = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
  each([&](std::size_t entry) {
    values[entry] = std::exp(std::clamp((values[entry] - mean) * scale, -4.0, 4.0));
  });
  return values;
}

StepGraph::StepGraph(Graph walked, const Context& context)
    : graph(std::move(walked)),
      rows(&graph.undirected(context)),
      steps(rows->targets.size()),
      strengths(graph.nodes(), 0) {
  if (steps.empty()) return;
  if (graph.directed()) arrows = arrows_of(graph, context);
  const Buffer<double> tempered = tempered_weights(*rows, context);
  const auto each_entry = [&](const auto& visit) {
    parallel_each(context, graph.nodes(), rows_per_chunk, [&](Node node) {
      for (Offset entry = rows->offsets[node]; entry < rows->offsets[node + 1]; ++entry) {
        visit(node, entry, tempered.empty() ? 1 : tempered[entry]);
      }
    });
  };
  each_entry([&](Node node, Offset, double weight) { strengths[node] += weight; });
  // The reciprocal square roots of a node's degree and strength, stored together because each entry
  // reads both for a node far away in memory.
  struct Scale {
    double normalised;
    double weighted;
  };
  Buffer<Scale> scales(graph.nodes());
  parallel_each(context, graph.nodes(), entries_per_chunk, [&](Node node) {
    scales[node] = {1 / std::sqrt(rows->degree(node)), 1 / std::sqrt(strengths[node])};
  });
  each_entry([&](Node node, Offset entry, double weight) {
    __builtin_prefetch(&scales[rows->targets[std::min<Offset>(entry + 32, steps.size() - 1)]]);
    const Scale other = scales[rows->targets[entry]];
    steps[entry] = {fixed_point(scales[node].normalised * other.normalised),
                    fixed_point(weight * (scales[node].weighted * other.weighted))};
  });
  const auto entries = static_cast<double>(steps.size());
  const auto mean = [&](std::uint32_t Step::* field) {
    std::uint64_t sum = 0;
    for (const Step& step : steps) sum += step.*field;
    return static_cast<double>(sum) / unit / entries;
  };
  mean_degree = entries / graph.nodes();
  mean_normalised = mean(&Step::normalised);
  mean_weighted = mean(&Step::weighted);
}

WalkCounter::WalkCounter(const StepGraph& graph)
    : graph_(graph),
      reached_((graph.rows->nodes() / 64) + 1, 0),
      positions_(graph.rows->nodes(), 0) {}

// Calls `visit(entry, position)` for those of the node's neighbours that are reached. They are few,
// so they are first selected without a branch.
template <class Visit>
void WalkCounter::each_reached(Node node, const Visit& visit) const {
  constexpr Offset block = 256;
  const Node* const targets = graph_.rows->targets.data();
  const Offset last = graph_.rows->offsets[node + 1];
  std::array<Offset, block> entries;  // NOLINT(*-member-init): only what is written is read.
  for (Offset first = graph_.rows->offsets[node]; first < last; first += block) {
    Offset* found = entries.data();
    for (Offset entry = first, end = std::min(last, first + block); entry < end; ++entry) {
      *found = entry;
      found += static_cast<int>(reached(targets[entry]));
    }
    std::for_each(entries.data(), found,
                  [&](Offset entry) { visit(entry, positions_[targets[entry]]); });
  }
}

void WalkCounter::make_room(std::size_t more) {
  if (size_ + more <= ends_.size()) return;
  ends_.resize(2 * (size_ + more));
  if (!graph_.arrows.empty()) directed_.resize(ends_.size());
}

void WalkCounter::enter(std::span<const Node> nodes) {
  make_room(nodes.size());
  for (const Node node : nodes) {
    if (reached(node)) continue;
    reached_[node / 64] |= std::uint64_t{1} << (node % 64);
    positions_[node] = static_cast<Node>(size_);
    ends_[size_++].node = node;
  }
}

void WalkCounter::restart(Node source) {
  for (const End& end : std::span(ends_).first(size_)) reached_[end.node / 64] = 0;
  std::fill_n(ends_.begin(), size_, End{});
  if (!directed_.empty()) std::fill_n(directed_.begin(), size_, std::array<std::uint64_t, 4>{});
  size_ = 0;
  source_ = source;
  enter(graph_.rows->neighbours(source));
}

inline void WalkCounter::add_directed(Offset first, Offset second, Node position) {
  const std::uint64_t normalised =
      std::uint64_t{graph_.steps[first].normalised} * graph_.steps[second].normalised;
  const Mask& mask = masks[(4 * graph_.arrows[first]) + graph_.arrows[second]];
  Mask sums = directed_[position];
  for (std::size_t way = 0; way < sums.size(); ++way) sums[way] += normalised & mask[way];
  directed_[position] = sums;
}

// Whether a node is new is unpredictable, so no branch depends on it.
void WalkCounter::expand_all(Offset first) {
  const Adjacency& rows = *graph_.rows;
  const Node middle = rows.targets[first];
  make_room(rows.degree(middle));
  const std::uint64_t normalised = graph_.steps[first].normalised;
  const std::uint64_t weighted = graph_.steps[first].weighted;
  const StepGraph::Step* step = &graph_.steps[rows.offsets[middle]];
  auto size = static_cast<Node>(size_);
  for (const Node node : rows.neighbours(middle)) __builtin_prefetch(&positions_[node]);
  for (const Node node : rows.neighbours(middle)) {
    const auto old = static_cast<Node>(reached(node));
    const Node position = size + (old * (positions_[node] - size));
    size += 1 - old;
    reached_[node / 64] |= std::uint64_t{1} << (node % 64);
    positions_[node] = position;
    End& end = ends_[position];
    end.node = node;
    ++end.count;
    end.normalised += normalised * step->normalised;
    end.weighted += weighted * step->weighted;
    ++step;
  }
  size_ = size;
  if (directed_.empty()) return;
  for (Offset entry = rows.offsets[middle], end = rows.offsets[middle + 1]; entry < end; ++entry) {
    add_directed(first, entry, positions_[rows.targets[entry]]);
  }
}

void WalkCounter::expand_to_entered(Offset first) {
  each_reached(graph_.rows->targets[first], [&](Offset entry, Node position) {
    End& end = ends_[position];
    ++end.count;
    end.normalised +=
        std::uint64_t{graph_.steps[first].normalised} * graph_.steps[entry].normalised;
    end.weighted += std::uint64_t{graph_.steps[first].weighted} * graph_.steps[entry].weighted;
    if (!directed_.empty()) add_directed(first, entry, position);
  });
}

void WalkCounter::expand(void (WalkCounter::*onward)(Offset)) {
  const Adjacency& rows = *graph_.rows;
  for (const Node middle : rows.neighbours(source_)) graph_.prefetch(middle);
  for (Offset first = rows.offsets[source_]; first < rows.offsets[source_ + 1]; ++first) {
    (this->*onward)(first);
  }
}

void WalkCounter::start_from(Node source) {
  restart(source);
  expand(&WalkCounter::expand_all);
}

void WalkCounter::start_from(Node source, std::span<const Node> targets) {
  const Adjacency& rows = *graph_.rows;
  const auto edges_of = [&](std::span<const Node> nodes) {
    Offset edges = 0;
    for (const Node node : nodes) edges += rows.degree(node);
    return edges;
  };
  for (const Node target : targets) graph_.prefetch(target);
  if (2 * edges_of(targets) > edges_of(rows.neighbours(source))) {
    start_from(source);
    return;
  }
  restart(source);
  enter(targets);
  for (const Node target : targets) enter(rows.neighbours(target));
  expand(&WalkCounter::expand_to_entered);
}

PairWalks WalkCounter::walks_to(Node target) const {
  constexpr double unit = StepGraph::unit;
  PairWalks walks;
  const Adjacency& rows = *graph_.rows;
  if (reached(target)) {
    const Node position = positions_[target];
    const End& end = ends_[position];
    walks.adjacent = position < rows.degree(source_);
    walks.two = totals_of(end.count, end.normalised, end.weighted,
                          directed_.empty() ? std::array<std::uint64_t, 4>{} : directed_[position],
                          unit * unit);
  }
  std::uint64_t count = 0;
  __uint128_t normalised = 0;
  __uint128_t weighted = 0;
  std::array<__uint128_t, 4> directed{};
  each_reached(target, [&](Offset entry, Node position) {
    const End& end = ends_[position];
    const StepGraph::Step step = graph_.steps[entry];
    count += end.count;
    normalised += __uint128_t{end.normalised} * step.normalised;
    weighted += __uint128_t{end.weighted} * step.weighted;
    // The entry leads back from the target, so a last step along an arc is against it here.
    if (graph_.arrows.empty() || (graph_.arrows[entry] & StepGraph::against) == 0) return;
    for (std::size_t way = 0; way < directed.size(); ++way) {
      directed.at(way) += __uint128_t{directed_[position].at(way)} * step.normalised;
    }
  });
  walks.three = totals_of(count, normalised, weighted, directed, unit * unit * unit);
  return walks;
}

}  // namespace nodekin::learned
