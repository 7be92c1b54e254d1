#include "tasks/roles/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"
#include "graph/ends.hpp"
#include "kernels/role/role_scorer.hpp"
#include "tasks/roles/describe.hpp"
#include "tasks/roles/k_means.hpp"

namespace nodekin::roles {
namespace {

constexpr std::size_t landmarks = 16;

Buffer<double> divergences_from(const role::Signatures& signatures, Node source,
                                std::span<const Node> nodes, const Context& context) {
  Buffer<double> values(nodes.size());
  parallel_for(context, nodes.size(), 1024, [&](Chunk chunk) {
    role::divergences(signatures, signatures[source],
                      nodes.subspan(chunk.begin, chunk.end - chunk.begin), &values[chunk.begin]);
  });
  return values;
}

Points points_of(const role::Signatures& signatures, std::span<const Node> nodes,
                 const Context& context) {
  if (signatures.comparison() == role::Comparison::euclidean) {
    Points points{signatures.length()};
    points.values.reserve(nodes.size() * points.width);
    for (const Node node : nodes) points.push_back({signatures[node].values, points.width});
    return points;
  }
  std::vector<Node> drawn(nodes.begin(), nodes.end());
  Random(context.seed).shuffle(drawn);
  Points points{std::min(landmarks, nodes.size())};
  points.values.resize(nodes.size() * points.width);
  for (std::size_t axis = 0; axis < points.width; ++axis) {
    const Buffer<double> values = divergences_from(signatures, drawn[axis], nodes, context);
    // Nodes that cannot be compared are as far apart as any.
    double largest = 0;
    for (const double value : values) largest = std::fmax(largest, value);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const double value = std::isnan(values[index]) ? (largest > 0 ? largest : 1) : values[index];
      points.values[(index * points.width) + axis] = std::sqrt(value);
    }
  }
  return points;
}

// Puts the members in the order that `Role` states, and records their divergences.
void rank_members(const role::Signatures& signatures, Node exemplar, std::vector<Node>& members,
                  Buffer<double>& divergence_of, const Context& context) {
  const Buffer<double> values = divergences_from(signatures, exemplar, members, context);
  std::vector<std::pair<double, Node>> ranked;
  for (std::size_t index = 0; index < members.size(); ++index) {
    divergence_of[members[index]] = values[index];
    const double key = std::isnan(values[index]) ? HUGE_VAL : values[index];
    ranked.emplace_back(members[index] == exemplar ? -1 : key, members[index]);
  }
  std::ranges::sort(ranked);
  std::ranges::transform(ranked, members.begin(), &std::pair<double, Node>::second);
}

void note_fit(const Graph& graph, std::uint8_t side, const Clusters& clusters,
              std::optional<std::size_t> asked, const Context& context) {
  const std::size_t found = clusters.central.size();
  const char* where = side == 0 ? " on the left" : " on the right";
  std::string text = counted(found, "role") + (graph.two_mode() ? where : "");
  if (found > 1) {
    text += fmt::format(", by k-means, explain {:.0f}% of the signatures' variance",
                        std::floor(100 * clusters.explained));
  }
  if (found < asked.value_or(2)) {
    text += "; the signatures allow no more";
  } else if (!asked) {
    text += fmt::format("; {} chooses another number", option("k"));
  }
  note(context, {Code::approximate, text});
}

}  // namespace

Roles find_roles(const Prepared& prepared, std::optional<std::size_t> count,
                 const Context& context) {
  const Graph& graph = prepared.graph();
  require_memory(context, 500.0 * graph.nodes(), "finding roles");
  const role::Signatures& signatures = role::signatures_of(prepared.scorer());
  Roles found{{},
              Buffer<std::uint32_t>(graph.nodes(), 0),
              Buffer<double>(graph.nodes(), std::numeric_limits<double>::quiet_NaN())};
  std::array<std::vector<Node>, 2> with_signature;
  std::array<std::vector<Node>, 2> without;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::uint8_t side = side_of(graph, node);
    (signatures.has(node) ? with_signature : without).at(side).push_back(node);
  }
  std::uint32_t number = 0;
  for (const std::uint8_t side : {0, 1}) {
    std::vector<Node>& nodes = with_signature.at(side);
    if (nodes.empty()) continue;
    // Of equally central nodes the first is the exemplar, and a short signature is cheap to
    // compare.
    std::ranges::stable_sort(nodes, {}, [&](Node node) { return signatures[node].length; });
    const Clusters clusters = k_means(points_of(signatures, nodes, context), count, context);
    note_fit(graph, side, clusters, count, context);
    std::vector<std::vector<Node>> groups(clusters.central.size());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      groups[clusters.of_point[index]].push_back(nodes[index]);
    }
    for (std::size_t index = 0; index < groups.size(); ++index) {
      rank_members(signatures, nodes[clusters.central[index]], groups[index], found.divergence_of,
                   context);
    }
    std::ranges::stable_sort(groups, std::greater(), &std::vector<Node>::size);
    for (std::vector<Node>& members : groups) {
      ++number;
      for (const Node node : members) found.number_of[node] = number;
      found.roles.push_back({number, side, std::move(members)});
    }
  }
  for (const std::uint8_t side : {0, 1}) {
    if (!without.at(side).empty()) found.roles.push_back({0, side, std::move(without.at(side))});
  }
  describe(prepared, found.roles, context);
  return found;
}

}  // namespace nodekin::roles
