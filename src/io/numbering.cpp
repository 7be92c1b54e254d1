#include "io/numbering.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/placing.hpp"
#include "io/limits.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t ends_per_chunk = std::size_t{1} << 18U;
constexpr std::size_t names_per_chunk = std::size_t{1} << 16U;

struct Integer {
  bool negative;
  std::string_view digits;  // Without leading zeros.
};

Integer split_integer(std::string_view name) {
  const std::size_t first = std::min(name.find_first_not_of("+-0"), name.size());
  return {name.starts_with('-') && first < name.size(), name.substr(first)};
}

bool is_integer(std::string_view name) {
  if (name.starts_with('-') || name.starts_with('+')) name.remove_prefix(1);
  return !name.empty() && std::ranges::all_of(name, is_digit);
}

// Integers of any length. Those of one value, such as 007 and 7, go by their bytes.
bool integer_before(std::string_view first, std::string_view second) {
  const Integer left = split_integer(first);
  const Integer right = split_integer(second);
  if (left.negative != right.negative) return left.negative;
  if (left.digits == right.digits) return first < second;
  const bool smaller =
      std::pair(left.digits.size(), left.digits) < std::pair(right.digits.size(), right.digits);
  return smaller != left.negative;
}

// Keys order most names without a look at their text. Equal keys decide nothing.
std::uint64_t integer_key(std::string_view name) {
  const auto [negative, digits] = split_integer(name);
  if (negative) return 0;
  return digits.empty() ? 0 : to_count(digits).value_or(std::numeric_limits<std::uint64_t>::max());
}

std::uint64_t text_key(std::string_view name) {
  std::uint64_t key = 0;
  for (std::size_t place = 0; place < sizeof key; ++place) {
    key = (key << 8U) | (place < name.size() ? static_cast<unsigned char>(name[place]) : 0U);
  }
  return key;
}

template <class Visit>
void for_each_end(Records& records, const Context& context, const Visit& visit) {
  for (Buffer<Node>* ends : {&records.sources, &records.targets}) {
    parallel_for(context, ends->size(), ends_per_chunk, [&](Chunk chunk) {
      std::for_each(ends->data() + chunk.begin, ends->data() + chunk.end, visit);
    });
  }
}

// The parts one after another. `starts` gets the place of each part's first name.
Names concatenate(std::vector<Names> parts, std::vector<Node>& starts, const Context& context) {
  starts.assign(1, 0);
  if (parts.size() == 1) return std::move(parts[0]);
  std::vector<std::uint64_t> first_bytes{0};
  for (const Names& part : parts) {
    starts.push_back(static_cast<Node>(starts.back() + part.size()));
    first_bytes.push_back(first_bytes.back() + part.bytes.size());
  }
  Names all;
  all.bytes.resize(first_bytes.back());
  all.offsets.resize(std::size_t{starts.back()} + 1);
  parallel_each(context, parts.size(), 1, [&](std::size_t index) {
    const Names part = std::move(parts[index]);
    std::ranges::copy(part.bytes, all.bytes.data() + first_bytes[index]);
    std::ranges::transform(std::span(part.offsets).subspan(1),
                           all.offsets.data() + starts[index] + 1,
                           [&](std::uint64_t end) { return first_bytes[index] + end; });
  });
  return all;
}

struct Keyed {
  std::uint64_t key;
  Node node;
};

// A counting pass for each byte in which the keys differ, from the lowest up.
void sort_by_key(Buffer<Keyed>& order, const Context& context) {
  std::uint64_t differing = 0;
  for (const Keyed& item : order) differing |= item.key ^ order[0].key;
  Buffer<Keyed> sorted(order.size());
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (static_cast<std::uint8_t>(differing >> shift) == 0) continue;
    const auto digit = [&](std::size_t index) {
      return static_cast<std::uint8_t>(order[index].key >> shift);
    };
    std::array<Node, 256> next{};
    for (std::size_t index = 0; index < order.size(); ++index) ++next.at(digit(index));
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Node{0});
    parallel_for(serial(context), order.size(), ends_per_chunk, [&](Chunk chunk) {
      scatter(chunk.begin, chunk.end, next.data(), digit,
              [&](std::size_t index, Node place) { sorted[place] = order[index]; });
    });
    order.swap(sorted);
  }
}

