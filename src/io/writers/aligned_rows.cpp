// A table for people to read, as plain text, a GitHub Markdown table or a LaTeX tabular. Names go
// to the left, and numbers go to the right, rounded to six digits.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "io/writers/quoting.hpp"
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
std::string shown(const std::vector<std::string>& cells, std::size_t row) { return cells[row]; }
std::string shown(const NodeColumn& cells, std::size_t row) {
  return std::string(cells.graph.names()[cells.nodes[row]]);
}

// The width in terminal cells. fmt has no public function for it, so this measures its padding.
std::size_t width_of(std::string_view text) {
  const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
  if (std::ranges::all_of(text, is_ascii)) return std::min(text.size(), widest_column);
  return widest_column - (fmt::formatted_size("{:{}}", text, widest_column) - text.size());
}

class AlignedRows final : public RowFormat {
 public:
  AlignedRows(const Table& first, TableFormat format, const Context& context) : format_(format) {
    for (const Column& column : first.columns) {
      std::size_t width = width_of(quoted(column.name));
      for (std::size_t row = 0; row < first.rows(); ++row) {
        check_stop(context);
        width = std::max(width, width_of(cell(column, row)));
      }
      layouts_.push_back({width, std::holds_alternative<Buffer<double>>(column.cells) ||
                                     std::holds_alternative<Buffer<std::uint32_t>>(column.cells)});
    }
    header_ = line([&](std::size_t column) { return quoted(first.columns[column].name); });
    if (format == TableFormat::markdown) {
      header_ += line([&](std::size_t column) {
        const auto [width, numeric] = layouts_[column];
        return std::string(std::max<std::size_t>(width, 2) - 1, '-') + (numeric ? ':' : '-');
      });
    } else if (format == TableFormat::latex) {
      std::string alignments;
      for (const Layout& layout : layouts_) alignments += layout.numeric ? 'r' : 'l';
      header_ = fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n", alignments, header_);
    }
  }

  [[nodiscard]] std::string header() const override { return header_; }
  [[nodiscard]] std::string footer() const override {
    return format_ == TableFormat::latex ? "\\hline\n\\end{tabular}\n" : "";
  }
  void start(const Table& batch, const Context& /*context*/) override { batch_ = &batch; }

  std::string_view rows(std::size_t begin, std::size_t end, Buffer<char>& space) const override {
    space.clear();
    for (std::size_t row = begin; row < end; ++row) {
      const std::string text =
          line([&](std::size_t column) { return cell(batch_->columns[column], row); });
      space.insert(space.end(), text.begin(), text.end());
    }
    return {space.data(), space.size()};
  }

 private:
  struct Layout {
    std::size_t width;
    bool numeric;
  };

  [[nodiscard]] std::string quoted(std::string_view text) const {
    return quote_cell(text, format_, false);
  }
  [[nodiscard]] std::string cell(const Column& column, std::size_t row) const {
    return quoted(std::visit([&](const auto& cells) { return shown(cells, row); }, column.cells));
  }

  template <class Content>
  [[nodiscard]] std::string line(const Content& content_of) const {
    const bool markdown = format_ == TableFormat::markdown;
    const bool latex = format_ == TableFormat::latex;
    std::string text = markdown ? "| " : "";
    for (std::size_t column = 0; column < layouts_.size(); ++column) {
      const auto [width, numeric] = layouts_[column];
      const std::string content = content_of(column);
      const std::size_t padding = width - std::min(width, width_of(content));
      text.append(numeric ? padding : 0, ' ').append(content).append(numeric ? 0 : padding, ' ');
      if (latex) {
        text += column + 1 < layouts_.size() ? " & " : " \\\\";
      } else {
        text += markdown ? " | " : "  ";
      }
    }
    text.erase(text.find_last_not_of(' ') + 1);
    return text + '\n';
  }

  TableFormat format_;
  std::vector<Layout> layouts_;
  std::string header_;
  const Table* batch_ = nullptr;
};

}  // namespace

std::unique_ptr<RowFormat> aligned_rows(const Table& first, TableFormat format,
                                        const Context& context) {
  return std::make_unique<AlignedRows>(first, format, context);
}

}  // namespace nodekin::io
