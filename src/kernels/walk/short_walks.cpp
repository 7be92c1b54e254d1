#include "kernels/walk/short_walks.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace nodekin::walk {
namespace {

// Channels are summed this many at a time, in registers.
constexpr std::size_t pack = 4;

float rounded_to_18_bits(double sum) {
  constexpr std::uint64_t unit = std::uint64_t{1} << 35U;
  return static_cast<float>(
      std::bit_cast<double>((std::bit_cast<std::uint64_t>(sum) + (unit / 2)) & ~(unit - 1)));
}

}  // namespace

StepTable::StepTable(const Adjacency& rows, std::span<const Weighting> weightings,
                     std::vector<Channel> channels, Node cap, std::span<const std::uint64_t> keys,
                     const Context& context)
    : rows_(rows),
      width_(weightings.size()),
      cap_(cap),
      channels_(std::move(channels)),
      values_(rows.targets.size() * width_) {
  channels_.resize((channels_.size() + pack - 1) / pack * pack);
  parallel_for(context, rows.nodes(), 1024, [&](Chunk chunk) {
    for (std::size_t kind = 0; kind < width_; ++kind) {
      for (auto node = static_cast<Node>(chunk.begin); node < chunk.end; ++node) {
        for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
          values_[(entry * width_) + kind] = weightings[kind](node, entry);
        }
      }
    }
  });
  bool has_hub = false;
  for (Node node = 0; node < rows.nodes(); ++node) has_hub |= rows.degree(node) > cap;
  if (!has_hub) return;

  const auto append = [&](Subset& subset, Node target, Offset entry, float factor) {
    subset.rows.targets.push_back(target);
    for (std::size_t kind = 0; kind < width_; ++kind) {
      subset.values.push_back(factor * values_[(entry * width_) + kind]);
    }
  };
  // Rows are sorted, so the entries of a hub's row are met in order.
  Buffer<Offset> mirrors = rows.offsets;
  parallel_each(serial(context), rows.nodes(), 4096, [&](Node node) {
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      const Node other = rows.targets[entry];
      const Node larger = std::max({rows.degree(node), rows.degree(other), cap});
      if (Random(keys[node] + keys[other]).below(larger) < cap) {
        append(sample_, other, entry, static_cast<float>(larger) / static_cast<float>(cap));
      }
      if (rows.degree(other) > cap) append(into_hubs_, other, mirrors[other]++, 1);
    }
    sample_.rows.offsets.push_back(sample_.rows.targets.size());
    into_hubs_.rows.offsets.push_back(into_hubs_.rows.targets.size());
  });
}

ShortWalks::ShortWalks(const StepTable& table)
    : table_(table),
      channels_(table.channels_.size()),
      bitmap_((table.rows_.nodes() / 64) + 1, 0),
      positions_(table.rows_.nodes(), 0),
      reached_(Offset{table.rows_.nodes()} + 1),
      hub_slots_(table.into_hubs_.rows.nodes(), 0) {}

// Gives each node a position if it has none, and lists the positions in `entered_`. Whether a node
// is new is unpredictable, so no branch depends on it.
void ShortWalks::enter(std::span<const Node> nodes) {
  if (entered_.size() < nodes.size()) entered_.resize(nodes.size());
  for (const Node node : nodes) __builtin_prefetch(&positions_[node]);
  auto size = static_cast<Node>(size_);
  Node* entered = entered_.data();
  for (const Node node : nodes) {
    const auto known = static_cast<Node>(is_reached(node));
    const Node position = size + (known * (positions_[node] - size));
    reached_[size] = node;
    size += 1 - known;
    bitmap_[node / 64] |= std::uint64_t{1} << (node % 64);
    *entered++ = positions_[node] = position;
  }
  size_ = size;
  if (partial_sums_.size() < size_ * channels_) partial_sums_.resize(2 * size_ * channels_);
}

void ShortWalks::start_from(Node source) {
  for (const Node node : reached()) bitmap_[node / 64] = 0;
  std::fill_n(partial_sums_.begin(), size_ * channels_, 0);
  size_ = 0;
  source_ = source;
  const Adjacency& rows = table_.rows_;
  const std::size_t width = table_.width_;
  const bool sampled = table_.sample_.rows.nodes() != 0;
  const Adjacency& middles = sampled ? table_.sample_.rows : rows;
  const float* const middle_values = (sampled ? table_.sample_.values : table_.values_).data();
  enter(rows.neighbours(source));
  for (const Node neighbour : rows.neighbours(source)) {
    __builtin_prefetch(middles.targets.data() + middles.offsets[neighbour]);
    __builtin_prefetch(middle_values + (middles.offsets[neighbour] * width));
  }
  for (Offset entry = rows.offsets[source]; entry < rows.offsets[source + 1]; ++entry) {
    const Node neighbour = rows.targets[entry];
    enter(middles.neighbours(neighbour));
    for (std::size_t start = 0; start < channels_; start += pack) {
      std::array<double, pack> first{};
      std::array<std::size_t, pack> middle{};
      for (std::size_t lane = 0; lane < pack; ++lane) {
        first[lane] = table_.values_[(entry * width) + table_.channels_[start + lane].first];
        middle[lane] = table_.channels_[start + lane].middle;
      }
      const float* values = middle_values + (middles.offsets[neighbour] * width);
      for (const Node position : std::span(entered_).first(middles.degree(neighbour))) {
        double* const sums = &partial_sums_[(position * channels_) + start];
        for (std::size_t lane = 0; lane < pack; ++lane) {
          sums[lane] += first[lane] * values[middle[lane]];
        }
        values += width;
      }
    }
  }
}

