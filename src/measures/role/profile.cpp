// `profile`: sixteen numbers about a node and those around it, under the squared Euclidean
// distance.
//
// Each is a logarithm or a ratio, and weights are measured against the graph's geometric mean. So
// no unit, landmark or graph size enters, and profiles from different graphs can be compared.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/double_double.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/triangles.hpp"
#include "measures/explaining.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

constexpr std::size_t profiles_per_chunk = 1024;
// Entries are rounded to a multiple of this, so that structurally equivalent nodes tie whatever the
// order of their sums.
constexpr double quantum = 0x1p-40;
constexpr double profile_noise = 1e-22;

// Statistics of a node's own edges. Degrees and weights are logarithms.
struct NodeStatistics {
  double degree;
  double clustering;
  double balance;         // (out − in) / (out + in), of the degrees.
  double mean_weight;     // The log of the arithmetic mean.
  double typical_weight;  // The log of the geometric mean.
  double weight_spread;
  double flow;  // As `balance`, of the strengths.
};

// Means and a standard deviation over the neighbours.
struct NeighbourStatistics {
  double degree;
  double degree_spread;
  double typical_weight;
};

struct Features {
  NodeStatistics own;
  NeighbourStatistics around;
  NeighbourStatistics further;  // The neighbours' `around`, averaged.
  NodeStatistics plain;         // The neighbours' `own`, averaged.
  NodeStatistics weighted;      // The same, weighted by the edge to each neighbour.
};

struct ProfileEntry {
  const char* name;
  const char* words;
  double scale;
  double (*value)(const Features&);
};

// The scales are one setting for all graphs; bench/README.md says how they were chosen.
constexpr std::array<ProfileEntry, 16> profile_entries{{
    {"degree", "number of neighbours", 1, [](const Features& all) { return all.own.degree; }},
    {"clustering", "share of neighbours linked to each other", 0.5,
     [](const Features& all) { return all.own.clustering; }},
    {"neighbour_degree", "neighbours' number of links", 0.25,
     [](const Features& all) { return all.around.degree; }},
    {"neighbour_degree_spread", "mix of small and large neighbours", 0.5,
     [](const Features& all) { return all.around.degree_spread; }},
    {"two_step_degree", "number of links two steps away", 1,
     [](const Features& all) { return all.further.degree; }},
    {"two_step_degree_spread", "mix of small and large nodes two steps away", 1.5,
     [](const Features& all) { return all.further.degree_spread; }},
    {"weight", "mean weight of links", 0.5,
     [](const Features& all) { return all.own.mean_weight; }},
    {"weight_spread", "mix of light and heavy links", 1,
     [](const Features& all) { return all.own.weight_spread; }},
    {"neighbour_weight_spread", "neighbours' mix of light and heavy links", 3,
     [](const Features& all) { return all.plain.weight_spread; }},
    {"two_step_weight", "weight of links two steps away", 3,
     [](const Features& all) { return all.further.typical_weight; }},
    {"partner_degree", "leaning of weight towards large neighbours", 1,
     [](const Features& all) { return all.weighted.degree - all.plain.degree; }},
    {"partner_clustering", "leaning of weight towards close-knit neighbours", 3,
     [](const Features& all) { return all.weighted.clustering - all.plain.clustering; }},
    {"partner_weight", "weight of the main partners' links", 0.5,
     [](const Features& all) { return all.weighted.mean_weight; }},
    {"balance", "share of links that go out", 1,
     [](const Features& all) { return all.own.balance; }},
    {"flow", "share of weight that goes out", 1, [](const Features& all) { return all.own.flow; }},
    {"neighbour_balance", "neighbours' share of links that go out", 0.5,
     [](const Features& all) { return all.plain.balance; }},
}};

// Welford's running mean and deviation, which is exactly 0 for equal values.
struct Moments {
  double count = 0;
  double mean = 0;
  double squares = 0;

  void add(double value) {
    const double gap = value - mean;
    mean += gap / ++count;
    squares += gap * (value - mean);
  }
  [[nodiscard]] double deviation() const { return std::sqrt(squares / count); }
};

