// The features that count short walks, plainly or by the edges' direction, weight or sign, and
// those of the two ends themselves.
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "graph/triangles.hpp"
#include "kernels/walk/components.hpp"
#include "learned/families.hpp"
#include "learned/weights.hpp"
#include "measures/with_defaults.hpp"

namespace nodekin::learned {
namespace {

walk::Channel all_steps(std::uint32_t weighting) { return {weighting, weighting, weighting}; }

template <class Value>
double mean_over_row(const Adjacency& rows, Node node, const Value& value) {
  double sum = 0;
  for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
    sum += value(entry);
  }
  return sum / std::max(1U, rows.degree(node));
}

std::function<double(Node)> log_degree(const Adjacency& rows) {
  // The offset sets a node without edges well apart from one with a single edge.
  return [&rows](Node node) { return std::log(rows.degree(node) + 0.2); };
}

// Each entry's weight over the geometric mean of the strengths at its two ends.
walk::Weighting normalised_weights(const Adjacency& rows, Buffer<double> weights) {
  std::vector<float> discounts(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) {
    const double mean =
        mean_over_row(rows, node, [&](Offset entry) { return std::abs(weights[entry]); });
    if (mean > 0) discounts[node] = static_cast<float>(1 / std::sqrt(mean * rows.degree(node)));
  }
  return [weights = std::move(weights), ends = product_of_ends(rows, discounts, discounts)](
             Node node, Offset entry) {
    return static_cast<float>(weights[entry]) * ends(node, entry);
  };
}

// A step from a to b counts `value` of the entry (a, b) of `arcs`, or 0 if there is none.
template <class Value>
walk::Weighting by_arc(const Adjacency& rows, const Adjacency& arcs, Value value) {
  return [&rows, &arcs, value = std::move(value)](Node node, Offset entry) {
    const std::span<const Node> row = arcs.neighbours(node);
    const auto found = std::ranges::lower_bound(row, rows.targets[entry]);
    if (found == row.end() || *found != rows.targets[entry]) return 0.0F;
    return static_cast<float>(value(node, arcs.offsets[node] + (found - row.begin())));
  };
}

}  // namespace

std::vector<float> degree_discounts(const Adjacency& rows, double exponent, double added) {
  std::vector<float> discounts(rows.nodes());
  for (Node node = 0; node < rows.nodes(); ++node) {
    const double degree = rows.degree(node) + added;
    discounts[node] = degree == 0 ? 1 : static_cast<float>(std::pow(degree, -exponent));
  }
  return discounts;
}

walk::Weighting product_of_ends(const Adjacency& rows, std::vector<float> from,
                                std::vector<float> to) {
  return [&rows, from = std::move(from), to = std::move(to)](Node node, Offset entry) {
    __builtin_prefetch(&to[rows.targets[std::min(entry + 32, rows.offsets.back() - 1)]]);
    return from[node] * to[rows.targets[entry]];
  };
}

walk::Weighting along_arcs(const Adjacency& rows, const Adjacency& arcs, std::vector<float> from,
                           std::vector<float> to) {
  walk::Weighting ends = product_of_ends(arcs, std::move(from), std::move(to));
  return &rows == &arcs ? ends : by_arc(rows, arcs, std::move(ends));
}

void retrieve_by_two_steps(FeatureSet& set, walk::Channel channel) {
  set.add_retriever([index = set.channel_index(channel)](Node, Describer& scratch, Pool& pool) {
    const std::span<const Node> reached = scratch.walks.reached();
    scratch.entries.resize(reached.size());
    for (std::size_t position = 0; position < reached.size(); ++position) {
      scratch.entries[position] = {static_cast<float>(scratch.walks.partial_sum(position, index)),
                                   reached[position]};
    }
    pool.take_best(scratch.entries, 2 * pool.wanted());
  });
}

void retrieve_by_three_steps(FeatureSet& set, walk::Channel channel, const Adjacency& onward) {
  set.add_retriever([index = set.channel_index(channel), &onward,
                     &leaving = set.keep(degree_discounts(onward, 0.5)),
                     &arriving = set.keep(degree_discounts(set.in, 0.5))](
                        Node source, Describer& scratch, Pool& pool) {
    const std::span<const Node> reached = scratch.walks.reached();
    scratch.entries.resize(reached.size());
    for (std::size_t position = 0; position < reached.size(); ++position) {
      const Node node = reached[position];
      const auto sum = static_cast<float>(scratch.walks.partial_sum(position, index));
      scratch.entries[position] = {node == source ? 0 : sum * leaving[node], node};
    }
    pool.spread(scratch.entries, onward);
    pool.take_best(scratch.entries, 3 * pool.wanted());
    pool.take_best(scratch.entries, pool.wanted(), arriving);
  });
}