// Few of a target's neighbours were reached, so they are first selected without a branch.
std::span<const ShortWalks::LastStep> ShortWalks::pull(Node target) {
  const std::span<const Node> row = table_.rows_.neighbours(target);
  if (entered_.size() < row.size()) entered_.resize(row.size());
  if (last_steps_.size() < row.size()) last_steps_.resize(row.size());
  Node* const found = entered_.data();
  std::size_t count = 0;
  for (std::size_t index = 0; index < row.size(); ++index) {
    found[count] = static_cast<Node>(index);
    count += static_cast<std::size_t>(is_reached(row[index]));
  }
  const float* const values =
      table_.values_.data() + (table_.rows_.offsets[target] * table_.width_);
  for (std::size_t step = 0; step < count; ++step) {
    last_steps_[step] = {positions_[row[found[step]]], values + (found[step] * table_.width_)};
    __builtin_prefetch(last_steps_[step].values);
  }
  return {last_steps_.data(), count};
}

void ShortWalks::push_into_hubs(std::span<const Node> targets) {
  const auto is_hub = [&](Node node) { return table_.rows_.degree(node) > table_.cap_; };
  if (hub_slots_.empty() || std::ranges::none_of(targets, is_hub)) return;
  if (pushed_.size() < targets.size()) pushed_.resize(targets.size());
  for (Node index = 0; index < targets.size(); ++index) {
    pushed_[index].clear();
    if (is_hub(targets[index])) hub_slots_[targets[index]] = index + 1;
  }
  const auto& [rows, values] = table_.into_hubs_;
  for (const Node node : reached()) __builtin_prefetch(rows.targets.data() + rows.offsets[node]);
  for (Node position = 0; position < size_; ++position) {
    const Node node = reached_[position];
    for (Offset entry = rows.offsets[node]; entry < rows.offsets[node + 1]; ++entry) {
      if (const Node slot = hub_slots_[rows.targets[entry]]; slot != 0) {
        pushed_[slot - 1].push_back({position, &values[entry * table_.width_]});
      }
    }
  }
  for (const Node target : targets) hub_slots_[target] = 0;
}

void ShortWalks::add_up(std::span<const LastStep> steps, std::size_t index) {
  const Node degree = table_.rows_.degree(source_);
  const std::size_t width = table_.width_;
  const float* const own_values = table_.values_.data() + (table_.rows_.offsets[source_] * width);
  for (std::size_t start = 0; start < channels_; start += pack) {
    const Channel* const channels = &table_.channels_[start];
    std::array<double, pack> two{};
    std::array<double, pack> three{};
    for (const auto& [position, values] : steps) {
      const double* const partial = &partial_sums_[(position * channels_) + start];
      for (std::size_t lane = 0; lane < pack; ++lane) {
        three[lane] += partial[lane] * values[channels[lane].last];
      }
      if (position >= degree) continue;
      for (std::size_t lane = 0; lane < pack; ++lane) {
        two[lane] += static_cast<double>(own_values[(position * width) + channels[lane].first]) *
                     values[channels[lane].last];
      }
    }
    for (std::size_t lane = 0; lane < pack; ++lane) {
      float* const sums = &sums_[((start + lane) * 3 * targets_) + index];
      sums[targets_] = rounded_to_18_bits(two[lane]);
      sums[2 * targets_] = rounded_to_18_bits(three[lane]);
    }
  }
}

void ShortWalks::finish_at(std::span<const Node> targets) {
  const Adjacency& rows = table_.rows_;
  targets_ = targets.size();
  sums_.assign(channels_ * 3 * targets_, 0);
  for (const Node target : targets) __builtin_prefetch(rows.targets.data() + rows.offsets[target]);
  push_into_hubs(targets);
  for (std::size_t index = 0; index < targets_; ++index) {
    const Node target = targets[index];
    const std::span<const LastStep> steps =
        rows.degree(target) > table_.cap_ ? pushed_[index] : pull(target);
    if (!steps.empty()) add_up(steps, index);
    if (!is_reached(target) || positions_[target] >= rows.degree(source_)) continue;
    const Offset entry = rows.offsets[source_] + positions_[target];
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      sums_[(channel * 3 * targets_) + index] =
          table_.values_[(entry * table_.width_) + table_.channels_[channel].first];
    }
  }
}

}  // namespace nodekin::walk
