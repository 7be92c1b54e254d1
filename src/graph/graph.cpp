#include "nodekin/graph.hpp"

#include <utility>

#include "core/lazy.hpp"
#include "graph/adjacency.hpp"

namespace nodekin {

struct Graph::Data {
  Adjacency out;
  bool directed = false;
  std::shared_ptr<const NodeSet> nodes;
  std::shared_ptr<const BuildReport> report;
  Lazy<Adjacency> in;
  Lazy<Adjacency> undirected;
};

Graph::Graph(Adjacency out, bool directed, std::shared_ptr<const NodeSet> nodes,
             std::shared_ptr<const BuildReport> report)
    : data_(std::make_shared<Data>()) {
  data_->out = std::move(out);
  data_->directed = directed;
  data_->nodes = std::move(nodes);
  data_->report = std::move(report);
}

Graph Graph::with_edges(Adjacency out, std::shared_ptr<const BuildReport> report) const {
  if (!report) report = data_->report;
  return {std::move(out), data_->directed, data_->nodes, std::move(report)};
}

bool Graph::directed() const { return data_->directed; }
const NodeSet& Graph::node_set() const { return *data_->nodes; }
const BuildReport& Graph::build_report() const { return *data_->report; }
const Adjacency& Graph::out() const { return data_->out; }

const Adjacency& Graph::in(const Context& context) const {
  if (!directed()) return out();
  return data_->in.get([&] { return transpose(out(), context); });
}

const Adjacency& Graph::undirected(const Context& context) const {
  if (!directed()) return out();
  return data_->undirected.get([&] { return unite(out(), in(context), context); });
}

}  // namespace nodekin
