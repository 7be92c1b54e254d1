#include "tasks/odd_nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"
#include "graph/ends.hpp"
#include "kernels/role/role_scorer.hpp"
#include "query/ranker.hpp"
#include "tasks/traits.hpp"

namespace nodekin::tasks {
namespace {

using Reasons = std::vector<std::string>;

constexpr double no_score = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t nearest_roles = 20;
constexpr std::size_t nearest_overlaps = 10;
constexpr std::size_t overlaps_named = 3;
constexpr std::size_t most_references = 10'000;
constexpr std::size_t sources_per_part = 1U << 16U;
constexpr std::uint64_t reference_stream = 0xd003;

// For each value, the shares of all that are above it and equal to it. NaN takes no part.
struct RankShares {
  double above = no_score;
  double equal = no_score;
};

std::vector<RankShares> rank_shares(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!std::isnan(values[index])) order.emplace_back(-values[index], index);
  }
  std::ranges::sort(order);
  const auto count = static_cast<double>(order.size());
  std::vector<RankShares> found(values.size());
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    while (last < order.size() && order[last].first == order[first].first) ++last;
    for (std::size_t place = first; place < last; ++place) {
      found[order[place].second] = {static_cast<double>(first) / count,
                                    static_cast<double>(last - first) / count};
    }
  }
  return found;
}

// The nearest references of every node. A small side has fewer, so that its commonest role is not
// rare.
Selection reference_selection(const Prepared& prepared, const Context& context) {
  const Graph& graph = prepared.graph();
  const role::Signatures& signatures = role::signatures_of(prepared.scorer());
  std::array<std::vector<Node>, 2> sides;
  for (Node node = 0; node < graph.nodes(); ++node) {
    if (!signatures.has(node)) continue;
    sides.at(side_of(graph, node)).push_back(node);
  }
  Selection selection{.count = nearest_roles, .candidates = std::vector<Node>()};
  bool sampled = false;
  for (std::vector<Node>& side : sides) {
    if (side.size() > most_references && !context.exhaustive) {
      Random(context.seed, reference_stream).shuffle(side);
      side.resize(most_references);
      sampled = true;
    }
    if (!side.empty())
      selection.count = std::min<std::uint64_t>(selection.count, (side.size() / 5) + 1);
    selection.candidates->insert(selection.candidates->end(), side.begin(), side.end());
  }
  if (sampled) {
    note(context, {Code::approximate,
                   fmt::format("roles are compared with those of a random {}; {} takes all",
                               counted(most_references, "node"), option("exhaustive"))});
  }
  return selection;
}

// The two entries of the signature that differ most from the mean of `nearest`, if entries have
// names.
std::string describe_role(const Prepared& prepared, Node node, std::span<const Node> nearest) {
  const role::Signatures& signatures = role::signatures_of(prepared.scorer());
  std::vector<double> gaps(signatures.entry_names.size());
  for (std::size_t entry = 0; entry < gaps.size(); ++entry) {
    // Without weights, the flow only repeats the balance of links.
    if (signatures.entry_names[entry] == "flow" && !prepared.graph().weighted()) continue;
    for (const Node other : nearest) {
      gaps[entry] += signatures[node].values[entry] - signatures[other].values[entry];
    }
  }
  std::string words;
  for (int named = 0; named < 2 && !gaps.empty(); ++named) {
    const auto widest =
        std::ranges::max_element(gaps, {}, [](double gap) { return std::abs(gap); });
    if (*widest == 0) break;
    words += named == 0 ? "" : " and ";
    words += trait_of(signatures.entry_names[widest - gaps.begin()]).in_words(*widest > 0, "its");
    *widest = 0;
  }
  if (!words.empty()) return "compared with the nodes most like it, " + words;
  return fmt::format("the node most like it is {}", prepared.graph().names()[nearest[0]]);
}

// A node's most similar nodes, the nearest first.
struct Nearest {
  Node node;
  std::span<const Node> others;
  std::span<const double> values;
};

Nearest nearest_at(const Ranking& ranking, std::size_t index) {
  const Offset first = ranking.offsets[index];
  const std::size_t count = ranking.offsets[index + 1] - first;
  return {ranking.sources[index], std::span(ranking.targets).subspan(first, count),
          std::span(ranking.values).subspan(first, count)};
}

// Scores each node that has similar nodes by them. The others keep what `scores` has.
Signal signal_of_nearest(const Prepared& prepared, const Selection& selection,
                         Buffer<double> scores, const std::function<double(const Nearest&)>& score,
                         std::function<std::string(const Nearest&)> describe,
                         const Context& context) {
  Ranker ranker(prepared, similar_pairs(prepared), selection, context);
  const std::size_t parts = (ranker.sources() + sources_per_part - 1) / sources_per_part;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t begin = part * sources_per_part;
    const std::size_t end = std::min(ranker.sources(), begin + sources_per_part);
    const Ranking ranking = ranker.part(begin, end, part_of(context, part, parts)).ranking;
    for (std::size_t index = 0; index < ranking.sources.size(); ++index) {
      const Nearest nearest = nearest_at(ranking, index);
      if (!nearest.others.empty()) scores[nearest.node] = score(nearest);
    }
  }
  const auto because = [prepared, selection, words = std::move(describe),
                        &context](std::span<const Node> nodes) {
    Selection few = selection;
    few.sources.emplace(nodes.begin(), nodes.end());
    const Ranking ranking = prepared.similar(few, silent(context));
    Reasons reasons;
    for (const Node node : nodes) {
      const Nearest nearest = nearest_at(
          ranking, std::ranges::lower_bound(ranking.sources, node) - ranking.sources.begin());
      reasons.push_back(nearest.others.empty() ? "" : words(nearest));
    }
    return reasons;
  };
  return {std::move(scores), because};
}

