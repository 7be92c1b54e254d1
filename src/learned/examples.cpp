#include "learned/examples.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "learned/folds.hpp"

namespace nodekin::learned {
namespace {

// No fold is started that would take the folds together past this time.
constexpr double seconds_for_folds = 3;
// On a graph of fewer nodes, each thread takes whole folds.
constexpr Node least_nodes_to_share_a_fold = 20'000;

// A source with more edges has more hidden ones and is likelier to head a list, but also costs
// more.
double source_weight(Node degree) { return std::sqrt(degree + 1.0); }

// The same for every fold.
struct Sampling {
  double source_rate = 1;  // A source is drawn with this chance for each unit of its weight.
  double depth;            // Candidates for each hidden edge that are all taken.
  double uniform;          // Uniform draws for each hidden edge.
};

Sampling sampling_for(const Graph& graph, const Effort& effort, const Context& context) {
  // With few hidden edges, more non-edges are cheap and make up for some of the lack.
  const double plenty = std::clamp(8000 / effort.hidden_edges, 1.0, 3.0);
  Sampling sampling{.depth = 0.8 * plenty, .uniform = 1.5 * plenty};
  const double share =
      effort.hidden_edges * fold_count / effort.folds / static_cast<double>(graph.edges());
  if (share > 0.999) return sampling;
  const Adjacency& rows = graph.undirected(context);
  sampling.source_rate = share;
  // The rate at which the sources drawn have that share of the edges, by fixed-point iteration.
  for (int round = 0; round < 8; ++round) {
    double entries = 0;
    for (Node node = 0; node < rows.nodes(); ++node) {
      entries += rows.degree(node) *
                 std::min(1.0, sampling.source_rate * source_weight(rows.degree(node)));
    }
    sampling.source_rate *= share * static_cast<double>(rows.targets.size()) / entries;
  }
  return sampling;
}

class FoldSampler {
 public:
  FoldSampler(const Fold& fold, unsigned number, const Plan& plan, const Sampling& sampling,
              const Context& context)
      : fold_(fold),
        number_(number),
        plan_(plan),
        sampling_(sampling),
        set_(fold.visible, plan, context) {
    for (const Node node : set_.by_degree) {
      if (exists(node)) by_degree_.at(side_of(node)).push_back(node);
    }
    rings_ = by_degree_;
    for (std::vector<Node>& ring : rings_) {
      std::ranges::sort(ring, {}, [&](Node node) { return plan.keys[node]; });
    }
  }

  [[nodiscard]] Examples sample(const Context& context) const {
    constexpr std::size_t grain = 64;
    const Node nodes = fold_.visible.nodes();
    std::vector<Examples> parts((nodes / grain) + 1);
    std::vector<std::optional<Scratch>> scratches(thread_count(context));
    const auto sample_chunk = [&](Chunk chunk) {
      std::optional<Scratch>& scratch = scratches[chunk.worker];
      if (!scratch) scratch.emplace(Describer(set_, context), Pool(nodes));
      for (auto source = static_cast<Node>(chunk.begin); source < chunk.end; ++source) {
        check_stop(context);
        sample_source(source, *scratch, parts[chunk.begin / grain]);
      }
    };
    parallel_for(context, nodes, grain, sample_chunk, "learning");
    Examples all{set_.features()};
    for (Examples& part : parts) append(all, std::move(part));
    return all;
  }

  static void append(Examples& examples, Examples more) {
    examples.rows.insert(examples.rows.end(), more.rows.begin(), more.rows.end());
    examples.values.insert(examples.values.end(), more.values.begin(), more.values.end());
  }

 private:
  struct Scratch {
    Describer describer;
    Pool pool;
    std::vector<Node> targets;
  };

  [[nodiscard]] int side_of(Node node) const {
    return fold_.visible.two_mode() ? fold_.visible.node_set().sides[node] : 0;
  }
  [[nodiscard]] int partners_side(Node node) const {
    return fold_.visible.two_mode() ? 1 - side_of(node) : 0;
  }
  // In the past, a node that is known only by later edges did not exist yet.
  [[nodiscard]] bool exists(Node node) const {
    return !plan_.design.times || set_.rows.degree(node) != 0 ||
           (!plan_.attributes.empty() && plan_.attributes[0].terms.degree(node) != 0);
  }

  // Nodes that follow a random place on a ring in the order of their keys. One more node in the
  // graph changes hardly any of these draws. Returns each node's chance.
  double draw_uniformly(Node source, double expected, std::vector<Node>& targets) const {
    const std::vector<Node>& ring = rings_.at(partners_side(source));
    const double place = plan_.draw({source, source}, Draw::ring, number_);
    const double rounding = (place * 4096) - std::floor(place * 4096);
    const std::size_t count = std::min(ring.size(), static_cast<std::size_t>(expected + rounding));
    const std::size_t first =
        std::ranges::lower_bound(ring, static_cast<std::uint64_t>(place * 0x1p64), {},
                                 [&](Node node) { return plan_.keys[node]; }) -
        ring.begin();
    for (std::size_t step = 0; step < count; ++step)
      targets.push_back(ring[(first + step) % ring.size()]);
    return std::min(1.0, expected / static_cast<double>(ring.size()));
  }

