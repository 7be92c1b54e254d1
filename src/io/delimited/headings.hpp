// What the names of columns mean.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nodekin/builder.hpp"

namespace nodekin::io {

/// Only the letters and digits, in lower case, without a unit or a type: "Amount (EUR)" and
/// "amount:float" are "amount".
std::string heading_key(std::string_view heading);

/// Whether a cell heads the row or column of sums that a spreadsheet adds.
bool is_total(std::string_view cell);

/// Two columns that may be an edge's ends, and what their headings imply.
struct Ends {
  std::size_t source = 0;
  std::size_t target = 1;
  Direction direction = Direction::unstated;
  bool two_mode = false;
  bool directed_if_reciprocal = false;  ///< Directed only if some pair comes both ways.
};

/// What one heading says of its column.
enum class Meaning : std::uint8_t {
  unknown,
  node,           ///< Such as user, gene or source.
  identifier,     ///< Of a node or of the row: id, index.
  weight,         ///< 0 means no edge.
  rating,         ///< A weight in which 0 may be a value like any other.
  likely_weight,  ///< Such as plays or syn_count. It counts only if nothing else is a weight.
  time,
  link_mark,  ///< May tell links from non-links, as label does.
  attribute,  ///< Neither an end nor a weight: type, year, pvalue, distance.
};

class Headings {
 public:
  explicit Headings(std::span<const std::string_view> headings);

  [[nodiscard]] Meaning meaning(std::size_t column) const {
    return column < meanings_.size() ? meanings_[column] : Meaning::unknown;
  }
  /// The columns with any of these meanings.
  [[nodiscard]] std::vector<std::size_t> meaning(std::initializer_list<Meaning> any) const;
  /// The columns whose key is one of the space-separated `words`.
  [[nodiscard]] std::vector<std::size_t> find(std::string_view words) const;
  /// How many different headings have a meaning.
  [[nodiscard]] std::size_t known() const;

  /// Pairs of words, such as source and target, pre_id and post_id, or user and item. Only those
  /// of the surest kind that the header has.
  [[nodiscard]] std::vector<Ends> named_ends() const;
  /// The pairs of words that imply two modes, however sure.
  [[nodiscard]] std::vector<Ends> two_mode_ends() const;
  /// Pairs such as protein1 and protein2, or gene_a and gene_b.
  [[nodiscard]] std::vector<Ends> numbered_ends() const;
  /// The surest pairs, named or numbered. A series such as site1, site2, site3 holds no pair.
  [[nodiscard]] std::vector<Ends> ends() const;
  /// Pairs of letters, such as u and v. They could as well be the names of nodes.
  [[nodiscard]] std::vector<Ends> lettered_ends() const;
  /// What the headings imply for these two columns as source and target.
  [[nodiscard]] Ends implied(std::size_t source, std::size_t target) const;
  /// Whether the source has a target's name, or the target a source's.
  [[nodiscard]] bool reversed(const Ends& ends) const;
  /// Whether they name different kinds of thing, as paper and author do, for all that is known.
  [[nodiscard]] bool differ_in_kind(const Ends& ends) const;

 private:
  struct Match {
    Ends ends;
    int rank;  // Lower is surer.
  };
  [[nodiscard]] std::vector<Match> matches() const;
  [[nodiscard]] std::optional<std::size_t> column_of(std::string_view key) const;
  [[nodiscard]] std::vector<Ends> numbered(bool with_series) const;

  std::span<const std::string_view> headings_;
  std::vector<std::string> keys_;
  std::vector<Meaning> meanings_;
};

}  // namespace nodekin::io
