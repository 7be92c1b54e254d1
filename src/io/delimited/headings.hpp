// What the names of columns mean.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/builder.hpp"

namespace nodekin::io {

/// Only the letters and digits, in lower case, before any bracket: "Amount (EUR)" is "amount".
std::string heading_key(std::string_view heading);

/// Whether a cell heads the row or column of sums that a spreadsheet adds.
bool is_total(std::string_view cell);

/// Two columns that may be an edge's ends.
struct Ends {
  std::size_t source = 0;
  std::size_t target = 1;
  Direction direction = Direction::unstated;
  bool two_mode = false;
};

struct EndNames;

class Headings {
 public:
  explicit Headings(std::span<const std::string_view> headings);

  /// Pairs such as source and target, sender_id and receiver_id, or predator and prey.
  [[nodiscard]] std::vector<Ends> named_ends() const;
  /// Pairs such as protein1 and protein2, or gene_a and gene_b.
  [[nodiscard]] std::vector<Ends> numbered_ends() const;
  /// The named pairs if there are any, else the numbered ones.
  [[nodiscard]] std::vector<Ends> ends() const;
  /// Whether the source has a target's name, or the target a source's.
  [[nodiscard]] bool reversed(const Ends& ends) const;
  /// Columns that number or classify the rows, and so are no weight even if they hold numbers.
  [[nodiscard]] std::vector<std::size_t> identifiers() const;
  [[nodiscard]] std::vector<std::size_t> weights() const;
  [[nodiscard]] std::vector<std::size_t> times() const;
  /// The columns whose key is one of the space-separated `words`.
  [[nodiscard]] std::vector<std::size_t> find(std::string_view words) const;
  /// How many columns have a name from any of the lists. Numbered pairs do not count.
  [[nodiscard]] std::size_t known() const;

 private:
  [[nodiscard]] std::vector<Ends> pairs_of(std::span<const EndNames> list) const;
  [[nodiscard]] std::vector<std::size_t> find_end(std::string_view words) const;

  std::vector<std::string> keys_;
};

}  // namespace nodekin::io
