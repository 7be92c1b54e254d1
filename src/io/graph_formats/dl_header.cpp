#include "io/graph_formats/dl_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr bool is_dl_separator(char letter) {
  return static_cast<unsigned char>(letter) <= ' ' || letter == ',' || letter == '=';
}

void skip_dl_separators(std::string_view& text) {
  while (!text.empty() && is_dl_separator(text[0])) text.remove_prefix(1);
}

// Removes the next word if it is one of `spellings`, in any letter case.
bool take_keyword(std::string_view& text, std::initializer_list<std::string_view> spellings) {
  std::string_view rest = text;
  skip_dl_separators(rest);
  std::size_t length = 0;
  while (length < rest.size() && !is_dl_separator(rest[length]) && rest[length] != ':') ++length;
  const auto matches = [&](std::string_view word) { return is_word(rest.substr(0, length), word); };
  if (std::ranges::none_of(spellings, matches)) return false;
  text = rest.substr(length);
  return true;
}

bool take_mark(std::string_view& text, char mark) {
  std::string_view rest = text;
  while (!rest.empty() && is_blank(rest[0])) rest.remove_prefix(1);
  if (!rest.starts_with(mark)) return false;
  text = rest.substr(1);
  return true;
}

// Whether a command starts here, which ends a list of labels. A label may itself be DATA or ROW.
bool starts_command(std::string_view text) {
  if (take_keyword(text, {"data"})) return take_mark(text, ':');
  if (take_keyword(text, {"n", "nr", "nc", "nm", "format", "diagonal"}))
    return take_mark(text, '=');
  take_keyword(text, {"row", "col", "column", "matrix", "level"});
  return take_keyword(text, {"labels"}) &&
         (take_mark(text, ':') || take_keyword(text, {"embedded"}));
}

class DlHeaderReader {
 public:
  explicit DlHeaderReader(const Input& input) : input_(&input), rest_(input.text) {}

  DlHeader read() && {
    if (!take_keyword(rest_, {"dl"})) input_->fail("a DL file must start with the word DL");
    while (!take_keyword(rest_, {"data"})) read_command();
    take_mark(rest_, ':');
    header_.data = rest_;
    if (header_.rows.size == 0 || header_.columns.size == 0) {
      input_->fail("the DL header must give the size, as N or as NR and NC");
    }
    // Each size is checked alone first, so that their sum cannot overflow.
    input_->require_size({}, std::max(header_.rows.size, header_.columns.size), 0);
    input_->require_size({}, header_.rows.size + header_.columns.size, 0);
    if (header_.matrices == 0 || header_.matrices > rest_.size() + 1) {
      input_->fail(fmt::format("NM = {} is not the number of matrices", header_.matrices));
    }
    return std::move(header_);
  }

 private:
  void read_command() {
    check_stop(input_->context);
    if (take_keyword(rest_, {"n"})) {
      header_.rows.size = header_.columns.size = take_size();
    } else if (take_keyword(rest_, {"nr"})) {
      header_.rows.size = take_size();
      header_.sized_apart = true;
    } else if (take_keyword(rest_, {"nc"})) {
      header_.columns.size = take_size();
    } else if (take_keyword(rest_, {"nm"})) {
      header_.matrices = take_size();
    } else if (take_keyword(rest_, {"format"})) {
      read_format();
    } else if (take_keyword(rest_, {"diagonal"})) {
      header_.diagonal = !take_keyword(rest_, {"absent"});
      if (header_.diagonal && !take_keyword(rest_, {"present"}))
        fail_expecting("PRESENT or ABSENT");
    } else if (take_keyword(rest_, {"matrix", "level"})) {
      DlAxis levels;
      read_labels(levels);
      if (levels.embedded) input_->fail(rest_, "embedded matrix labels are not supported");
      header_.matrix_labels = std::move(levels.labels);
    } else if (take_keyword(rest_, {"row"})) {
      read_labels(header_.rows);
    } else if (take_keyword(rest_, {"col", "column"})) {
      read_labels(header_.columns);
    } else {
      const std::string_view start = rest_;
      read_labels(header_.rows);
      rest_ = start;
      read_labels(header_.columns);
    }
  }

