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
#include "kernels/role/role_scorer.hpp"
#include "query/ranker.hpp"

namespace nodekin::tasks {
namespace {

using Reasons = std::vector<std::string>;

constexpr double no_score = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t nearest_roles = 20;
constexpr std::size_t most_references = 10'000;
constexpr std::size_t sources_per_part = 1U << 16U;
constexpr std::uint64_t reference_stream = 0xd003;

// For each value, the shares of all that are above it and equal to it. NaN takes no part.
struct Standing {
  double above = no_score;
  double equal = no_score;
};

std::vector<Standing> standings(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!std::isnan(values[index])) order.emplace_back(-values[index], index);
  }
  std::ranges::sort(order);
  const auto count = static_cast<double>(order.size());
  std::vector<Standing> found(values.size());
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
    sides.at(graph.two_mode() ? graph.node_set().sides[node] : 0).push_back(node);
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

// Names the two entries of the signature that differ most from the mean of `nearest`, if entries
// have names.
std::string describe_role(const Prepared& prepared, Node node, std::span<const Node> nearest) {
  const role::Signatures& signatures = role::signatures_of(prepared.scorer());
  std::vector<double> gaps(signatures.entry_names.size());
  for (std::size_t entry = 0; entry < gaps.size(); ++entry) {
    for (const Node other : nearest) {
      gaps[entry] += signatures[node].values[entry] - signatures[other].values[entry];
    }
  }
  std::string words;
  for (int named = 0; named < 2 && !gaps.empty(); ++named) {
    const auto widest =
        std::ranges::max_element(gaps, {}, [](double gap) { return std::abs(gap); });
    if (*widest == 0) break;
    std::string name = signatures.entry_names[widest - gaps.begin()];
    std::ranges::replace(name, '_', ' ');
    words +=
        fmt::format("{}{} {}", named == 0 ? "" : " and ", *widest > 0 ? "higher" : "lower", name);
    *widest = 0;
  }
  if (!words.empty()) return words + " than the nodes most like it";
  return fmt::format("its nearest role is that of {}", prepared.graph().names()[nearest[0]]);
}

}  // namespace

Signal rare_roles(const Prepared& prepared, const Context& context) {
  const Selection selection = reference_selection(prepared, context);
  Signal signal{Buffer<double>(prepared.graph().nodes(), no_score)};
  Ranker ranker(prepared, similar_pairs(prepared), selection, context);
  const std::size_t parts = (ranker.sources() + sources_per_part - 1) / sources_per_part;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t begin = part * sources_per_part;
    const std::size_t end = std::min(ranker.sources(), begin + sources_per_part);
    const Ranking nearest = ranker.part(begin, end, part_of(context, part, parts)).ranking;
    for (std::size_t index = 0; index < nearest.sources.size(); ++index) {
      if (nearest.offsets[index] == nearest.offsets[index + 1]) continue;
      signal.scores[nearest.sources[index]] = nearest.values[nearest.offsets[index + 1] - 1];
    }
  }
  signal.because = [prepared, selection, &context](std::span<const Node> nodes) {
    Selection few = selection;
    few.sources.emplace(nodes.begin(), nodes.end());
    const Ranking nearest = prepared.similar(few, silent(context));
    Reasons reasons;
    for (const Node node : nodes) {
      const auto index = std::ranges::lower_bound(nearest.sources, node) - nearest.sources.begin();
      const Offset first = nearest.offsets[index];
      reasons.push_back(describe_role(
          prepared, node,
          std::span(nearest.targets).subspan(first, nearest.offsets[index + 1] - first)));
    }
    return reasons;
  };
  return signal;
}

Signal surprising_edges(const Graph& graph, std::span<const Pair> edges,
                        std::span<const double> surprise) {
  struct Tally {
    double ranks = 0;  // Each from −½ to ½.
    Node judged = 0;
    Node surprising = 0;
  };
  std::vector<Tally> tallies(graph.nodes());
  const std::vector<Standing> ranked = standings(surprise);
  for (std::size_t index = 0; index < ranked.size(); ++index) {
    const double from_top = ranked[index].above + (ranked[index].equal / 2);
    if (std::isnan(from_top)) continue;
    for (const Node end : {edges[index].source, edges[index].target}) {
      tallies[end].ranks += 0.5 - from_top;
      ++tallies[end].judged;
      tallies[end].surprising += from_top < 0.25 ? 1 : 0;
    }
  }
  Signal signal{Buffer<double>(graph.nodes())};
  // A uniform rank has a variance of 1/12.
  std::ranges::transform(tallies, signal.scores.begin(), [](const Tally& tally) {
    return tally.judged == 0 ? no_score : tally.ranks * std::sqrt(12.0 / tally.judged);
  });
  signal.because = [kept = std::move(tallies)](std::span<const Node> nodes) {
    Reasons reasons;
    for (const Node node : nodes) {
      reasons.push_back(fmt::format("{} of its {} in the least expected quarter",
                                    kept[node].surprising, counted(kept[node].judged, "edge")));
    }
    return reasons;
  };
  return signal;
}

Signal either(Signal first, Signal second) {
  // Each signal's scores become 1 / p, or 0 for none.
  for (Signal* signal : {&first, &second}) {
    std::ranges::transform(standings(signal->scores), signal->scores.begin(), [](Standing one) {
      return std::isnan(one.above) ? 0 : 1 / (one.above + one.equal);
    });
  }
  Signal both{Buffer<double>(first.scores.size())};
  std::ranges::transform(first.scores, second.scores, both.scores.begin(),
                         [](double one, double other) {
                           return one + other == 0 ? no_score : std::log10((one + other) / 2);
                         });
  both.because =
      [signals = std::array{std::move(first), std::move(second)}](std::span<const Node> nodes) {
        Reasons reasons(nodes.size());
        for (const std::size_t own : {0, 1}) {
          // A signal is a reason if it gives at least a quarter of the sum.
          std::vector<Node> told;
          std::vector<std::string*> texts;
          for (std::size_t row = 0; row < nodes.size(); ++row) {
            if (3 * signals.at(own).scores[nodes[row]] < signals.at(1 - own).scores[nodes[row]])
              continue;
            told.push_back(nodes[row]);
            texts.push_back(&reasons[row]);
          }
          const Reasons words = signals.at(own).because(told);
          for (std::size_t row = 0; row < told.size(); ++row) {
            *texts[row] += (texts[row]->empty() ? "" : "; ") + words[row];
          }
        }
        return reasons;
      };
  return both;
}

}  // namespace nodekin::tasks
