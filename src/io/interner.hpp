// Numbering names in the order that they first appear.
//
// A name of up to 24 bytes, as nearly all are, lies in its slot of the open hash table. Looking it
// up is then one cache miss and three comparisons of words. A longer name's slot says where its
// text is, which costs a second miss. A caller with many names can have both fetched ahead.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string_view>

#include "core/random.hpp"
#include "nodekin/context.hpp"
#include "nodekin/names.hpp"

namespace nodekin::io {

class Interner {
 public:
  Interner() = default;
  /// Interns each of `names`.
  Interner(const Names& names, const Context& context);

  static std::uint32_t hash(std::string_view name) {
    if (name.size() > longest_inline) return std::hash<std::string_view>{}(name);
    return hash(words_of(name), name.size());
  }

  /// The number of `name`, which is `size()` if it is new.
  Node intern(std::string_view name) { return intern(name, hash(name)); }
  Node intern(std::string_view name, std::uint32_t hashed) {
    const std::size_t place = place_of(name, hashed);
    return slots_[place].node != vacant ? slots_[place].node : insert(name, hashed, place);
  }
  [[nodiscard]] std::optional<Node> find(std::string_view name) const {
    const Node node = slots_[place_of(name, hash(name))].node;
    return node == vacant ? std::nullopt : std::optional(node);
  }

  // GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch_slot(std::uint32_t hashed) const {
    __builtin_prefetch(&slots_[hashed & mask_]);
    __builtin_prefetch(&slots_[(hashed + 2) & mask_]);
  }
  [[gnu::always_inline]] void prefetch_text(std::size_t length, std::uint32_t hashed) const {
    if (length <= longest_inline) return;
    for (std::size_t place = hashed & mask_; slots_[place].node != vacant;
         place = (place + 1) & mask_) {
      if (!slots_[place].may_hold_long(length, hashed)) continue;
      const char* text = names_.bytes.data() + slots_[place].words[1];
      __builtin_prefetch(text);
      __builtin_prefetch(text + length);
      return;
    }
  }

  [[nodiscard]] Node size() const { return static_cast<Node>(names_.size()); }
  [[nodiscard]] const Names& names() const { return names_; }
  Names take_names() && { return std::move(names_); }

 private:
  using Words = std::array<std::uint64_t, 3>;
  static constexpr std::size_t longest_inline = sizeof(Words);
  static constexpr Node vacant = ~Node{0};
  struct Slot {
    Words words{};             // The name; or a long one's hash, offset and length.
    std::uint32_t length = 0;  // 0 to `longest_inline`, or one more for any long name.
    Node node = vacant;

    [[nodiscard]] bool may_hold_long(std::size_t size, std::uint32_t hashed) const {
      return length > longest_inline && words[0] == hashed && words[2] == size;
    }
  };

  template <class Word>
  static std::uint64_t load(const char* place) {
    Word word = 0;
    std::memcpy(&word, place, sizeof word);
    return word;
  }
  // The start, middle and end of the name, which overlap so as to read nothing beyond it.
  template <class Word>
  static Words cover(std::string_view name) {
    const std::size_t last = name.size() - sizeof(Word);
    return {load<Word>(name.data()), load<Word>(name.data() + (last / 2)),
            load<Word>(name.data() + last)};
  }
  // With the length, these tell a short name from any other.
  static Words words_of(std::string_view name) {
    if (name.size() >= 8) return cover<std::uint64_t>(name);
    if (name.size() >= 4) return cover<std::uint32_t>(name);
    return name.empty() ? Words{} : cover<std::uint8_t>(name);
  }
  // Folding the halves of a product together mixes two words at once, as in Wang Yi's wyhash.
  static std::uint32_t hash(const Words& words, std::size_t length) {
    const auto fold = [](std::uint64_t first, std::uint64_t second) {
      const __uint128_t product =
          static_cast<__uint128_t>(first ^ mix_bits(1)) * (second ^ mix_bits(2));
      return static_cast<std::uint64_t>(product ^ (product >> 64U));
    };
    return fold(fold(words[0], words[1]) + length, words[2]);
  }

  // The first slot on from the hash's own that is vacant or `matches`.
  template <class Matches>
  [[nodiscard]] std::size_t probe(std::uint32_t hashed, const Matches& matches) const {
    std::size_t place = hashed & mask_;
    while (!matches(slots_[place]) && slots_[place].node != vacant) place = (place + 1) & mask_;
    return place;
  }
  [[nodiscard]] std::size_t place_of(std::string_view name, std::uint32_t hashed) const {
    if (name.size() > longest_inline) {
      return probe(hashed, [&](const Slot& slot) {
        return slot.may_hold_long(name.size(), hashed) &&
               name == std::string_view(names_.bytes.data() + slot.words[1], name.size());
      });
    }
    return probe(hashed, [words = words_of(name), length = name.size()](const Slot& slot) {
      return ((slot.words[0] ^ words[0]) | (slot.words[1] ^ words[1]) | (slot.words[2] ^ words[2]) |
              (slot.length ^ length)) == 0;
    });
  }
  Node insert(std::string_view name, std::uint32_t hashed, std::size_t place);
  void make_room(std::size_t names);

  Names names_;
  std::size_t mask_ = 15;
  Buffer<Slot> slots_ = Buffer<Slot>(mask_ + 1);
};

}  // namespace nodekin::io
