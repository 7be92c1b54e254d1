#include "kernels/walk/walker.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/walk/spread.hpp"

namespace nodekin {
namespace {

// Where the high half of a lane's value for a node lies in a block.
std::size_t place_of(Node node, std::size_t lane) { return (node * (2 * wide_lanes)) + lane; }

DoubleDouble read(const Buffer<double>& block, Node node, std::size_t lane) {
  return {block[place_of(node, lane)], block[place_of(node, lane) + wide_lanes]};
}

void add(Buffer<double>& block, Node node, std::size_t lane, DoubleDouble value) {
  value += read(block, node, lane);
  block[place_of(node, lane)] = value.high;
  block[place_of(node, lane) + wide_lanes] = value.low;
}

DoubleDouble join(const Front& front, const Arcs& arcs, WalkTally& other_end) {
  DoubleDouble sum;
  for (std::size_t place = 0; place < front.size(); ++place) {
    prefetch_rows(front, place, arcs);
    const auto& [node, value] = front[place];
    if (const DoubleDouble across = other_end.dot(arcs, node); across.high != 0)
      sum += value * across;
  }
  return sum;
}

}  // namespace

Walker::Walker(const WalkSum& sum, const Context& context)
    : sum_(sum),
      context_(context),
      ahead_(sum.arcs.nodes()),
      behind_(sum.arcs.nodes()),
      values_(sum.arcs.nodes()),
      targets_(sum.arcs.nodes()) {}

void Walker::start(Node source, Front& front) const {
  front.assign(1, {source, sum_.coefficients.back()});
}

void Walker::pass_through(WalkTally& tally, Front& front) const {
  front.resize(tally.size());
  Reached* next = front.data();
  tally.drain([&](Node node, DoubleDouble value) {
    *next++ = {node, sum_.factors.empty() ? value : value * sum_.factors[node]};
  });
}

void Walker::advance(Node source, std::size_t taken, Front& front) {
  check_stop(context_);
  ahead_.add_step(front, sum_.arcs.out);
  pass_through(ahead_, front);
  const DoubleDouble coefficient = sum_.coefficient(sum_.steps() - taken - 1);
  if (coefficient.high == 0) return;
  const auto home = std::ranges::find(front, source, &Reached::node);
  if (home == front.end()) {
    front.push_back({source, coefficient});
  } else {
    home->value += coefficient;
  }
}

bool Walker::exceeds(std::span<const Front> fronts, Offset passes) const {
  const Offset pass = sum_.arcs.out.size() + (Offset{4} * sum_.arcs.nodes());
  Offset arcs = 0;
  for (const Front& front : fronts) {
    arcs += volume(front, sum_.arcs.out);
    if (arcs > pass * passes) return true;
  }
  return false;
}

bool Walker::dense(std::span<const Front> fronts) const {
  return exceeds(fronts, (fronts.size() + wide_lanes - 1) / wide_lanes);
}

std::size_t Walker::advance_while_sparse(std::span<const Node> sources, std::span<Front> fronts) {
  for (std::size_t lane = 0; lane < sources.size(); ++lane) start(sources[lane], fronts[lane]);
  std::size_t taken = 0;
  for (; taken + 1 < sum_.steps() && !dense(fronts); ++taken) {
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      advance(sources[lane], taken, fronts[lane]);
    }
  }
  return taken;
}

void Walker::finish(std::span<const Node> sources, std::span<const Front> fronts, std::size_t taken,
                    const RowSink& sink) {
  for (std::size_t first = 0; first < sources.size(); first += wide_lanes) {
    const std::size_t count = std::min(wide_lanes, sources.size() - first);
    if (taken + 1 < sum_.steps() || dense(fronts.subspan(first, count))) {
      finish_block(sources.subspan(first, count), fronts.subspan(first, count), taken, sink);
    } else {
      for (std::size_t lane = first; lane < first + count; ++lane) {
        finish_sparse(sources[lane], fronts[lane], sink);
      }
    }
  }
}

void Walker::finish_sparse(Node source, const Front& front, const RowSink& sink) {
  check_stop(context_);
  ahead_.add_step(front, sum_.arcs.out);
  std::size_t count = 0;
  ahead_.drain([&](Node node, DoubleDouble value) {
    targets_[count] = node;
    values_[count++] = value.rounded();
  });
  sink(source, {false, {values_.data(), count}, {targets_.data(), count}});
}

void Walker::finish_block(std::span<const Node> sources, std::span<const Front> fronts,
                          std::size_t taken, const RowSink& sink) {
  const Node nodes = sum_.arcs.nodes();
  block_.assign(place_of(nodes, 0), 0);
  next_block_.resize(block_.size());
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    for (const auto& [node, value] : fronts[lane]) add(block_, node, lane, value);
  }
  for (std::size_t left = sum_.steps() - taken - 1; left > 0; --left) {
    spread_wide(sum_.arcs.in, sum_.factors, block_.data(), next_block_.data(), context_);
    block_.swap(next_block_);
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      add(block_, sources[lane], lane, sum_.coefficient(left));
    }
  }
  spread_wide(sum_.arcs.in, {}, block_.data(), next_block_.data(), context_);
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    for (Node node = 0; node < nodes; ++node)
      values_[node] = read(next_block_, node, lane).rounded();
    sink(sources[lane], {true, values_, {}});
  }
}

void Walker::hold(const Front& front) {
  held_ = &front;
  ahead_.set(front);
}

void Walker::release() {
  ahead_.clear();
  behind_.clear();
  pulled_ = 0;
  ahead_volume_.reset();
}

// Reads the arcs into the target. A small front often leads to hubs, so once that reading has cost
// as much as the whole step would, the step is taken, into `behind_`.
DoubleDouble Walker::last_step(Node target) {
  constexpr Offset reads_per_addition = 4;
  const auto& [out, in] = sum_.arcs;
  pulled_ += in.rows->degree(target);
  if (behind_.size() == 0 && pulled_ > reads_per_addition * held_->size()) {
    if (!ahead_volume_) ahead_volume_ = volume(*held_, out);
    if (pulled_ > reads_per_addition * *ahead_volume_) behind_.add_step(*held_, out);
  }
  return behind_.size() == 0 ? ahead_.dot(in, target) : behind_[target];
}

double Walker::meet(Pair pair, std::size_t taken) {
  check_stop(context_);
  const auto& [out, in] = sum_.arcs;
  if (taken + 1 == sum_.steps()) return last_step(pair.target).rounded();
  DoubleDouble score;
  returning_.assign(1, {pair.target, {1}});
  for (std::size_t length = 1; length + taken < sum_.steps(); ++length) {
    behind_.add_step(returning_, in);
    // The held front has not yet been given the coefficients of walks this short.
    score += behind_[pair.source] * sum_.coefficient(length);
    pass_through(behind_, returning_);
  }
  const Offset back = volume(returning_, in);
  if (back <= held_->size() || back <= volume(*held_, out)) {
    score += join(returning_, in, ahead_);
  } else {
    behind_.set(returning_);
    score += join(*held_, out, behind_);
    behind_.clear();
  }
  return score.rounded();
}

}  // namespace nodekin
