// The baseline `degree`: the smaller degree over the larger.
//
// A graph has few distinct degrees, so the ratio is worked out once for each. A search goes
// outwards from the source's degree, and takes only the first few nodes of each.
#include <algorithm>
#include <utility>
#include <vector>

#include "measures/definition.hpp"
#include "nodekin/evaluate.hpp"

namespace nodekin {
namespace {

struct DegreeClasses {
  explicit DegreeClasses(const Adjacency& rows) : of(rows.nodes()) {
    std::vector<std::vector<Node>> by_degree;
    for (Node node = 0; node < rows.nodes(); ++node) {
      by_degree.resize(std::max<std::size_t>(by_degree.size(), rows.degree(node) + 1));
      by_degree[rows.degree(node)].push_back(node);
    }
    for (std::size_t degree = 0; degree < by_degree.size(); ++degree) {
      if (by_degree[degree].empty()) continue;
      for (const Node node : by_degree[degree]) of[node] = static_cast<Node>(degrees.size());
      degrees.push_back(static_cast<double>(degree));
      members.push_back(std::move(by_degree[degree]));
    }
  }

  std::vector<double> degrees;  // Ascending.
  std::vector<std::vector<Node>> members;
  Buffer<Node> of;
};

double ratio(double degree, double other) {
  return std::min(degree, other) / std::max(degree, other);
}

class DegreeWorker final : public Worker {
 public:
  DegreeWorker(const Adjacency& sources, const DegreeClasses& targets)
      : sources_(sources), targets_(targets), ratios_(targets.degrees.size()) {}

  void rows(std::span<const Node> sources, const RowSink& sink) override {
    Buffer<double> values(targets_.of.size());
    for (const Node source : sources) {
      compare(source);
      std::ranges::transform(targets_.of, values.begin(), [&](Node one) { return ratios_[one]; });
      sink(source, {true, values, {}});
    }
  }

  void search(std::span<const Node> sources, Collector& collector) override {
    const auto offer = [&](std::size_t one) {
      for (const Node target : targets_.members[one]) {
        if (!collector.offer(target, ratios_[one])) return;
      }
    };
    for (const Node source : sources) {
      compare(source);
      collector.begin(source);
      const auto middle = static_cast<std::size_t>(
          std::ranges::lower_bound(targets_.degrees, sources_.degree(source)) -
          targets_.degrees.begin());
      for (std::size_t one = middle; one < ratios_.size(); ++one) offer(one);
      for (std::size_t one = middle; one-- > 0;) offer(one);
      collector.end();
    }
  }

 private:
  void compare(Node source) {
    const double degree = sources_.degree(source);
    std::ranges::transform(targets_.degrees, ratios_.begin(),
                           [degree](double other) { return ratio(degree, other); });
  }

  const Adjacency& sources_;
  const DegreeClasses& targets_;
  std::vector<double> ratios_;
};

class DegreeScorer final : public Scorer {
 public:
  DegreeScorer(const Adjacency& sources, const Adjacency& targets)
      : sources_(sources), targets_(targets) {}

  [[nodiscard]] std::unique_ptr<Worker> worker(const Context& /*context*/) const override {
    return std::make_unique<DegreeWorker>(sources_, targets_);
  }
  [[nodiscard]] std::unique_ptr<Scorer> against(const Scorer& other) const override {
    return std::make_unique<DegreeScorer>(sources_,
                                          dynamic_cast<const DegreeScorer&>(other).sources_);
  }

 private:
  const Adjacency& sources_;
  DegreeClasses targets_;
};

}  // namespace

Measure degree_baseline() {
  static const Definition definition{
      {.name = "degree", .comparable = true},
      [](const Graph& graph, const Settings&, const Context&) {
        return Estimate{.source_seconds = 1e-9 * graph.nodes()};
      },
      [](const Graph& graph, const Settings&, const Context& context) {
        return std::make_unique<DegreeScorer>(graph.undirected(context), graph.undirected(context));
      }};
  return {&definition, {}, definition.info.name};
}

}  // namespace nodekin
