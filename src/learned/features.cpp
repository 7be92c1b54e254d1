#include "learned/features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "graph/split.hpp"
#include "graph/triangles.hpp"

namespace nodekin::learned {
namespace {

Graph without_hubs(const Graph& graph, std::span<const Node> hubs, const Context& context) {
  if (hubs.empty()) return graph;
  std::vector<Pair> edges;
  for (const Node hub : hubs) {
    for (const Node other : graph.out().neighbours(hub)) edges.push_back({hub, other});
    if (!graph.directed()) continue;
    for (const Node other : graph.in(context).neighbours(hub)) edges.push_back({other, hub});
  }
  return without_edges(graph, edges, context);
}

// log(1 + value), with a shortcut for 0, since most pairs have no walk of most kinds.
double soft_log(double value) { return value == 0 ? 0 : std::log(1 + value); }

// asinh(10 · value), at half the library's cost: only the absolute error matters here.
double squash(double value) {
  const double size = 10 * std::abs(value);
  return std::copysign(std::log(size + std::sqrt(1 + (size * size))), value);
}

double flag(bool condition) { return condition ? 1 : 0; }

// The names of a feature for the first end of a pair and for the second.
struct Labels {
  std::string_view first;
  std::string_view second;
};

// Hands features to `sink`, with the two ends in an order that does not depend on how an undirected
// pair is written.
template <class Sink>
class Writer {
 public:
  Writer(Sink sink, std::strong_ordering order) : sink_(sink), order_(order) {}

  void add(FeatureGroup group, std::string_view name, double value) {
    sink_(Feature{group, name}, value);
  }
  void add_ends(FeatureGroup group, Labels names, double source, double target) {
    if (std::is_eq(order_)) source = target = (source + target) / 2;
    if (std::is_gt(order_)) std::swap(source, target);
    add(group, names.first, source);
    add(group, names.second, target);
  }

