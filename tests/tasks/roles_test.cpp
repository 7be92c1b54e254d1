#include "tasks/roles/roles.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "tasks/roles/k_means.hpp"

namespace nodekin::test {
namespace {

using namespace roles;

// The sum of squared distances to the clusters' means.
double scatter(const Points& points, const std::vector<std::uint32_t>& cluster_of) {
  double total = 0;
  for (std::uint32_t cluster = 0; cluster <= std::ranges::max(cluster_of); ++cluster) {
    for (std::size_t axis = 0; axis < points.width; ++axis) {
      double count = 0;
      double sum = 0;
      for (std::size_t index = 0; index < points.size(); ++index) {
        if (cluster_of[index] != cluster) continue;
        ++count;
        sum += points[index][axis];
        total += points[index][axis] * points[index][axis];
      }
      if (count > 0) total -= sum * sum / count;
    }
  }
  return total;
}

// Point i lies in blob i modulo `count`. The blobs are equally far apart.
Points blobs(std::size_t size, std::size_t count, double apart) {
  Random random(size, count);
  Points points{count};
  for (std::size_t entry = 0; entry < size * count; ++entry) {
    points.values.push_back(random.normal() + (entry / count % count == entry % count ? apart : 0));
  }
  return points;
}

TEST(KMeans, FindsTheBestPartitionOfAFewPoints) {
  for (std::size_t size = 4; size <= 9; ++size) {
    const Points points = blobs(size, 2, 0);
    double best = HUGE_VAL;
    for (int code = 0; code < std::pow(3, size); ++code) {
      std::vector<std::uint32_t> cluster_of;
      for (int rest = code; cluster_of.size() < size; rest /= 3) cluster_of.push_back(rest % 3);
      best = std::min(best, scatter(points, cluster_of));
    }
    const Clusters found = k_means(points, 3, one_thread);
    EXPECT_NEAR(scatter(points, found.of_point), best, 1e-9);
    EXPECT_NEAR(found.explained, 1 - (best / scatter(points, std::vector<std::uint32_t>(size))),
                1e-9);
  }
}

TEST(KMeans, ChoosesThePlantedNumber) {
  for (const std::size_t count : {2, 3, 5, 8}) {
    const Clusters found = k_means(blobs(400, count, 20), std::nullopt, one_thread);
    for (std::size_t index = 0; index < 400; ++index)
      ASSERT_EQ(found.of_point[index], index % count);
  }
}

TEST(KMeans, KeepsOneFarPointThatASampleWouldMiss) {
  Points points = blobs(50'000, 2, 20);
  points.values.back() = 1e4;
  const Clusters found = k_means(points, 3, one_thread);
  EXPECT_EQ(std::ranges::count(found.of_point, found.of_point.back()), 1);
  EXPECT_EQ(std::ranges::count(found.of_point, 0), 25'000);
  EXPECT_EQ(k_means(points, 3, {.threads = 3}).of_point, found.of_point);
}

void check_roles(const Prepared& prepared, const Roles& found) {
  std::vector<Node> seen;
  for (const Role& role : found.roles) {
    EXPECT_FALSE(role.description.empty());
    std::vector<Pair> pairs;
    for (const Node node : role.members) {
      seen.push_back(node);
      pairs.push_back({role.members[0], node});
      EXPECT_EQ(found.number_of[node], role.number);
    }
    const Buffer<double> values = values_of(prepared, pairs);
    for (std::size_t index = 1; index < pairs.size(); ++index) {
      const double divergence = found.divergence_of[role.members[index]];
      EXPECT_TRUE(std::isnan(values[index]) ? std::isnan(divergence)
                                            : divergence == -values[index]);
      EXPECT_FALSE(divergence < found.divergence_of[role.members[index - 1]]);
    }
  }
  std::ranges::sort(seen);
  EXPECT_EQ(seen, all_nodes(prepared.graph().nodes()));
}

TEST(Roles, GiveEveryNodeOneRoleAndItsDivergenceFromTheExemplar) {
  for (const auto& [name, graph] : awkward_graphs()) {
    for (const char* measure : {"profile", "redd", "resg", "lre", "relrw"}) {
      SCOPED_TRACE(name + " " + measure);
      const Prepared prepared(graph, parse_measure(measure), one_thread);
      const Roles found = find_roles(prepared, std::nullopt, one_thread);
      check_roles(prepared, found);
      check_roles(prepared, find_roles(prepared, 1, one_thread));
    }
  }
}

TEST(Roles, AreTheSameAtAnyThreadCount) {
  const Graph graph = random_graph(1, 5000, 15'000, true, Weights::log_normal);
  const Prepared prepared(graph, parse_measure("resg"), one_thread);
  const Roles found = find_roles(prepared, 3, one_thread);
  const Roles again = find_roles(prepared, 3, {.threads = 3});
  EXPECT_EQ(again.number_of, found.number_of);
  EXPECT_EQ(bits_of(again.divergence_of), bits_of(found.divergence_of));
}

}  // namespace
}  // namespace nodekin::test