void retrieve_by_product(FeatureSet& set, const Adjacency& left, const Adjacency& right) {
  set.add_retriever([&left, &right](Node source, Describer& scratch, Pool& pool) {
    copy_row(left, source, scratch.entries);
    pool.spread(scratch.entries, right);
    pool.take_best(scratch.entries, 2 * pool.wanted());
  });
}

Steps add_short_walks(FeatureSet& set, const Context& context) {
  const auto discounted = [&](double exponent) {
    const std::vector<float> discounts = degree_discounts(set.rows, exponent);
    return set.add_weighting(product_of_ends(set.rows, discounts, discounts));
  };
  const Steps steps{set.add_weighting([](Node, Offset) { return 1.0F; }), discounted(0.5)};
  const walk::Channel plain = all_steps(steps.plain);
  const walk::Channel normalised = all_steps(steps.normalised);
  const walk::Channel softened = all_steps(discounted(0.25));
  const auto add = [&](const char* name, WalkFeature sum, const char* formula = "") {
    set.add_walks({Group::walks, name, Scale::logarithmic, formula}, sum);
  };
  add("random walks of three steps", {normalised, 3, 2}, "lrw");
  add("walks of three steps, by the degrees on the way", {softened, 3, 1}, "l3");
  add("walks of three steps, by all the degrees", {normalised, 3});
  add("walks of three steps", {plain, 3});
  add("density between the neighbourhoods", {plain, 3, -4});
  retrieve_by_three_steps(set, normalised, pattern_of(set, set.graph.out()));
  if (set.graph.two_mode()) return steps;

  add("common neighbours", {plain, 2}, "cn");
  add("resource allocation", {normalised, 2, 2}, "ra");
  add("common neighbours, by all the degrees", {normalised, 2});
  add("cosine", {plain, 2, -2}, "cosine");
  set.add({{Group::walks, "random walks of two or three steps", Scale::logarithmic, "srw"}},
          [channel = set.channel_index(normalised)](const Batch& batch, Describer& scratch) {
            const float* const two = scratch.walks.sums(channel, 2);
            const float* const three = scratch.walks.sums(channel, 3);
            for (std::size_t index = 0; const float root : scratch.degree_roots) {
              batch[0][index] = (two[index] + three[index]) * root * root;
              ++index;
            }
          });
  retrieve_by_two_steps(set, softened);
  if (set.plan.design.local_communities) {
    set.add_measure(
        {Group::clustering, "links among the common neighbours", Scale::logarithmic, "ch2"},
        measures::ch2(), context);
  }
  return steps;
}

void add_degrees(FeatureSet& set, const Context& context) {
  const Adjacency& rows = set.rows;
  set.add({{Group::degrees, "product of the degrees", Scale::logarithmic, "pa"}},
          [&out = set.graph.out(), &in = set.in](const Batch& batch, Describer&) {
            std::ranges::transform(batch.targets, batch[0], [&](Node target) {
              return static_cast<float>(out.degree(batch.source)) *
                     static_cast<float>(in.degree(target));
            });
          });
  set.promises.emplace_back([&rows](Node node) { return static_cast<float>(rows.degree(node)); });
  set.add_node_feature(Group::degrees, "degree", log_degree(rows));
  const auto discounts = std::make_shared<std::vector<float>>(degree_discounts(rows, 0.5));
  set.add_node_feature(Group::degrees, "smallness of the neighbours",
                       [&rows, discounts](Node node) {
                         return std::log(0.01 + mean_over_row(rows, node, [&](Offset entry) {
                                           return (*discounts)[rows.targets[entry]];
                                         }));
                       });

  const Components components = strong_components(rows, context);
  std::vector<float> sizes;
  for (const Node label : components.labels)
    sizes.push_back(static_cast<float>(components.members(label).size()));
  set.add_node_feature(Group::proximity, "size of the component",
                       [sizes = std::move(sizes)](Node node) { return std::log(sizes[node]); });
  set.add({{Group::proximity, "the same component", Scale::linear}},
          [&labels = set.keep(components.labels)](const Batch& batch, Describer&) {
            std::ranges::transform(batch.targets, batch[0], [&](Node target) {
              return static_cast<float>(labels[batch.source] == labels[target]);
            });
          });
  if (set.graph.two_mode()) return;
  set.add_node_feature(Group::clustering, "clustering",
                       [&rows, triangles = count_triangles(rows, context)](Node node) {
                         const double degree = rows.degree(node);
                         return std::sqrt(2 * static_cast<double>(triangles[node]) /
                                          std::max(1.0, degree * (degree - 1)));
                       });
}

