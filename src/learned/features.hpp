// The features of a pair, and the retrievers of a source's candidates, on one graph.
//
// Each family in `families.hpp` adds its own to a `FeatureSet`. Most take one line: a number for
// each node, a sum over short walks, the product of two sparse vectors, or one of our measures.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/walk/short_walks.hpp"
#include "learned/plan.hpp"
#include "learned/pool.hpp"

namespace nodekin::learned {

/// Features are reported in groups, since those of one group are strongly correlated.
enum class Group : std::uint8_t {
  walks,
  degrees,
  clustering,
  weights,
  signs,
  direction,
  collaborative,
  proximity,
  time,
  attributes
};
inline constexpr std::array group_names{"short walks",
                                        "degrees",
                                        "clustering",
                                        "weights",
                                        "signs",
                                        "direction",
                                        "the links of similar nodes",
                                        "longer walks",
                                        "recent activity",
                                        "attributes"};

/// A `logarithmic` feature spans orders of magnitude, and a `linear` one is about 1.
enum class Scale : std::uint8_t { logarithmic, linear };

struct Feature {
  Group group;
  std::string name;
  Scale scale = Scale::logarithmic;
  /// The single formula that it is, if any. The model must beat each of these.
  std::string formula;
};

/// One source and some of its targets. Feature f of target t is at `values[f · targets + t]`.
struct Batch {
  Node source;
  std::span<const Node> targets;
  float* values;

  float* operator[](std::size_t feature) const { return values + (feature * targets.size()); }
};

class Describer;

/// Fills in the features that it was added with, from `batch[0]` on.
using Describe = std::function<void(const Batch& batch, Describer& scratch)>;
/// Proposes some of a source's targets to the pool.
using Retrieve = std::function<void(Node source, Describer& scratch, Pool& pool)>;

/// How likely a source is to have one of the graph's best pairs, on any scale.
using Promise = std::function<float(Node source)>;

/// A sum over the walks of one length, times (k_x · k_y) to the power of `quarters` / 4.
struct WalkFeature {
  walk::Channel channel;
  int steps;
  int quarters = 0;
};

class FeatureSet {
 public:
  /// `edges` is the graph that `shared` was made for, or that one with some edges hidden.
  FeatureSet(Graph edges, const Plan& shared, const Context& context);
  FeatureSet(const FeatureSet&) = delete;
  FeatureSet& operator=(const FeatureSet&) = delete;
  ~FeatureSet() = default;

  [[nodiscard]] const std::vector<Feature>& features() const { return features_; }

  /// Holds a value for as long as the features need it.
  template <class T>
  const T& keep(T value) {
    auto held = std::make_shared<const T>(std::move(value));
    kept_.push_back(held);
    return *held;
  }

  void add(std::vector<Feature> features, Describe describe);
  /// Declares the last two features to be one quantity, seen from the source and from the target.
  /// On an undirected graph they are then put in an order that does not depend on which is which.
  void pair_up();
  /// A feature for each end. `as_target` is for a quantity that differs with the end's role.
  void add_node_feature(Group group, const std::string& name,
                        const std::function<double(Node)>& value,
                        const std::function<double(Node)>& as_target = {});
  /// Returns the index that channels know it by. It is called before the constructor returns.
  std::uint32_t add_weighting(walk::Weighting weighting);
  std::size_t channel_index(walk::Channel channel);
  void add_walks(Feature feature, WalkFeature sum);
  /// Σ_z left(x, z) · right(y, z). Both matrices must be kept.
  void add_product(Feature feature, const Adjacency& left, const Adjacency& right);
  void add_measure(Feature feature, const Definition& measure, const Context& context);
  void add_retriever(Retrieve retrieve) { retrievers_.push_back(std::move(retrieve)); }

  const Graph graph;
  const Plan& plan;
  const Adjacency& rows;  ///< The undirected view.
  const Adjacency& in;
  /// Every node, by falling degree and then by falling number.
  const std::vector<Node> by_degree;
  std::vector<Promise> promises;

 private:
  friend class Describer;

  struct Family {
    std::size_t first;
    Describe describe;
  };

  void add_node_table(const Context& context);

  std::vector<std::shared_ptr<const void>> kept_;
  std::vector<Feature> features_;
  std::vector<Family> families_;
  std::vector<std::size_t> paired_;
  std::vector<Retrieve> retrievers_;
  std::vector<std::unique_ptr<Scorer>> measures_;
  std::vector<std::pair<Feature, std::array<std::function<double(Node)>, 2>>> node_features_;
  std::vector<walk::Weighting> weightings_;
  std::vector<walk::Channel> channels_;
  std::optional<walk::StepTable> steps_;
  std::size_t columns_;  // The most that a sparse vector has.
  Buffer<std::uint64_t> end_order_;
};

/// One thread's scratch space.
class Describer {
 public:
  Describer(const FeatureSet& set, const Context& context);

  void start_from(Node source);
  /// Runs every retriever for that source. The first of `popular` are candidates too, which fills
  /// the list of a source that reaches few nodes.
  void retrieve(Pool& pool, std::span<const Node> popular);
  /// The features of these distinct targets, and then a row of ones, until the next call.
  Batch describe(std::span<const Node> targets);

  walk::ShortWalks walks;
  std::vector<float> degree_roots;   ///< (k_x · k_y)^¼ for each target, with 1 for a degree of 0.
  std::vector<SparseEntry> entries;  ///< For a retriever's use.

 private:
  friend class FeatureSet;

  void order_ends(const Batch& batch) const;

  const FeatureSet& set_;
  Node source_ = 0;
  Buffer<float> values_;
  Buffer<float> scattered_;  // Zeros between uses.
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<Pair> pairs_;
  std::vector<double> scores_;
};

/// Adds up a number for each feature, group by group.
std::vector<double> group_totals(std::span<const Feature> features, std::span<const double> values);

}  // namespace nodekin::learned
