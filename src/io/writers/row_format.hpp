// Turning rows of a table into text. The writer decides which thread does which rows.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "nodekin/write.hpp"

namespace nodekin::io {

class RowFormat {
 public:
  RowFormat() = default;
  RowFormat(const RowFormat&) = delete;
  RowFormat& operator=(const RowFormat&) = delete;
  virtual ~RowFormat() = default;

  /// What precedes the first row and follows the last.
  [[nodiscard]] virtual std::string header() const = 0;
  [[nodiscard]] virtual std::string footer() const { return {}; }
  /// Moves on to the next batch, which outlives the calls to `rows`.
  virtual void start(const Table& batch, const Context& context) = 0;
  /// The text of some rows, held in `space`, which grows as needed. Safe from several threads.
  virtual std::string_view rows(std::size_t begin, std::size_t end, Buffer<char>& space) const = 0;
};

/// Each takes the columns' names from `first`, the first batch.
std::unique_ptr<RowFormat> aligned_rows(const Table& first, TableFormat format,
                                        const Context& context);
std::unique_ptr<RowFormat> machine_rows(const Table& first, TableFormat format, bool terminal);

}  // namespace nodekin::io
