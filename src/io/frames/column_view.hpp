// What the readers of data in memory share. Columns take the place of a format's parser; node
// order, naming and the builder are those of files.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/edge_cells.hpp"
#include "io/delimited/numbers.hpp"
#include "io/naming.hpp"
#include "io/scanner.hpp"
#include "nodekin/columns.hpp"

namespace nodekin::io {

constexpr std::size_t frame_rows_per_chunk = std::size_t{1} << 14U;

using Integers = std::span<const std::int64_t>;
using Reals = std::span<const double>;

/// Row access to a column, whatever its type and encoding.
class ColumnView {
 public:
  explicit ColumnView(const DataColumn& column)
      : integers_(std::get_if<Integers>(&column.values)),
        reals_(std::get_if<Reals>(&column.values)),
        strings_(std::get_if<Strings>(&column.values)),
        codes_(column.codes) {}

  [[nodiscard]] std::size_t size() const {
    if (!codes_.empty()) return codes_.size();
    if (strings_ != nullptr) return std::max<std::size_t>(strings_->offsets.size(), 1) - 1;
    return integers_ != nullptr ? integers_->size() : reals_->size();
  }
  [[nodiscard]] bool holds_integers() const { return integers_ != nullptr; }
  [[nodiscard]] bool holds_strings() const { return strings_ != nullptr; }

  [[nodiscard]] std::int64_t integer(std::size_t row) const { return (*integers_)[index(row)]; }
  [[nodiscard]] double number(std::size_t row) const {
    return reals_ != nullptr ? (*reals_)[index(row)] : static_cast<double>(integer(row));
  }
  [[nodiscard]] std::string_view string(std::size_t row) const {
    const std::uint64_t* offset = &strings_->offsets[index(row)];
    return {strings_->bytes.data() + offset[0], offset[1] - offset[0]};
  }
  /// The cell as a file would hold it.
  [[nodiscard]] std::string text(std::size_t row) const {
    if (holds_strings()) return std::string(string(row));
    if (holds_integers()) return fmt::format_int(integer(row)).str();
    return std::isnan(number(row)) ? "" : fmt::format("{}", number(row));
  }

 private:
  [[nodiscard]] std::size_t index(std::size_t row) const {
    return codes_.empty() ? row : codes_[row];
  }

  const Integers* integers_;
  const Reals* reals_;
  const Strings* strings_;
  std::span<const std::uint32_t> codes_;
};

/// A number for each row. `read(text)` takes the cells that are not already finite numbers.
template <class Read>
Buffer<double> to_numbers(const ColumnView& cells, const Context& context, const Read& read) {
  Buffer<double> numbers(cells.size());
  std::atomic<bool> all_read = !cells.holds_strings();
  if (all_read) {
    parallel_each(context, numbers.size(), 16 * frame_rows_per_chunk, [&](std::size_t row) {
      numbers[row] = cells.number(row);
      if (!std::isfinite(numbers[row])) all_read = false;
    });
  }
  if (all_read) return numbers;
  parallel_each(serial(context), numbers.size(), frame_rows_per_chunk, [&](std::size_t row) {
    if (cells.holds_strings()) {
      numbers[row] = read(row, trimmed(cells.string(row)));
    } else if (!std::isfinite(numbers[row])) {
      numbers[row] = read(row, cells.text(row));
    }
  });
  return numbers;
}

/// The weights, with a NaN for each row that has none, and how many those are. A row that
/// `is_left_out` need not have one.
template <class LeftOut>
std::pair<Buffer<double>, std::size_t> to_weights(const Input& input, const ColumnView& cells,
                                                  const LeftOut& is_left_out) {
  const auto read = [&](DecimalMark mark) {
    std::size_t missing = 0;
    auto weights = to_numbers(cells, input.context, [&](std::size_t row, std::string_view cell) {
      if (is_left_out(row)) return 0.0;
      const auto weight = read_weight(input, {}, cell, mark);
      if (!weight) ++missing;
      return weight.value_or(std::numeric_limits<double>::quiet_NaN());
    });
    return std::pair(std::move(weights), missing);
  };
  try {
    return read(DecimalMark::unknown);
  } catch (const DecimalMarkNeeded&) {
    DecimalMarkSearch search;
    for (std::size_t row = 0; row < cells.size() && !search.see({}, cells.string(row));) ++row;
    return read(search.result(input));
  }
}

/// Removes from each array the rows that `is_skipped`. Empty arrays stay so.
template <class Skipped, class... Arrays>
void drop_rows(std::size_t rows, const Skipped& is_skipped, Arrays&... arrays) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (is_skipped(row)) continue;
    ((arrays.empty() ? void() : void(arrays[kept] = arrays[row])), ...);
    ++kept;
  }
  (arrays.resize(std::min(arrays.size(), kept)), ...);
}

inline Graph build_from_memory(const Input& input, Parsed parsed) {
  NodeSet nodes = name_nodes(parsed, input);
  return build_parsed(std::move(nodes), std::move(parsed), input, printable(input.name) + ": ");
}

}  // namespace nodekin::io