double imbalance(double out, double in) {
  check_finite(out + in);
  return (out - in) / (out + in);
}

Buffer<NodeStatistics> own_features(const Graph& graph, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const Adjacency& in = graph.in(context);
  const Buffer<std::uint64_t> triangles = count_triangles(rows, context);
  Buffer<NodeStatistics> own(rows.nodes(), NodeStatistics{});
  parallel_each(context, rows.nodes(), profiles_per_chunk, [&](Node node) {
    const double degree = rows.degree(node);
    if (degree == 0) return;
    Moments logs;
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      logs.add(std::log(rows.weight(entry)));
    }
    own[node] = {std::log(degree),
                 2 * static_cast<double>(triangles[node]) / std::max(1.0, degree * (degree - 1)),
                 imbalance(graph.out().degree(node), in.degree(node)),
                 std::log(rows.strength(node) / degree),
                 logs.mean,
                 logs.deviation(),
                 imbalance(graph.out().strength(node), in.strength(node))};
  });
  DoubleDouble logs;
  for (Node node = 0; node < rows.nodes(); ++node)
    logs += own[node].typical_weight * rows.degree(node);
  const double unit = logs.rounded() / std::max(1.0, static_cast<double>(rows.targets.size()));
  for (NodeStatistics& features : own) {
    features.mean_weight -= unit;
    features.typical_weight -= unit;
  }
  return own;
}

Buffer<NeighbourStatistics> around_features(const Adjacency& rows,
                                            const Buffer<NodeStatistics>& own,
                                            const Context& context) {
  Buffer<NeighbourStatistics> around(rows.nodes());
  parallel_each(context, rows.nodes(), profiles_per_chunk, [&](Node node) {
    Moments degrees;
    double weights = 0;
    each_neighbour(rows, node, own, [&](const NodeStatistics& other, Offset) {
      degrees.add(other.degree);
      weights += other.typical_weight;
    });
    around[node] = {degrees.mean, degrees.deviation(), weights / degrees.count};
  });
  return around;
}

void add(NodeStatistics& sum, const NodeStatistics& other, double share) {
  for (const auto member :
       {&NodeStatistics::degree, &NodeStatistics::clustering, &NodeStatistics::balance,
        &NodeStatistics::mean_weight, &NodeStatistics::weight_spread}) {
    sum.*member += share * other.*member;
  }
}

Features features_of(Node node, const Adjacency& rows, const Buffer<NodeStatistics>& own,
                     const Buffer<NeighbourStatistics>& around) {
  Features all{own[node], around[node], {}, {}, {}};
  const double equal = 1.0 / rows.degree(node);
  const double strength = rows.strength(node);
  each_neighbour(rows, node, own, [&](const NodeStatistics& other, Offset entry) {
    add(all.plain, other, equal);
    add(all.weighted, other, rows.weight(entry) / strength);
  });
  each_neighbour(rows, node, around, [&](const NeighbourStatistics& other, Offset) {
    for (const auto member : {&NeighbourStatistics::degree, &NeighbourStatistics::degree_spread,
                              &NeighbourStatistics::typical_weight}) {
      all.further.*member += equal * other.*member;
    }
  });
  return all;
}

std::unique_ptr<Scorer> prepare_profile(const Graph& graph, const Settings& /*settings*/,
                                        const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  const Buffer<NodeStatistics> own = own_features(graph, context);
  const Buffer<NeighbourStatistics> around = around_features(rows, own, context);
  const auto fill = [&](Node node, std::span<double> values, std::span<double> /*logs*/) {
    if (rows.degree(node) == 0) return false;
    const Features all = features_of(node, rows, own, around);
    std::ranges::transform(profile_entries, values.begin(), [&](const ProfileEntry& entry) {
      // Adding 0 turns −0 into 0.
      return (std::round(entry.scale * entry.value(all) / quantum) * quantum) + 0.0;
    });
    return true;
  };
  role::Signatures signatures(role::Comparison::euclidean, graph.nodes(), profile_entries.size(),
                              profile_noise, fill, context);
  for (const ProfileEntry& entry : profile_entries) signatures.entry_names.emplace_back(entry.name);
  return role::role_scorer(std::move(signatures));
}

