#include "tasks/align/links.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"

namespace nodekin::align {
namespace {

// Each estimate starts from some imagined edges, so that a few real ones cannot make it extreme.
constexpr double imagined_edges = 20;
constexpr double imagined_in_a_gap = 5;
// Even in a perfect copy, one missing edge must not rule a candidate out.
constexpr double highest_recurrence = 0.95;

class WeightScale {
 public:
  explicit WeightScale(const Buffer<double>& weights) {
    double count = 0;
    double squares = 0;
    for (const double weight : weights) {
      const double gap = log_size(weight) - mean_;
      mean_ += gap / ++count;
      squares += gap * gap * (count - 1) / count;
    }
    if (squares > 0) scale_ = levels_a_deviation / std::sqrt(squares / count);
  }

  [[nodiscard]] int level(double weight) const {
    const double level = (levels / 2.0) + ((log_size(weight) - mean_) * scale_);
    return static_cast<int>(std::clamp<double>(level, 0, levels - 1));
  }

 private:
  static double log_size(double weight) { return std::log(std::abs(weight)); }

  double mean_ = 0;
  double scale_ = 0;
};

std::array<double, levels> count_levels(const Links& links) {
  std::array<double, levels> counts{};
  for (const Link& link : links.all()) ++counts.at(link.level);
  return counts;
}

}  // namespace

Links::Links(const Graph& graph, const Context& context) : lanes_(graph.directed() ? 2 : 1) {
  const std::array views{&graph.out(), &graph.in(context)};
  for (Node node = 0; node < graph.nodes(); ++node) {
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      offsets_.push_back(offsets_.back() + views.at(lane)->degree(node));
    }
  }
  links_.resize(offsets_.back());
  const WeightScale scale(graph.out().weights);
  const auto arcs = static_cast<double>(graph.out().targets.size());
  parallel_each(context, graph.nodes(), 1024, [&](Node node) {
    Offset place = offsets_[std::size_t{node} * lanes_];
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      const Adjacency& rows = *views.at(lane);
      for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
        const Node other = rows.targets[entry];
        const double degrees = 1.0 * rows.degree(node) * views.at(opposite(lane))->degree(other);
        links_[place++] = {other, static_cast<float>(1 + (arcs / degrees)),
                           scale.level(rows.weight(entry))};
      }
    }
  });
}

const Link* Links::find(Node node, unsigned lane, Node other) const {
  const std::span<const Link> links = row(node, lane);
  const auto found = std::ranges::lower_bound(links, other, {}, &Link::node);
  return found != links.end() && found->node == other ? &*found : nullptr;
}

EdgeModel::EdgeModel(const Links& ours, const Links& theirs) : ours_(ours), theirs_(theirs) {
  const auto our_counts = count_levels(ours);
  const auto their_counts = count_levels(theirs);
  for (int our = 0; our < levels; ++our) {
    if (our_counts.at(our) == 0) continue;
    for (int their = 0; their < levels; ++their) {
      chance_pairs_.at(band(our)).at(gap(our, their)) +=
          our_counts.at(our) * their_counts.at(their);
    }
  }
  fit({});
}

void EdgeModel::fit(std::span<const Node> partners) {
  std::array<double, bands> tested{};
  ByBandAndGap<double> recurred{};
  for (Node node = 0; node < partners.size(); ++node) {
    if (partners[node] == nobody) continue;
    for (const Link& our : ours_.row(node, 0)) {
      if (partners[our.node] == nobody) continue;
      ++tested.at(band(our.level));
      if (const Link* their = theirs_.find(partners[node], 0, partners[our.node])) {
        ++recurred.at(band(our.level)).at(gap(our.level, their->level));
      }
    }
  }
  const auto sum = [](const auto& counts) {
    return std::accumulate(counts.begin(), counts.end(), 0.0);
  };
  for (std::size_t row = 0; row < bands; ++row) {
    const double all = sum(recurred.at(row));
    const double rate = (all + (imagined_edges / 2)) / (tested.at(row) + imagined_edges);
    recurrence_.at(row) = static_cast<float>(std::min(rate, highest_recurrence));
    const double pairs = std::max(1.0, sum(chance_pairs_.at(row)));
    for (std::size_t column = 0; column < gaps; ++column) {
      const double by_chance = all * chance_pairs_.at(row).at(column) / pairs;
      agreement_.at(row).at(column) = static_cast<float>(
          (recurred.at(row).at(column) + imagined_in_a_gap) / (by_chance + imagined_in_a_gap));
    }
  }
}

}  // namespace nodekin::align
