#include "io/interner.hpp"

#include <algorithm>
#include <bit>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace nodekin::io {
namespace {

// A table is at most five eighths full.
std::size_t slots_for(std::size_t names) { return std::bit_ceil((8 * names / 5) + 1); }

}  // namespace

Interner::Interner(const Names& names, const Context& context) {
  constexpr std::size_t lead = 16;
  // The names are held twice.
  const std::size_t text = names.bytes.size() + (sizeof(std::uint64_t) * names.size());
  require_memory(context,
                 static_cast<double>((slots_for(names.size()) * sizeof(Slot)) + (2 * text)),
                 "looking up the nodes' names");
  make_room(names.size());
  names_.bytes.reserve(names.bytes.size());
  names_.offsets.reserve(names.offsets.size());
  parallel_each(serial(context), names.size(), 1U << 16U, [&](std::size_t index) {
    if (index + lead < names.size()) prefetch_slot(hash(names[index + lead]));
    intern(names[index]);
  });
}

Node Interner::insert(std::string_view name, std::uint32_t hashed, std::size_t place) {
  const Node node = size();
  slots_[place] = {name.size() > longest_inline ? Words{hashed, names_.bytes.size(), name.size()}
                                                : words_of(name),
                   static_cast<std::uint32_t>(std::min(name.size(), longest_inline + 1)), node};
  names_.push_back(name);
  make_room(names_.size());
  return node;
}

void Interner::make_room(std::size_t names) {
  if (slots_for(names) <= slots_.size()) return;
  Buffer<Slot> old(slots_for(names));
  old.swap(slots_);
  mask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (slot.node == vacant) continue;
    const std::uint32_t hashed =
        slot.length > longest_inline ? slot.words[0] : hash(slot.words, slot.length);
    slots_[probe(hashed, [](const Slot&) { return false; })] = slot;
  }
}

}  // namespace nodekin::io