// Puts distinct names in node order, and returns the new place of each.
Buffer<Node> sort_names(Names& names, const Context& context) {
  const auto count = static_cast<Node>(names.size());
  bool integers = true;
  std::string_view prefix = count == 0 ? "" : names[0];
  parallel_each(serial(context), count, names_per_chunk, [&](Node node) {
    integers = integers && is_integer(names[node]);
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, names[node]).in1};
  });
  Buffer<Keyed> order(count);
  parallel_each(context, count, names_per_chunk, [&](Node node) {
    order[node] = {
        integers ? integer_key(names[node]) : text_key(names[node].substr(prefix.size())), node};
  });
  sort_by_key(order, context);
  for (auto run = order.begin(); run != order.end();) {
    const auto end =
        std::find_if(run, order.end(), [&](Keyed item) { return item.key != run->key; });
    std::sort(std::exchange(run, end), end, [&](const Keyed& first, const Keyed& second) {
      check_stop(context);
      return integers ? integer_before(names[first.node], names[second.node])
                      : names[first.node] < names[second.node];
    });
  }

  std::vector<Names> sorted((count / names_per_chunk) + 1);
  Buffer<Node> places(count);
  parallel_for(context, count, names_per_chunk, [&](Chunk chunk) {
    Names part;
    for (auto place = static_cast<Node>(chunk.begin); place < chunk.end; ++place) {
      // Each name is two cache misses away: its offset, then its text.
      __builtin_prefetch(&names.offsets[order[std::min(place + 16, count - 1)].node]);
      __builtin_prefetch(names[order[std::min(place + 8, count - 1)].node].data());
      places[order[place].node] = place;
      part.push_back(names[order[place].node]);
    }
    sorted[chunk.begin / names_per_chunk] = std::move(part);
  });
  names = {};
  std::vector<Node> starts;
  names = concatenate(std::move(sorted), starts, context);
  return places;
}

}  // namespace

void put_in_node_order(Parsed& parsed, const Context& context) {
  const Buffer<Node> places = sort_names(parsed.ids, context);
  for_each_end(parsed.records, context, [&](Node& node) { node = places[node]; });
}

// Few tables are large enough for huge pages; many keep threads from waiting for each other.
Numbering::Numbering(std::size_t text_bytes, const Context& context)
    : limit_(std::clamp<std::uint64_t>(text_bytes / 4, 1U << 16U, hashed_code)),
      shard_bits_(std::min<unsigned>(std::bit_width(2 * (thread_count(context) - 1)), 6)),
      shards_(std::size_t{1} << shard_bits_) {}

void Numbering::Batch::add(std::string_view name, Node& code) {
  if (is_digit(name[0]) && name.size() <= 10 && (name[0] != '0' || name.size() == 1)) {
    if (const auto number = to_count(name); number && add_number(*number, code)) return;
  }
  pending_.push_back({name.data(), &code, static_cast<std::uint32_t>(name.size()), 0});
}

void Numbering::Batch::look_up(std::span<const Pending> names, Node shard) {
  constexpr std::size_t lead = 16;
  const unsigned shard_bits = numbering_->shard_bits_;
  const std::scoped_lock lock(numbering_->shards_[shard].mutex);
  Interner& table = numbering_->shards_[shard].names;
  // Each name passes three stages, `lead` names apart: its slot, its text, and the look-up.
  for (std::size_t step = 0; step < names.size() + (2 * lead); ++step) {
    if (step < names.size()) table.prefetch_slot(names[step].hashed);
    if (step - lead < names.size())
      table.prefetch_text(names[step - lead].length, names[step - lead].hashed);
    if (step < 2 * lead) continue;
    const Pending& name = names[step - (2 * lead)];
    const Node number = table.intern({name.text, name.length}, name.hashed);
    *name.code = hashed_code | (number << shard_bits) | shard;
  }
  if (table.size() > hashed_code >> shard_bits) {
    throw Error(fmt::format("there are more than {}", counted(limits::nodes, "node")));
  }
}