void add_direction(FeatureSet& set, const Context& /*context*/) {
  const Adjacency& out = set.graph.out();
  const std::vector<float> leaving = degree_discounts(out, 0.5);
  const std::vector<float> arriving = degree_discounts(set.in, 0.5);
  const std::uint32_t along = set.add_weighting(along_arcs(set.rows, out, leaving, arriving));
  const std::uint32_t against = set.add_weighting(along_arcs(set.rows, set.in, arriving, leaving));
  const auto add = [&](const char* name, WalkFeature sum, const char* formula = "") {
    set.add_walks({Group::direction, name, Scale::logarithmic, formula}, sum);
  };
  // The last step is seen from the target, so `against` there is an arc that points at the target.
  const walk::Channel forward{along, along, against};
  const walk::Channel shared{along, against, against};
  add("reverse arc", {{against, along, against}, 1, 2}, "the reverse arc");
  add("walks →→→", {forward, 3, 2});
  add("walks →←→", {shared, 3, 2}, "walks →←→");
  add("walks ←→→", {{against, along, against}, 3, 2});
  add("walks ←←←", {{against, against, along}, 3, 2});
  add("walks →←←", {{along, against, along}, 3, 2});
  if (!set.graph.two_mode()) {
    add("walks →→", {forward, 2, 2});
    add("walks ←→", {{against, along, against}, 2, 2});
    add("walks ←←", {{against, against, along}, 2, 2});
    add("walks →←", {{along, against, along}, 2, 2});
    retrieve_by_two_steps(set, forward);
  }
  retrieve_by_three_steps(set, shared, pattern_of(set, out));
  // Every arc that has not been returned is a candidate.
  set.add_retriever([&in = set.in](Node source, Describer&, Pool& pool) {
    pool.take_all(in.neighbours(source));
  });
  // A node that has returned many arcs, and all but a few, is likely to return those too.
  set.promises.emplace_back([&set, &out](Node node) {
    const auto unreturned = static_cast<float>(set.rows.degree(node) - out.degree(node));
    return unreturned == 0
               ? 0
               : (static_cast<float>(set.in.degree(node)) - unreturned) / (unreturned + 1);
  });
  set.add_node_feature(Group::direction, "out-degree", log_degree(out));
  set.add_node_feature(Group::direction, "in-degree", log_degree(set.in));
  for (const auto& [name, arcs] : {std::pair{"share of arcs returned to it", &out},
                                   {"share of arcs that it returns", &set.in}}) {
    set.add_node_feature(Group::direction, name, [&set, &out, own = arcs](Node node) {
      const double mutual = out.degree(node) + set.in.degree(node) - set.rows.degree(node);
      return (mutual + 0.5) / (own->degree(node) + 1);
    });
  }
}

void add_weights(FeatureSet& set, const Context& context) {
  const Adjacency& rows = set.rows;
  Buffer<double> tempered = tempered_weights(rows, context);
  std::vector<float> means(rows.nodes());
  parallel_each(context, rows.nodes(), 4096, [&](Node node) {
    means[node] = static_cast<float>(
        mean_over_row(rows, node, [&](Offset entry) { return std::log(tempered[entry]); }));
  });
  set.add_node_feature(Group::weights, "mean weight",
                       [means = std::move(means)](Node node) { return means[node]; });
  const std::uint32_t weighted = set.add_weighting(normalised_weights(rows, std::move(tempered)));
  set.add_walks({Group::weights, "weighted walks of three steps"}, {all_steps(weighted), 3, 2});
  if (!set.graph.two_mode()) {
    set.add_walks({Group::weights, "weighted walks of two steps"}, {all_steps(weighted), 2, 2});
  }
  if (set.graph.directed()) {
    set.add_walks({Group::weights, "weight of the reverse arc"}, {all_steps(weighted), 1, 2});
  }
}

// The product of a walk's signs is positive where it predicts a balanced triangle or square.
void add_signs(FeatureSet& set, const Context& /*context*/) {
  const Adjacency& rows = set.rows;
  const auto sign = [](double weight) { return weight < 0 ? -1.0 : 1.0; };
  Buffer<double> signs(rows.targets.size());
  for (Offset entry = 0; entry < signs.size(); ++entry) signs[entry] = sign(rows.weight(entry));
  const walk::Channel signed_walks = all_steps(set.add_weighting(normalised_weights(rows, signs)));
  set.add_walks({Group::signs, "signed walks of three steps"}, {signed_walks, 3, 2});
  if (!set.graph.two_mode()) {
    set.add_walks({Group::signs, "signed walks of two steps"}, {signed_walks, 2, 2});
  }
  const auto add_mean_sign = [&](const char* name, const Adjacency& arcs) {
    set.add_node_feature(Group::signs, name, [&arcs, sign](Node node) {
      return mean_over_row(arcs, node, [&](Offset entry) { return sign(arcs.weight(entry)); });
    });
  };
  add_mean_sign("mean sign received", set.in);
  if (!set.graph.directed()) return;
  add_mean_sign("mean sign given", set.graph.out());
  set.add_walks({Group::signs, "sign of the reverse arc"}, {signed_walks, 1, 2});
}

const Adjacency& pattern_of(FeatureSet& set, const Adjacency& rows) {
  return rows.weights.empty() ? rows : set.keep(Adjacency{rows.offsets, rows.targets});
}

}  // namespace nodekin::learned
