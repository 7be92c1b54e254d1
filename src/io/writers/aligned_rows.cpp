// A table for people to read: names to the left, numbers to the right and rounded to six digits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/writers/row_format.hpp"

namespace nodekin::io {
namespace {

// One long name must not push every other row off the screen.
constexpr std::size_t widest_column = 60;

std::string shown(const Buffer<double>& cells, std::size_t row) {
  const double value = cells[row];
  if (std::isnan(value)) return {};
  const bool count = value == std::trunc(value) && std::abs(value) < 1e15;
  if (count) return fmt::format("{}", value);
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                       std::chars_format::general, 6)
                             .ptr};
}
std::string shown(const Buffer<std::uint32_t>& cells, std::size_t row) {
  return std::to_string(cells[row]);
}
std::string shown(const std::vector<std::string>& cells, std::size_t row) {
  return printable(cells[row]);
}
std::string shown(const NodeColumn& cells, std::size_t row) {
  return printable(cells.graph.names()[cells.nodes[row]]);
}
std::string shown(const Column& column, std::size_t row) {
  return std::visit([&](const auto& cells) { return shown(cells, row); }, column.cells);
}

// The width in terminal cells. fmt has no public function for it, so this measures its padding.
std::size_t width_of(std::string_view text) {
  const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
  if (std::ranges::all_of(text, is_ascii)) return std::min(text.size(), widest_column);
  return widest_column - (fmt::formatted_size("{:{}}", text, widest_column) - text.size());
}

class AlignedRows final : public RowFormat {
 public:
  AlignedRows(const Table& first, const Context& context) {
    for (const Column& column : first.columns) {
      std::size_t width = width_of(printable(column.name));
      for (std::size_t row = 0; row < first.rows(); ++row) {
        check_stop(context);
        width = std::max(width, width_of(shown(column, row)));
      }
      layouts_.push_back({width, std::holds_alternative<Buffer<double>>(column.cells) ||
                                     std::holds_alternative<Buffer<std::uint32_t>>(column.cells)});
    }
    header_ = line([&](std::size_t column) { return printable(first.columns[column].name); });
  }

  [[nodiscard]] std::string header() const override { return header_; }
  void start(const Table& batch, const Context& /*context*/) override { batch_ = &batch; }

  std::string_view rows(std::size_t begin, std::size_t end, Buffer<char>& space) const override {
    space.clear();
    for (std::size_t row = begin; row < end; ++row) {
      const std::string text =
          line([&](std::size_t column) { return shown(batch_->columns[column], row); });
      space.insert(space.end(), text.begin(), text.end());
    }
    return {space.data(), space.size()};
  }

 private:
  struct Layout {
    std::size_t width;
    bool numeric;
  };

  template <class Cell>
  [[nodiscard]] std::string line(const Cell& cell) const {
    std::string text;
    for (std::size_t column = 0; column < layouts_.size(); ++column) {
      const auto [width, numeric] = layouts_[column];
      const std::string content = cell(column);
      const std::size_t padding = width - std::min(width, width_of(content));
      text.append(numeric ? padding : 0, ' ')
          .append(content)
          .append(numeric ? 2 : padding + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    return text + '\n';
  }

  std::vector<Layout> layouts_;
  std::string header_;
  const Table* batch_ = nullptr;
};

}  // namespace

std::unique_ptr<RowFormat> aligned_rows(const Table& first, const Context& context) {
  return std::make_unique<AlignedRows>(first, context);
}

}  // namespace nodekin::io