 private:
  Sink sink_;
  std::strong_ordering order_;
};

}  // namespace

Features::Features(Graph graph, const LearningPlan& plan, const Context& context)
    : graph_(std::move(graph)),
      in_(graph_.in(context)),
      steps_(without_hubs(graph_, plan.hubs, context), context),
      non_edges_(plan.non_edges),
      node_features_(graph_.nodes()) {
  const Adjacency& rows = graph_.undirected(context);
  const Buffer<std::uint64_t> triangles = count_triangles(*steps_.rows, context);
  Buffer<double> log_degrees(graph_.nodes());
  for (Node node = 0; node < graph_.nodes(); ++node)
    log_degrees[node] = soft_log(rows.degree(node));
  parallel_each(context, graph_.nodes(), 1024, [&](Node node) {
    const double walked = steps_.rows->degree(node);
    node_features_[node] = {.degree = rows.degree(node),
                            .walked_degree = steps_.rows->degree(node),
                            .log_degree = log_degrees[node],
                            .neighbour_degree = Arcs{&rows, {}}.dot(node, log_degrees) /
                                                std::max(1U, rows.degree(node)),
                            .clustering = 2 * static_cast<double>(triangles[node]) /
                                          std::max(1.0, walked * (walked - 1)),
                            .weight = soft_log(steps_.strengths[node]) - soft_log(walked),
                            .log_out = soft_log(graph_.out().degree(node)),
                            .log_in = soft_log(in_.degree(node))};
  });
  if (!plan.collaborative) return;
  collaborative_.push_back(CollaborativeFeatures::of(graph_.out(), in_, context));
  if (graph_.directed())
    collaborative_.push_back(CollaborativeFeatures::of(in_, graph_.out(), context));
}

template <class Sink>
void Features::describe_to(Pair pair, const PairWalks& walks, Sink sink) const {
  auto order = node_features_[pair.source].degree <=> node_features_[pair.target].degree;
  if (const auto& sides = graph_.node_set().sides; !sides.empty()) {
    order = sides[pair.source] <=> sides[pair.target];
  }
  Writer writer(sink, graph_.directed() ? std::strong_ordering::less : order);
  describe_walks(pair, walks, writer);
  describe_ends(pair, writer);
  if (graph_.directed()) describe_direction(pair, walks, writer);
  if (!collaborative_.empty()) describe_collaborative(pair, writer);
}

std::vector<Feature> Features::list() const {
  std::vector<Feature> features;
  if (graph_.nodes() == 0) return features;
  describe_to({0, 0}, {}, [&](Feature feature, double) { features.push_back(feature); });
  return features;
}

void Features::describe(Pair pair, const PairWalks& walks, std::span<double> values) const {
  describe_to(pair, walks,
              [next = values.data()](Feature, double value) mutable { *next++ = value; });
}

// Each sum of walks is divided by a typical one, so that log(1 + x) turns from linear to
// logarithmic at a comparable point on any graph.
void Features::describe_walks(Pair pair, const PairWalks& walks, auto& writer) const {
  const double degrees =
      std::max(1.0, static_cast<double>(node_features_[pair.source].walked_degree) *
                        node_features_[pair.target].walked_degree);
  const double root = std::sqrt(degrees);
  const double entries = std::max(1.0, static_cast<double>(steps_.steps.size()));
  // Converts a sum of normalised steps to the probability of drawing that pair, relative to a
  // uniform draw.
  const double share = (graph_.directed() ? 1 : 2) / entries * non_edges_;
  const double two = walks.two.normalised * root * share;
  const double three = walks.three.normalised * root * share;
  const auto typical = [&](double step) { return step * step * step * steps_.mean_degree; };

  writer.add(FeatureGroup::walks, "random walks of up to three steps",
             soft_log((flag(walks.adjacent) * share) + two + three));
  if (!graph_.two_mode()) {
    writer.add(FeatureGroup::walks, "any common neighbour", flag(walks.two.count > 0));
    writer.add(FeatureGroup::walks, "common neighbours", soft_log(walks.two.count));
    writer.add(FeatureGroup::walks, "cosine", walks.two.count / root);
    writer.add(FeatureGroup::walks, "resource allocation",
               soft_log(walks.two.normalised * root * steps_.mean_degree));
  }
  writer.add(FeatureGroup::walks, "random walks of three steps", soft_log(20 * three));
  writer.add(FeatureGroup::walks, "walks of three steps", soft_log(walks.three.count / typical(1)));
  writer.add(FeatureGroup::walks, "normalised walks of three steps",
             soft_log(walks.three.normalised / typical(steps_.mean_normalised)));
  writer.add(FeatureGroup::walks, "density between the neighbourhoods",
             walks.three.count / degrees);
  if (!graph_.weighted()) return;
  const double step = steps_.mean_weighted;
  if (!graph_.two_mode()) {
    writer.add(FeatureGroup::weights, "weighted walks of two steps",
               soft_log(walks.two.weighted / (step * step)));
  }
  writer.add(FeatureGroup::weights, "weighted walks of three steps",
             soft_log(walks.three.weighted / typical(step)));
}

void Features::describe_ends(Pair pair, auto& writer) const {
  const NodeFeatures& source = node_features_[pair.source];
  const NodeFeatures& target = node_features_[pair.target];
  writer.add_ends(FeatureGroup::degrees, {"degree of the first end", "degree of the second end"},
                  source.log_degree, target.log_degree);
  writer.add(FeatureGroup::degrees, "product of the degrees",
             source.log_degree * target.log_degree);
  writer.add(FeatureGroup::degrees, "an end without edges",
             flag(source.degree == 0 || target.degree == 0));
  writer.add_ends(FeatureGroup::degrees,
                  {"degrees around the first end", "degrees around the second end"},
                  source.neighbour_degree, target.neighbour_degree);
  if (!graph_.two_mode()) {
    writer.add_ends(FeatureGroup::clustering,
                    {"clustering of the first end", "clustering of the second end"},
                    source.clustering, target.clustering);
    writer.add(FeatureGroup::clustering, "product of the clusterings",
               source.clustering * target.clustering);
  }
  if (!graph_.weighted()) return;
  writer.add_ends(FeatureGroup::weights,
                  {"mean weight of the first end", "mean weight of the second end"}, source.weight,
                  target.weight);
}

void Features::describe_direction(Pair pair, const PairWalks& walks, auto& writer) const {
  static constexpr std::array two_steps{"walks →→", "walks →←", "walks ←→", "walks ←←"};
  static constexpr std::array three_steps{"walks →→→", "walks →←→", "walks ←→→", "walks ←←→"};
  const NodeFeatures& source = node_features_[pair.source];
  const NodeFeatures& target = node_features_[pair.target];
  const auto add = [&](std::string_view name, double value) {
    writer.add(FeatureGroup::direction, name, value);
  };
  // The source's row is in cache, and the target's is not.
  const double reverse = flag(in_.contains(pair.source, pair.target));
  add("reverse arc", reverse);
  add("reverse arc, by common neighbours", soft_log(reverse * walks.two.count));
  add("reverse arc, by the source's out-degree", reverse * source.log_out);
  add("reverse arc, by the source's in-degree", reverse * source.log_in);
  add("reverse arc, by the target's out-degree", reverse * target.log_out);
  add("reverse arc, by the target's in-degree", reverse * target.log_in);
  add("source's out-degree", source.log_out);
  add("source's in-degree", source.log_in);
  add("target's out-degree", target.log_out);
  add("target's in-degree", target.log_in);
  add("product of out- and in-degree", source.log_out * target.log_in);
  add("no arc from the source", flag(source.log_out == 0));
  add("no arc to the target", flag(target.log_in == 0));
  const double step = steps_.mean_normalised;
  for (std::size_t way = 0; way < two_steps.size(); ++way) {
    add(two_steps.at(way), soft_log(walks.two.directed.at(way) / (step * step)));
    add(three_steps.at(way), soft_log(walks.three.directed.at(way) / (step * step * step)));
  }
}

void Features::describe_collaborative(Pair pair, auto& writer) const {
  static constexpr std::array alike{
      "linear regression on similar nodes", "cosine regression on similar nodes",
      "Gaussian regression on similar nodes", "vote of similar nodes"};
  static constexpr std::array<Labels, CollaborativeFeatures::kinds> apart{
      {{"linear regression for the first end", "linear regression for the second end"},
       {"cosine regression for the first end", "cosine regression for the second end"},
       {"Gaussian regression for the first end", "Gaussian regression for the second end"},
       {"vote for the first end", "vote for the second end"}}};
  const auto [source, target] = pair;
  const CollaborativeFeatures& out = collaborative_.front();
  const CollaborativeFeatures& in = collaborative_.back();
  for (std::size_t kind = 0; kind < CollaborativeFeatures::kinds; ++kind) {
    const double of_source = out.links.at(kind)[target][source];
    const double of_target = in.links.at(kind)[source][target];
    if (graph_.directed() || graph_.two_mode()) {
      writer.add_ends(FeatureGroup::collaborative, apart.at(kind), squash(of_source),
                      squash(of_target));
    } else {
      writer.add(FeatureGroup::collaborative, alike.at(kind), squash((of_source + of_target) / 2));
    }
  }
  if (out.cosines.size() == 0 || graph_.two_mode()) return;
  writer.add(FeatureGroup::weights, "weighted cosine",
             (out.cosines[source][target] + in.cosines[target][source]) / 2);
}

}  // namespace nodekin::learned
