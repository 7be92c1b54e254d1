#include "learned/features.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "learned/families.hpp"
#include "measures/with_defaults.hpp"

namespace nodekin::learned {
namespace {

// A counting sort.
std::vector<Node> nodes_by_degree(const Adjacency& rows) {
  std::vector<Node> starts(Offset{rows.nodes()} + 1);
  for (Node node = 0; node < rows.nodes(); ++node) ++starts[rows.nodes() - rows.degree(node)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Node> nodes(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) {
    nodes[--starts[rows.nodes() - rows.degree(node)]] = node;
  }
  return nodes;
}

// The first end of an undirected pair has the lower key: it is on the left side, or has fewer
// edges, or has neighbours with fewer.
Buffer<std::uint64_t> end_order_of(const Graph& graph, const Adjacency& rows,
                                   const Context& context) {
  Buffer<std::uint64_t> keys(graph.nodes());
  parallel_each(context, graph.nodes(), 4096, [&](Node node) {
    if (graph.two_mode()) {
      keys[node] = graph.node_set().sides[node];
      return;
    }
    std::uint64_t around = 0;
    for (const Node neighbour : rows.neighbours(node)) around += rows.degree(neighbour);
    keys[node] =
        (std::uint64_t{rows.degree(node)} << 32U) + std::min<std::uint64_t>(around, ~Node{0});
  });
  return keys;
}

// The terms come in the order of the columns either way, so the sum does not depend on the method,
// nor on which of the two rows is the source's.
float sparse_dot(const Adjacency& left, Node source, const float* scattered, const Adjacency& right,
                 Node target) {
  const std::span<const Node> row = right.neighbours(target);
  const Offset first = right.offsets[target];
  float sum = 0;
  if (row.size() <= 16 * std::size_t{left.degree(source)}) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      // Most columns are not the source's, and the bits of a zero are quicker to test.
      const float value = scattered[row[index]];
      if (std::bit_cast<std::uint32_t>(value) != 0)
        sum += value * static_cast<float>(right.weight(first + index));
    }
    return sum;
  }
  auto found = row.begin();
  for (const Node column : left.neighbours(source)) {
    found = std::lower_bound(found, row.end(), column);
    if (found == row.end()) break;
    if (*found != column) continue;
    sum += scattered[column] * static_cast<float>(right.weight(first + (found - row.begin())));
  }
  return sum;
}

}  // namespace

std::vector<double> group_totals(std::span<const Feature> features,
                                 std::span<const double> values) {
  std::vector<double> totals(group_names.size());
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    totals[static_cast<std::size_t>(features[feature].group)] += values[feature];
  }
  return totals;
}

FeatureSet::FeatureSet(Graph edges, const Plan& shared, const Context& context)
    : graph(std::move(edges)),
      plan(shared),
      rows(graph.undirected(context)),
      in(graph.in(context)),
      by_degree(nodes_by_degree(rows)),
      columns_(graph.nodes()),
      end_order_(end_order_of(graph, rows, context)) {
  const Design& design = plan.design;
  const Steps steps = add_short_walks(*this, context);
  add_degrees(*this, context);
  if (design.directed) add_direction(*this, context);
  if (design.weights) add_weights(*this, context);
  if (design.signs) add_signs(*this, context);
  if (design.times) add_time(*this, steps, context);
  if (design.rank != 0) add_low_rank(*this, context);
  if (design.pagerank_entries != 0) add_pagerank(*this, context);
  if (design.similar_nodes[0] || design.similar_nodes[1]) add_similar_nodes(*this, context);
  if (design.kernel_regressions) add_kernel_regressions(*this, context);
  if (!design.attributes.empty()) add_attributes(*this, context);
  add_node_table(context);
  steps_.emplace(rows, std::exchange(weightings_, {}), channels_, plan.hub_cap, plan.keys, context);
}

void FeatureSet::add(std::vector<Feature> features, Describe describe) {
  families_.push_back({features_.size(), std::move(describe)});
  std::ranges::move(features, std::back_inserter(features_));
}

void FeatureSet::pair_up() {
  const std::size_t first = features_.size() - 2;
  paired_.push_back(first);
  features_[first].name += ", first end";
  features_[first + 1].name += ", second end";
}

void FeatureSet::add_node_feature(Group group, const std::string& name,
                                  const std::function<double(Node)>& value,
                                  const std::function<double(Node)>& as_target) {
  node_features_.push_back({{group, name, Scale::linear}, {value, as_target}});
}

// A node's features are stored together, since a target is far away in memory.
void FeatureSet::add_node_table(const Context& context) {
  std::vector<std::function<double(Node)>> values;
  std::vector<std::array<std::size_t, 2>> places;
  for (const auto& [feature, roles] : node_features_) {
    places.push_back({values.size(), values.size() + (roles[1] ? 1 : 0)});
    values.push_back(roles[0]);
    if (roles[1]) values.push_back(roles[1]);
  }
  const std::size_t width = values.size();
  Buffer<float> filled(graph.nodes() * width);
  parallel_each(context, graph.nodes(), 1024, [&](Node node) {
    for (std::size_t place = 0; place < width; ++place) {
      filled[(node * width) + place] = static_cast<float>(values[place](node));
    }
  });
  add({}, [&table = keep(std::move(filled)), places, width](const Batch& batch, Describer&) {
    for (const Node target : batch.targets) __builtin_prefetch(&table[target * width]);
    for (std::size_t feature = 0; feature < places.size(); ++feature) {
      const std::size_t as_target = places[feature][1];
      std::fill_n(batch[2 * feature], batch.targets.size(),
                  table[(batch.source * width) + places[feature][0]]);
      std::ranges::transform(batch.targets, batch[(2 * feature) + 1],
                             [&](Node target) { return table[(target * width) + as_target]; });
    }
  });
  for (const auto& [feature, roles] : std::exchange(node_features_, {})) {
    features_.insert(features_.end(), 2, feature);
    pair_up();
  }
}

