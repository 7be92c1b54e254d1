#include "kernels/walk/walker.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/strategies.hpp"
#include "kernels/walk/spmm.hpp"

namespace nodekin::walk {
namespace {

// The position in a block of the high part of a node's value in one lane.
std::size_t position_of(Node node, std::size_t lane) {
  return (node * (2 * double_double_lanes)) + lane;
}

DoubleDouble read_lane(const Buffer<double>& block, Node node, std::size_t lane) {
  return {block[position_of(node, lane)], block[position_of(node, lane) + double_double_lanes]};
}

void add_to_lane(Buffer<double>& block, Node node, std::size_t lane, DoubleDouble value) {
  value += read_lane(block, node, lane);
  block[position_of(node, lane)] = value.high;
  block[position_of(node, lane) + double_double_lanes] = value.low;
}

DoubleDouble join(const Frontier& frontier, const Arcs& arcs, SparseAccumulator& other_end) {
  DoubleDouble sum;
  for (std::size_t position = 0; position < frontier.size(); ++position) {
    prefetch_rows(frontier, position, arcs);
    const auto& [node, value] = frontier[position];
    if (const DoubleDouble across = other_end.dot(arcs, node); across.high != 0)
      sum += value * across;
  }
  return sum;
}

}  // namespace

Walker::Walker(const WalkSum& sum, const Context& context)
    : sum_(sum),
      context_(context),
      forward_(sum.arcs.nodes()),
      backward_(sum.arcs.nodes()),
      values_(sum.targets()),
      targets_(sum.targets()) {}

void Walker::start(Node source, Frontier& frontier) const {
  frontier.assign(1, {sum_.origin(source), sum_.starting(source, sum_.steps())});
}

void Walker::pass_through(SparseAccumulator& accumulator, Frontier& frontier) const {
  frontier.resize(accumulator.size());
  FrontierEntry* next = frontier.data();
  accumulator.drain(
      [&](Node node, DoubleDouble value) { *next++ = {node, sum_.passing_through(node, value)}; });
}

void Walker::advance(Node source, std::size_t taken, Frontier& frontier) {
  check_stop(context_);
  forward_.add_step(frontier, sum_.arcs.out);
  pass_through(forward_, frontier);
  const DoubleDouble coefficient = sum_.starting(source, sum_.steps() - taken - 1);
  if (coefficient.high == 0) return;
  const auto home = std::ranges::find(frontier, sum_.origin(source), &FrontierEntry::node);
  if (home == frontier.end()) {
    frontier.push_back({sum_.origin(source), coefficient});
  } else {
    home->value += coefficient;
  }
}

bool Walker::exceeds(std::span<const Frontier> frontiers, Offset passes) const {
  Offset arcs = 0;
  for (const Frontier& frontier : frontiers) {
    arcs += volume(frontier, sum_.arcs.out);
    if (arcs > sum_.arcs.out.pass() * passes) return true;
  }
  return false;
}

bool Walker::dense(std::span<const Frontier> frontiers) const {
  return allows(context_, Strategy::block_steps) &&
         exceeds(frontiers, (frontiers.size() + double_double_lanes - 1) / double_double_lanes);
}

std::size_t Walker::advance_while_sparse(std::span<const Node> sources,
                                         std::span<Frontier> frontiers) {
  for (std::size_t lane = 0; lane < sources.size(); ++lane) start(sources[lane], frontiers[lane]);
  std::size_t taken = 0;
  for (; taken + 1 < sum_.steps() && !dense(frontiers); ++taken) {
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      advance(sources[lane], taken, frontiers[lane]);
    }
  }
  return taken;
}

void Walker::finish(std::span<const Node> sources, std::span<const Frontier> frontiers,
                    std::size_t taken, const RowSink& sink) {
  for (std::size_t first = 0; first < sources.size(); first += double_double_lanes) {
    const std::size_t count = std::min(double_double_lanes, sources.size() - first);
    if (taken + 1 < sum_.steps() || dense(frontiers.subspan(first, count))) {
      finish_block(sources.subspan(first, count), frontiers.subspan(first, count), taken, sink);
    } else {
      for (std::size_t lane = first; lane < first + count; ++lane) {
        finish_sparse(sources[lane], frontiers[lane], sink);
      }
    }
  }
}

void Walker::finish_sparse(Node source, const Frontier& frontier, const RowSink& sink) {
  check_stop(context_);
  std::size_t count = 0;
  take_last_step(frontier, [&](Node node, DoubleDouble value) {
    targets_[count] = node;
    values_[count++] = value.rounded();
  });
  sink(source, {false, {values_.data(), count}, {targets_.data(), count}});
}

void Walker::finish_block(std::span<const Node> sources, std::span<const Frontier> frontiers,
                          std::size_t taken, const RowSink& sink) {
  count_work(context_, Strategy::block_steps, sources.size());
  block_.assign(position_of(sum_.arcs.nodes(), 0), 0);
  next_block_.resize(block_.size());
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    for (const auto& [node, value] : frontiers[lane]) add_to_lane(block_, node, lane, value);
  }
  for (std::size_t left = sum_.steps() - taken - 1; left > 0; --left) {
    spmm_double_double(sum_.arcs.in, sum_.factors, block_.data(), next_block_.data(), context_);
    block_.swap(next_block_);
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      add_to_lane(block_, sum_.origin(sources[lane]), lane, sum_.starting(sources[lane], left));
    }
  }
  spmm_double_double(sum_.arcs.in, {}, block_.data(), next_block_.data(), context_);
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    for (Node node = 0; node < values_.size(); ++node)
      values_[node] = sum_.ending_at(node, read_lane(next_block_, node, lane)).rounded();
    sink(sources[lane], {true, values_, {}});
  }
}

void Walker::hold(const Frontier& frontier) {
  held_ = &frontier;
  forward_.set(frontier);
}

void Walker::release() { forward_.clear(); }

double Walker::score_pair(Pair pair, std::size_t taken) {
  check_stop(context_);
  return sum_.ending_at(pair.target, unscaled_score(pair, taken)).rounded();
}

DoubleDouble Walker::unscaled_score(Pair pair, std::size_t taken) {
  const auto& [out, in] = sum_.arcs;
  if (taken + 1 == sum_.steps()) return forward_.dot(in, pair.target);
  DoubleDouble score;
  backward_frontier_.assign(1, {pair.target, {1}});
  for (std::size_t length = 1; length + taken < sum_.steps(); ++length) {
    backward_.add_step(backward_frontier_, in);
    // The held frontier does not yet include the coefficients of walks this short.
    score += backward_[sum_.origin(pair.source)] * sum_.starting(pair.source, length);
    pass_through(backward_, backward_frontier_);
  }
  const Offset back = volume(backward_frontier_, in);
  if (back <= held_->size() || back <= volume(*held_, out)) {
    score += join(backward_frontier_, in, forward_);
  } else {
    backward_.set(backward_frontier_);
    score += join(*held_, out, backward_);
    backward_.clear();
  }
  return score;
}

}  // namespace nodekin::walk
