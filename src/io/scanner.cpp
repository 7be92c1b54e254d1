#include "io/scanner.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "core/parsing.hpp"

namespace nodekin::io {

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto number = parse_number<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::uint64_t> to_count(std::string_view text) {
  return parse_number<std::uint64_t>(text);
}

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  check_stop(*context_);
  return take_line(rest_);
}

std::optional<std::string_view> Lines::next_content(std::string_view comment_marks) {
  while (const auto line = next()) {
    const std::string_view content = trimmed(*line);
    if (!content.empty() && comment_marks.find(content[0]) == std::string_view::npos)
      return content;
  }
  return std::nullopt;
}

}  // namespace nodekin::io