void Numbering::Batch::flush() {
  for (Pending& name : pending_) name.hashed = Interner::hash({name.text, name.length});
  if (by_shard_.size() == 1) {
    by_shard_[0].swap(pending_);
  } else {
    // A table goes by the hash's low bits, which the product's high bits do not give away.
    const unsigned shift = 32 - numbering_->shard_bits_;
    for (const Pending& name : pending_)
      by_shard_[(name.hashed * 0x9e3779b1) >> shift].push_back(name);
    pending_.clear();
  }
  for (Node shard = 0; shard < by_shard_.size(); ++shard) {
    if (!by_shard_[shard].empty()) look_up(by_shard_[shard], shard);
    by_shard_[shard].clear();
  }
  const std::scoped_lock lock(numbering_->numbers_mutex_);
  numbering_->numbers_end_ = std::max(numbering_->numbers_end_, numbers_end_);
}

Names Numbering::finish(Records& records, const Context& context) {
  Buffer<std::uint64_t> used((numbers_end_ + 63) / 64, 0);
  if (!used.empty()) {
    for_each_end(records, context, [marks = used.data()](Node code) {
      if (code >= hashed_code) return;
      // Writing only once keeps the cache line shared between threads.
      const std::atomic_ref word(marks[code / 64]);
      const std::uint64_t bit = std::uint64_t{1} << (code % 64);
      if ((word.load(std::memory_order_relaxed) & bit) == 0)
        word.fetch_or(bit, std::memory_order_relaxed);
    });
  }

  // The names come in parts: the numbers by chunks, and then each shard's.
  const std::size_t chunks = (numbers_end_ + names_per_chunk - 1) / names_per_chunk;
  std::vector<Names> parts(chunks + shards_.size());
  Buffer<Node> by_number(numbers_end_);
  parallel_for(context, numbers_end_, names_per_chunk, [&](Chunk chunk) {
    Names part;
    for (std::uint64_t number = chunk.begin; number < chunk.end; ++number) {
      by_number[number] = static_cast<Node>(part.size());
      if (((used[number / 64] >> (number % 64)) & 1U) == 0) continue;
      const fmt::format_int digits(number);
      part.push_back({digits.data(), digits.size()});
    }
    parts[chunk.begin / names_per_chunk] = std::move(part);
  });
  parallel_each(context, shards_.size(), 1, [&](std::size_t shard) {
    parts[chunks + shard] = std::exchange(shards_[shard].names, {}).take_names();
  });
  std::vector<Node> starts;
  Names names = concatenate(std::move(parts), starts, context);
  parallel_each(context, numbers_end_, names_per_chunk, [&](std::uint64_t number) {
    by_number[number] += starts[number / names_per_chunk];
  });
  const std::size_t numbers = starts[chunks];
  const Node* const shard_starts = &starts[chunks];

  if (names.size() > numbers) {
    const Buffer<Node> places = sort_names(names, context);
    for_each_end(records, context, [&](Node& code) {
      code = places[code < hashed_code ? by_number[code]
                                       : shard_starts[code & (shards_.size() - 1)] +
                                             ((code - hashed_code) >> shard_bits_)];
    });
  } else if (numbers != numbers_end_) {
    for_each_end(records, context, [nodes = by_number.data()](Node& code) { code = nodes[code]; });
  }
  return names;
}

}  // namespace nodekin::io