  [[noreturn]] void fail_expecting(std::string_view what) {
    const auto found = take_dl_item(*input_, rest_);
    input_->fail(found.value_or(rest_), fmt::format("expected {}, but found {}", what,
                                                    found ? in_quotes(*found) : "the file's end"));
  }

  std::uint64_t take_size() {
    std::string_view after = rest_;
    const auto size = to_count(take_dl_item(*input_, after).value_or(""));
    if (!size) fail_expecting("a count");
    rest_ = after;
    return *size;
  }

  void read_format() {
    header_.two_mode = false;
    if (take_keyword(rest_, {"fullmatrix", "fm"})) {
      header_.format = DlFormat::full_matrix;
    } else if (take_keyword(rest_, {"upperhalf", "uh"})) {
      header_.format = DlFormat::upper_half;
    } else if (take_keyword(rest_, {"lowerhalf", "lh"})) {
      header_.format = DlFormat::lower_half;
    } else if (take_keyword(rest_, {"nodelist1b", "nl1b"})) {
      header_.format = DlFormat::counted_node_list;
    } else if (take_keyword(rest_, {"edgelist", "edgelist1", "el1"})) {
      header_.format = DlFormat::edge_list;
    } else if (take_keyword(rest_, {"nodelist", "nodelist1", "nl1"})) {
      header_.format = DlFormat::node_list;
    } else if (take_keyword(rest_, {"edgelist2", "el2"})) {
      header_.format = DlFormat::edge_list;
      header_.two_mode = true;
    } else if (take_keyword(rest_, {"nodelist2", "nl2"})) {
      header_.format = DlFormat::node_list;
      header_.two_mode = true;
    } else {
      fail_expecting(
          "FULLMATRIX, UPPERHALF, LOWERHALF, an EDGELIST or a NODELIST, which UCINET can export");
    }
  }

  void read_labels(DlAxis& axis) {
    if (!take_keyword(rest_, {"labels"})) fail_expecting("N, NR, NC, NM, FORMAT, LABELS or DATA");
    const bool embedded = take_keyword(rest_, {"embedded"});
    take_mark(rest_, ':');
    axis.embedded |= embedded;
    if (embedded) return;
    axis.labels.clear();
    while (!starts_command(rest_)) {
      check_stop(input_->context);
      const auto label = take_dl_item(*input_, rest_);
      if (!label) fail_expecting("DATA:");
      axis.labels.push_back(*label);
    }
  }

  const Input* input_;
  std::string_view rest_;
  DlHeader header_;
};

}  // namespace

std::optional<std::string_view> take_dl_item(const Input& input, std::string_view& text) {
  skip_dl_separators(text);
  if (text.empty()) return std::nullopt;
  const bool quoted = text[0] == '"';
  const std::size_t end = quoted ? text.find_first_of("\"\r\n", 1)
                                 : std::ranges::find_if(text, is_dl_separator) - text.begin();
  if (quoted && (end == std::string_view::npos || text[end] != '"')) {
    input.fail(text, "the label has no closing quote");
  }
  const std::string_view item = quoted ? text.substr(1, end - 1) : text.substr(0, end);
  text.remove_prefix(quoted ? end + 1 : end);
  return item;
}

DlHeader read_dl_header(const Input& input) { return DlHeaderReader(input).read(); }

// An edge list may start with a node called DL, so a command must follow.
bool sniff_dl(const Input& input) {
  std::string_view text = input.text.substr(0, 4096);
  if (!take_keyword(text, {"dl"})) return false;
  if (starts_command(text) || input.extension() == "dl") return true;
  return take_keyword(text, {"n", "nr"}) && lower_case(text).find("data:") != std::string::npos;
}

}  // namespace nodekin::io
