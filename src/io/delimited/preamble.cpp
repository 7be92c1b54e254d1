#include "io/delimited/preamble.hpp"

#include "core/wording.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {

std::optional<Layout> konect_layout(const Sniffed& sniffed, const Context& context) {
  Lines lines(sniffed.preamble, context);
  while (const auto line = lines.next_content()) {
    const std::string lower = lower_case(line->substr(1));
    std::string_view words = lower;
    const std::string_view format = take_word(words);
    if (!line->starts_with('%') || (format != "sym" && format != "asym" && format != "bip"))
      continue;
    const std::string_view kind = take_word(words);
    Layout layout{.ends = {0, 1, format == "asym" ? Direction::directed : Direction::undirected,
                           format == "bip"},
                  .zero_may_be_edge = kind == "weighted" || kind == "multiweighted"};
    if (sniffed.width() > 2) layout.weight = 2;
    if (sniffed.width() > 3) layout.time = 3;
    layout.dynamic = kind == "dynamic" && layout.weight;
    std::string_view sizes = lines.next_content().value_or("%").substr(1);
    const auto rows = to_count(take_word(sizes));
    if (to_count(take_word(sizes))) layout.promised_rows = rows;
    return layout;
  }
  return std::nullopt;
}

void read_snap_comment(std::string_view preamble, Layout& layout) {
  while (!preamble.empty()) {
    const std::string line = lower_case(trimmed(take_line(preamble)));
    const std::string_view comment = trimmed(std::string_view(line).substr(line.empty() ? 0 : 1));
    if (comment.starts_with("undirected graph")) layout.ends.direction = Direction::undirected;
    if (comment.starts_with("directed graph")) {
      layout.ends.direction = Direction::directed;
      layout.undirected_if_mirrored = true;
    }
  }
}

}  // namespace nodekin::io