  void sample_source(Node source, Scratch& scratch, Examples& examples) const {
    const Adjacency& out = fold_.visible.out();
    const double chance =
        std::min(1.0, sampling_.source_rate * source_weight(set_.rows.degree(source)));
    if (!exists(source) || plan_.draw({source, source}, Draw::source, number_) >= chance) return;
    const auto admits = [&](Node target) {
      return (fold_.visible.two_mode() ? side_of(target) != side_of(source) : target != source) &&
             exists(target) && !out.contains(source, target);
    };
    const double expected = (out.degree(source) + 1.0) / fold_count;
    auto& [describer, pool, targets] = scratch;
    describer.start_from(source);
    pool.begin(static_cast<std::size_t>(12 + std::min(3 * expected, 1000.0)), admits,
               /*ranked=*/true);
    describer.retrieve(pool, by_degree_.at(partners_side(source)));
    const auto by_rank = [&](Node target) {
      const Node rank = pool.rank(target);
      return rank == Pool::absent ? 0 : std::min(1.0, sampling_.depth * expected / (rank + 1));
    };

    targets.assign(fold_.hidden.neighbours(source).begin(), fold_.hidden.neighbours(source).end());
    const double uniformly = draw_uniformly(source, sampling_.uniform * expected, targets);
    const auto draw = [&](Node target, Draw purpose) {
      // The two ends of a pair draw independently.
      return plan_.draw({source, target}, purpose,
                        (2 * number_) + (plan_.keys[source] < plan_.keys[target] ? 1 : 0));
    };
    std::ranges::copy_if(pool.nodes(), std::back_inserter(targets), [&](Node target) {
      return draw(target, Draw::example) < by_rank(target);
    });
    std::ranges::sort(targets);
    targets.erase(std::ranges::unique(targets).begin(), targets.end());
    std::erase_if(targets, [&](Node target) { return !admits(target); });

    const Batch batch = describer.describe(targets);
    for (std::size_t index = 0; index < targets.size(); ++index) {
      const Node target = targets[index];
      examples.rows.push_back(
          {.inclusion = static_cast<float>(1 - ((1 - by_rank(target)) * (1 - uniformly))),
           .exposure = static_cast<float>(fold_.exposure),
           .sources = static_cast<float>(1 / chance),
           .batch = static_cast<float>(draw(target, Draw::batch)),
           .member = static_cast<float>(plan_.draw({source, target}, Draw::member)),
           .source = source,
           .fold = static_cast<std::uint8_t>(number_),
           .hidden = fold_.hidden.contains(source, target)});
      for (std::size_t feature = 0; feature < set_.features().size(); ++feature) {
        examples.values.push_back(batch[feature][index]);
      }
      examples.values.push_back(1);
    }
  }

  const Fold& fold_;
  unsigned number_;
  const Plan& plan_;
  const Sampling& sampling_;
  FeatureSet set_;
  // The nodes of each side, in two orders.
  std::array<std::vector<Node>, 2> by_degree_;
  std::array<std::vector<Node>, 2> rings_;
};

}  // namespace

Effort::Effort(const Graph& graph, const Design& design, const Context& context) {
  // More hidden edges than this hardly improve the fit. An undirected one is two examples.
  const double enough = 12'000.0 * (graph.directed() ? 2 : 1);
  const double each = static_cast<double>(graph.edges()) / fold_count;
  const double affordable =
      seconds_for_folds / (feature_seconds(graph, design, context) +
                           (0.3 * graph.nodes() * source_seconds(graph, context)));
  // What will happen next is learned best from several periods.
  const double wanted = std::max(enough / each, design.times ? 6.0 : 1.0);
  folds = static_cast<unsigned>(
      std::clamp<double>(std::ceil(std::min(wanted, affordable)), 1, fold_count));
  hidden_edges = std::min(enough, folds * each);
}

Examples draw_examples(const Graph& graph, const Plan& plan, const Context& context) {
  Effort effort(graph, plan.design, context);
  std::vector<Period> periods;
  if (plan.design.times) {
    periods = periods_of(graph, context);
    effort.folds = std::min<unsigned>(effort.folds, periods.size());
  }
  const Sampling sampling = sampling_for(graph, effort, context);
  const bool whole_folds = graph.nodes() < least_nodes_to_share_a_fold && effort.folds > 3;
  std::vector<Examples> folds(effort.folds);
  parallel_each(
      whole_folds ? silent(context) : serial(context), effort.folds, 1, [&](unsigned number) {
        const Context inner =
            whole_folds ? serial(context) : part_of(context, number, effort.folds);
        const Fold fold = periods.empty() ? random_fold(graph, plan, number, silent(inner))
                                          : temporal_fold(graph, periods[number], silent(inner));
        folds[number] = FoldSampler(fold, number, plan, sampling, silent(inner)).sample(inner);
      });
  Examples examples{.features = folds[0].features, .folds = effort.folds};
  for (Examples& fold : folds) FoldSampler::append(examples, std::move(fold));
  return examples;
}

}  // namespace nodekin::learned
