// Numbering the nodes of a file that does not declare them, from many threads at once.
//
// While parsing, each name becomes a code. A small integer is its own code, at no cost. Any other
// name goes to one of a few hash tables; a thread gathers a piece's names by table and then locks
// each table once, so locks are rare and cache misses overlap. Codes depend on timing, but the
// final numbers, which follow node order, do not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "io/interner.hpp"
#include "io/parsed.hpp"

namespace nodekin::io {

/// Sorts the ids, as numbers if all are integers and else as bytes, and renumbers the records.
void put_in_node_order(Parsed& parsed, const Context& context);

class Numbering {
 public:
  /// The size of the text bounds the integers that stand for themselves, and so their table.
  Numbering(std::size_t text_bytes, const Context& context);

  /// One thread's names. Their text and codes must stay in place until `flush` sets the codes.
  class alignas(64) Batch {
   public:
    explicit Batch(Numbering& numbering)
        : numbering_(&numbering), limit_(numbering.limit_), by_shard_(numbering.shards_.size()) {}

    void add(std::string_view name, Node& code);
    /// For a name known to be this integer, plainly written. Returns false if it is too large.
    bool add_number(std::uint64_t number, Node& code) {
      if (number >= limit_) return false;
      code = static_cast<Node>(number);
      numbers_end_ = std::max(numbers_end_, number + 1);
      return true;
    }
    void flush();

   private:
    struct Pending {
      const char* text;
      Node* code;
      std::uint32_t length;
      std::uint32_t hashed;
    };
    void look_up(std::span<const Pending> names, Node shard);

    Numbering* numbering_;
    std::uint64_t limit_;
    std::uint64_t numbers_end_ = 0;
    std::vector<Pending> pending_;
    std::vector<std::vector<Pending>> by_shard_;
  };

  /// Replaces the records' codes with nodes, and returns the names in node order.
  Names finish(Records& records, const Context& context);

 private:
  static constexpr Node hashed_code = Node{1} << 31U;
  struct alignas(64) Shard {
    std::mutex mutex;
    Interner names;
  };

  std::uint64_t limit_;
  std::mutex numbers_mutex_;
  std::uint64_t numbers_end_ = 0;
  unsigned shard_bits_;
  std::vector<Shard> shards_;
};

}  // namespace nodekin::io
