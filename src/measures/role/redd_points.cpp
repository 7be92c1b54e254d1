// Rounding must not decide ties: strengths that agree to twelve digits count as equal, and so do
// the mean weights by which landmarks are chosen.
#include "measures/role/redd_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/double_double.hpp"
#include "core/parallel.hpp"
#include "kernels/walk/arcs.hpp"
#include "measures/role/role.hpp"

namespace nodekin::measures {
namespace {

constexpr double same_within = 1e-12;
constexpr std::size_t nodes_per_chunk = 8192;

struct Member {
  double strength;
  Node degree;
  Node node;
};

// The nodes that have an edge, by degree and then strength.
Buffer<Member> sorted_members(const Adjacency& rows, const Context& context) {
  Node highest = 0;
  for (Node node = 0; node < rows.nodes(); ++node) highest = std::max(highest, rows.degree(node));
  std::vector<std::size_t> ends(std::size_t{highest} + 2);
  for (Node node = 0; node < rows.nodes(); ++node) ++ends[rows.degree(node) + 1];
  ends[1] = 0;
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Buffer<Member> members(ends.back());
  Buffer<double> strengths(rows.nodes());
  parallel_each(context, rows.nodes(), nodes_per_chunk, [&](Node node) {
    strengths[node] = Arcs{&rows, rows.weights}.strength(node).rounded();
  });
  for (Node node = 0; node < rows.nodes(); ++node) {
    if (const Node degree = rows.degree(node))
      members[ends[degree]++] = {strengths[node], degree, node};
  }
  if (rows.weights.empty()) return members;
  parallel_each(context, highest, 1, [&](Node below) {
    std::ranges::sort(members.data() + ends[below], members.data() + ends[below + 1], {},
                      &Member::strength);
  });
  return members;
}

void compute_points(ReddPoints& redd, std::span<const Member> members, double degrees) {
  DoubleDouble strengths;
  for (const Member& member : members) strengths += member.strength;
  check_finite(strengths.rounded());
  redd.points.reserve(members.size());
  for (const Member* first = nullptr; const Member& member : members) {
    if (first == nullptr || member.degree != first->degree ||
        member.strength - first->strength > same_within * member.strength) {
      first = &member;
      const double mean = member.strength / member.degree;
      redd.points.push_back(
          {{mean, member.degree / degrees / mean, mean * (member.strength / strengths.rounded())},
           0});
    }
    redd.point_of[member.node] = static_cast<Node>(redd.points.size() - 1);
    ++redd.points.back().weight;
  }
}

// Signatures do not depend on the scale of the points. A power of two changes no digit, and keeps
// the squares of the distances in range.
void rescale(ReddPoints& redd, const Context& context) {
  double largest = 0;
  for (const distance::WeightedPoint& point : redd.points)
    largest = std::max(largest, std::ranges::max(point.position));
  check_finite(largest);
  redd.unit = std::ldexp(1.0, std::ilogb(largest));
  parallel_each(context, redd.points.size(), nodes_per_chunk, [&](std::size_t point) {
    for (double& coordinate : redd.points[point].position) coordinate /= redd.unit;
  });
}

void choose_landmarks(ReddPoints& redd, std::span<const Member> members, std::size_t count) {
  const auto mean_of = [&](Node node) { return redd.points[redd.point_of[node]].position[0]; };
  // A node's own mean weight is close to that of its point, so it filters out nearly all nodes
  // without a look-up of the point.
  const auto own_mean = [](const Member& member) { return member.strength / member.degree; };
  std::vector<Member> highest(count);
  std::ranges::partial_sort_copy(members, highest, std::greater(), own_mean, own_mean);
  const double least = own_mean(highest.back()) * (1 - (4 * same_within));
  std::vector<Node> high;
  for (const Member& member : members) {
    if (own_mean(member) >= least) high.push_back(member.node);
  }
  const auto last_landmark = high.begin() + static_cast<std::ptrdiff_t>(count - 1);
  std::ranges::nth_element(high, last_landmark, std::greater(), mean_of);
  const double last = mean_of(*last_landmark);
  std::vector<Node> tied;
  for (const Node node : high) {
    if (std::abs(mean_of(node) - last) <= same_within * last) {
      tied.push_back(node);
    } else if (mean_of(node) > last) {
      redd.landmarks.push_back(node);
    }
  }
  std::ranges::sort(redd.landmarks, {}, [&](Node node) { return std::pair(-mean_of(node), node); });
  const std::size_t vacancies = count - redd.landmarks.size();
  if (tied.size() > vacancies) redd.tied = tied.size();
  redd.landmarks.resize(count);
  std::ranges::partial_sort_copy(tied, std::span(redd.landmarks).last(vacancies));
  for (const Node landmark : redd.landmarks) --redd.points[redd.point_of[landmark]].weight;
}

}  // namespace

ReddPoints redd_points(const Adjacency& rows, std::size_t landmarks, const Context& context) {
  ReddPoints redd;
  redd.point_of.assign(rows.nodes(), 0);
  const Buffer<Member> members = sorted_members(rows, context);
  if (members.empty()) return redd;
  compute_points(redd, members, static_cast<double>(rows.targets.size()));
  choose_landmarks(redd, members, std::min(landmarks, members.size()));
  rescale(redd, context);
  redd.rest = distance::distance_sums(redd.points, context);
  return redd;
}

}  // namespace nodekin::measures