// From their Jaccard index, c / (a + b − c).
double common_neighbours(const Adjacency& rows, const Nearest& nearest, std::size_t rank) {
  const double jaccard = nearest.values[rank];
  const double degrees = 0.0 + rows.degree(nearest.node) + rows.degree(nearest.others[rank]);
  return std::round(degrees * jaccard / (1 + jaccard));
}

}  // namespace

Signal rare_roles(const Prepared& prepared, const Context& context) {
  return signal_of_nearest(
      prepared, reference_selection(prepared, context),
      Buffer<double>(prepared.graph().nodes(), no_score),
      [](const Nearest& nearest) { return nearest.values.back(); },
      [prepared](const Nearest& nearest) {
        return describe_role(prepared, nearest.node, nearest.others);
      },
      context);
}

Signal shared_neighbours(const Graph& graph, const Context& context) {
  const Adjacency& rows = graph.undirected(context);
  Buffer<double> scores(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) {
    scores[node] = rows.degree(node) == 0 ? no_score : 0;
  }
  const auto score = [&rows](const Nearest& nearest) {
    double sum = 0;
    for (std::size_t rank = 0; rank < nearest.others.size(); ++rank) {
      const double jaccard = nearest.values[rank];
      sum += (common_neighbours(rows, nearest, rank) - 1) * jaccard * jaccard;
    }
    return sum;
  };
  const auto describe = [graph, &rows, score](const Nearest& nearest) {
    if (score(nearest) == 0) return std::string();
    std::string words = "of its " + counted(rows.degree(nearest.node), "neighbour") + " it shares";
    for (std::size_t rank = 0; rank < std::min(overlaps_named, nearest.others.size()); ++rank) {
      words +=
          fmt::format("{} {} with {}", rank == 0 ? "" : ",", common_neighbours(rows, nearest, rank),
                      graph.names()[nearest.others[rank]]);
    }
    return words;
  };
  return signal_of_nearest(Prepared(graph, parse_measure("jaccard"), silent(context)),
                           {.count = nearest_overlaps}, std::move(scores), score, describe,
                           context);
}

Signal surprising_edges(const Graph& graph, std::span<const Pair> edges,
                        std::span<const double> surprise) {
  struct RankSum {
    double ranks = 0;  // Each from −½ to ½.
    Node judged = 0;
    Node surprising = 0;
  };
  std::vector<RankSum> sums(graph.nodes());
  const std::vector<RankShares> ranked = rank_shares(surprise);
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    const double from_top = ranked[index].above + (ranked[index].equal / 2);
    if (std::isnan(from_top)) continue;
    for (const Node end : {edges[index].source, edges[index].target}) {
      sums[end].ranks += 0.5 - from_top;
      ++sums[end].judged;
      sums[end].surprising += from_top < 0.25 ? 1 : 0;
    }
  }
  Signal signal{Buffer<double>(graph.nodes())};
  // A uniform rank has a variance of 1/12.
  std::ranges::transform(sums, signal.scores.begin(), [](const RankSum& sum) {
    return sum.judged == 0 ? no_score : sum.ranks * std::sqrt(12.0 / sum.judged);
  });
  signal.because = [kept = std::move(sums)](std::span<const Node> nodes) {
    Reasons reasons;
    for (const Node node : nodes) {
      reasons.push_back(fmt::format("{} of its {} {} among the graph's 25% least expected",
                                    kept[node].surprising, counted(kept[node].judged, "edge"),
                                    kept[node].surprising == 1 ? "is" : "are"));
    }
    return reasons;
  };
  return signal;
}

Signal any_of(std::vector<Signal> signals) {
  Buffer<double> means(signals[0].scores.size(), 0);
  for (Signal& signal : signals) {
    // Its scores become 1 / p, or 0 for none.
    std::ranges::transform(rank_shares(signal.scores), signal.scores.begin(), [](RankShares one) {
      return std::isnan(one.above) ? 0 : 1 / (one.above + one.equal);
    });
    std::ranges::transform(means, signal.scores, means.begin(), std::plus());
  }
  for (double& mean : means) mean /= static_cast<double>(signals.size());
  Signal any{Buffer<double>(means.size())};
  std::ranges::transform(means, any.scores.begin(),
                         [](double mean) { return mean == 0 ? no_score : std::log10(mean); });
  any.because = [kept = std::move(signals), all = std::move(means)](std::span<const Node> nodes) {
    Reasons reasons(nodes.size());
    for (const Signal& signal : kept) {
      // A signal is a reason if it gives at least half of an equal share.
      std::vector<Node> told;
      std::vector<std::string*> texts;
      for (std::size_t row = 0; row < nodes.size(); ++row) {
        if (2 * signal.scores[nodes[row]] < all[nodes[row]]) continue;
        told.push_back(nodes[row]);
        texts.push_back(&reasons[row]);
      }
      const Reasons words = signal.because(told);
      for (std::size_t row = 0; row < told.size(); ++row) {
        *texts[row] += (texts[row]->empty() || words[row].empty() ? "" : "; ") + words[row];
      }
    }
    return reasons;
  };
  return any;
}

}  // namespace nodekin::tasks