std::uint32_t FeatureSet::add_weighting(walk::Weighting weighting) {
  weightings_.push_back(std::move(weighting));
  return static_cast<std::uint32_t>(weightings_.size() - 1);
}

std::size_t FeatureSet::channel_index(walk::Channel channel) {
  const std::size_t index = std::ranges::find(channels_, channel) - channels_.begin();
  if (index == channels_.size()) channels_.push_back(channel);
  return index;
}

void FeatureSet::add_walks(Feature feature, WalkFeature sum) {
  add({std::move(feature)},
      [sum, channel = channel_index(sum.channel)](const Batch& batch, Describer& scratch) {
        float* const values = batch[0];
        const std::vector<float>& roots = scratch.degree_roots;
        std::copy_n(scratch.walks.sums(channel, sum.steps), roots.size(), values);
        for (int power = 0; power < sum.quarters; ++power) {
          std::transform(values, values + roots.size(), roots.begin(), values, std::multiplies());
        }
        for (int power = 0; power > sum.quarters; --power) {
          std::transform(values, values + roots.size(), roots.begin(), values, std::divides());
        }
      });
}

void FeatureSet::add_product(Feature feature, const Adjacency& left, const Adjacency& right) {
  for (const Adjacency* matrix : {&left, &right}) {
    if (matrix->targets.empty()) continue;
    columns_ = std::max(columns_, std::size_t{std::ranges::max(matrix->targets)} + 1);
  }
  add({std::move(feature)}, [&left, &right](const Batch& batch, Describer& scratch) {
    const Node source = batch.source;
    float* const scattered = scratch.scattered_.data();
    for (const Node target : batch.targets) {
      __builtin_prefetch(right.targets.data() + right.offsets[target]);
    }
    for (Offset entry = left.offsets[source]; entry < left.offsets[source + 1]; ++entry) {
      scattered[left.targets[entry]] = static_cast<float>(left.weight(entry));
    }
    std::ranges::transform(batch.targets, batch[0], [&](Node target) {
      return sparse_dot(left, source, scattered, right, target);
    });
    for (const Node column : left.neighbours(source)) scattered[column] = 0;
  });
}

void FeatureSet::add_measure(Feature feature, const Definition& measure, const Context& context) {
  add({std::move(feature)}, [index = measures_.size()](const Batch& batch, Describer& scratch) {
    scratch.pairs_.clear();
    for (const Node target : batch.targets) scratch.pairs_.push_back({batch.source, target});
    scratch.scores_.resize(batch.targets.size());
    scratch.workers_[index]->pairs(scratch.pairs_, scratch.scores_);
    std::ranges::copy(scratch.scores_, batch[0]);
  });
  measures_.push_back(measure.prepare(graph, with_defaults(measure).settings, context));
}

Describer::Describer(const FeatureSet& set, const Context& context)
    : walks(*set.steps_), set_(set), scattered_(set.columns_, 0) {
  for (const auto& measure : set.measures_) workers_.push_back(measure->worker(context));
}

void Describer::start_from(Node source) {
  source_ = source;
  walks.start_from(source);
}

void Describer::retrieve(Pool& pool, std::span<const Node> popular) {
  pool.take_first(popular, pool.wanted());
  for (const Retrieve& retriever : set_.retrievers_) retriever(source_, *this, pool);
}

Batch Describer::describe(std::span<const Node> targets) {
  values_.resize((set_.features_.size() + 1) * targets.size());
  const Batch batch{source_, targets, values_.data()};
  if (targets.empty()) return batch;
  std::fill_n(batch[set_.features_.size()], targets.size(), 1);
  walks.finish_at(targets);
  const auto degree = [&](Node node) {
    return static_cast<float>(std::max(set_.rows.degree(node), 1U));
  };
  degree_roots.resize(targets.size());
  std::ranges::transform(targets, degree_roots.begin(), [&](Node target) {
    return std::sqrt(std::sqrt(degree(source_) * degree(target)));
  });
  for (const auto& [first, fill] : set_.families_) fill({source_, targets, batch[first]}, *this);
  if (!set_.graph.directed()) order_ends(batch);
  return batch;
}

// Two ends that cannot be told apart both get the mean.
void Describer::order_ends(const Batch& batch) const {
  for (std::size_t index = 0; index < batch.targets.size(); ++index) {
    const auto order = set_.end_order_[source_] <=> set_.end_order_[batch.targets[index]];
    if (std::is_lt(order)) continue;
    for (const std::size_t feature : set_.paired_) {
      float& first = batch[feature][index];
      float& second = batch[feature + 1][index];
      if (std::is_eq(order)) first = second = (first + second) / 2;
      std::swap(first, second);
    }
  }
}

}  // namespace nodekin::learned
