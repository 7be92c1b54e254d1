#include "kernels/walk/local_push.hpp"

#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "kernels/sparse_rows.hpp"

namespace nodekin::walk {
namespace {

class Pusher {
 public:
  Pusher(const Adjacency& rows, const LocalPush& push) : rows_(rows), push_(push) {}

  // All the nodes that are due push together, so the result does not depend on their numbering.
  void run(Node source, std::vector<SparseEntry>& entries) {
    if (rows_.degree(source) == 0) return;
    if (states_.empty()) {
      states_.reserve(rows_.nodes());
      for (Node node = 0; node < rows_.nodes(); ++node) {
        states_.push_back({.degree = static_cast<float>(rows_.degree(node))});
      }
    }
    receive(source, 1);
    while (!due_.empty()) {
      entries.clear();
      for (const Node node : due_) {
        entries.push_back({std::exchange(states_[node].waiting, 0), node});
        __builtin_prefetch(rows_.neighbours(node).data());
      }
      due_.clear();
      for (const auto [waiting, node] : entries) {
        const float each = (1 - push_.restart) * waiting / states_[node].degree;
        for (const Node neighbour : rows_.neighbours(node)) __builtin_prefetch(&states_[neighbour]);
        for (const Node neighbour : rows_.neighbours(node)) receive(neighbour, each);
      }
    }
    entries.clear();
    for (const Node node : touched_) {
      State& state = states_[node];
      entries.push_back({push_.restart * state.received / std::sqrt(state.degree), node});
      state = {.degree = state.degree};
    }
    touched_.clear();
  }

 private:
  struct State {
    float degree = 0;
    float received = 0;
    float waiting = 0;
  };

  void receive(Node node, float probability) {
    State& state = states_[node];
    if (state.received == 0) touched_.push_back(node);
    const float limit = push_.tolerance * state.degree;
    if (state.waiting <= limit && state.waiting + probability > limit) due_.push_back(node);
    state.received += probability;
    state.waiting += probability;
  }

  const Adjacency& rows_;
  LocalPush push_;
  Buffer<State> states_;
  std::vector<Node> touched_;
  std::vector<Node> due_;
};

}  // namespace

Adjacency local_pagerank(const Adjacency& rows, const LocalPush& push, const Context& context) {
  std::vector<Pusher> pushers(thread_count(context), Pusher(rows, push));
  return truncated_rows(
      rows.nodes(), push.most_entries,
      [&](Node source, unsigned worker, std::vector<SparseEntry>& entries) {
        pushers[worker].run(source, entries);
      },
      context);
}

}  // namespace nodekin::walk