// A phrase for a note, after its priority.
using Remark = std::pair<double, std::string>;

void note_top_remarks(const Context& context, std::string_view opening,
                      std::vector<Remark> remarks) {
  if (remarks.empty()) return;
  std::ranges::stable_sort(remarks, std::greater(), &Remark::first);
  std::vector<std::string> phrases(std::min<std::size_t>(remarks.size(), 3));
  for (std::size_t index = 0; index < phrases.size(); ++index) {
    phrases[index] = remarks[index].second;
  }
  note(context, fmt::format("{} {}", opening, fmt::join(phrases, "; ")));
}

// The entries in which both nodes are among the highest or lowest quarter. That says more than a
// small difference does, since most nodes may agree in an entry.
std::vector<Remark> shared_extremes(const role::Signatures& signatures, Node nodes, Pair pair) {
  const double* source = signatures[pair.source].values;
  const double* target = signatures[pair.target].values;
  std::array<Node, profile_entries.size()> as_high{};
  std::array<Node, profile_entries.size()> as_low{};
  double all = 0;
  for (Node node = 0; node < nodes; ++node) {
    if (!signatures.has(node)) continue;
    ++all;
    const double* values = signatures[node].values;
    for (std::size_t index = 0; index < profile_entries.size(); ++index) {
      as_high.at(index) += values[index] >= std::min(source[index], target[index]) ? 1 : 0;
      as_low.at(index) += values[index] <= std::max(source[index], target[index]) ? 1 : 0;
    }
  }
  std::vector<Remark> remarks;
  for (std::size_t index = 0; index < profile_entries.size(); ++index) {
    const double percent = 100.0 * std::min(as_high.at(index), as_low.at(index)) / all;
    if (percent > 25) continue;
    remarks.emplace_back(
        -percent,
        fmt::format("the {} {:.0f}% by {}", as_high.at(index) < as_low.at(index) ? "top" : "bottom",
                    std::ceil(percent), profile_entries.at(index).words));
  }
  return remarks;
}

void explain_profile(const Graph& graph, const Settings& /*settings*/, const Scorer& scorer,
                     Pair pair, Explanation& explanation, const Context& context) {
  add_degrees_and_strengths(graph.undirected(context), pair, explanation);
  const role::Signatures& signatures = role::signatures_of(scorer);
  std::vector<Remark> gaps;
  double divergence = 0;
  for (std::size_t index = 0; index < profile_entries.size(); ++index) {
    const double source = signatures[pair.source].values[index];
    const double target = signatures[pair.target].values[index];
    const double part = (source - target) * (source - target);
    explanation.part(profile_entries.at(index).name, part, source, target);
    divergence += part;
    gaps.emplace_back(
        part, fmt::format("{}, higher for {}", profile_entries.at(index).words,
                          in_quotes(graph.names()[source > target ? pair.source : pair.target])));
  }
  std::erase_if(gaps, [&](const Remark& gap) { return gap.first <= divergence / 10; });
  note_top_remarks(context, "of all nodes, both are in",
                   shared_extremes(signatures, graph.nodes(), pair));
  note_top_remarks(context, "they differ most in", std::move(gaps));
  note(context,
       "each part is the squared difference of two scaled entries; degrees and weights enter as "
       "logarithms");
}

}  // namespace

Definition profile() {
  return {{.name = "profile",
           .title = "Structural profile",
           .formula = "squared distance between 16 statistics of a node and those around it",
           .source = "nodekin",
           .family = Family::role,
           .weights = Reads::always,
           .direction = Reads::always,
           .comparable = true},
          [](const Graph& graph, const Settings&, const Context&) {
            return role_estimate(graph,
                                 static_cast<double>(profile_entries.size()) * graph.nodes());
          },
          prepare_profile,
          explain_profile};
}

}  // namespace nodekin::measures
