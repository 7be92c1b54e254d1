#include "io/delimited/odd_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/numbering.hpp"
#include "io/question.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t names_per_step = std::size_t{1} << 16U;

// Letter case counts, since Nan is a person and Na an element.
bool is_sure_mark(std::string_view name) {
  constexpr std::array<std::string_view, 10> marks{"-",   "NULL", "NaN",   "N/A",     "<NA>",
                                                   "\\N", "#N/A", "#REF!", "#VALUE!", "#NAME?"};
  return std::ranges::count(marks, name) != 0;
}

// These also name a country, a gene or a word.
bool is_possible_mark(std::string_view name) {
  constexpr std::array<std::string_view, 6> marks{"NA", "nan", "null", "None", "n/a", "?"};
  return std::ranges::count(marks, name) != 0;
}

bool is_missing_mark(std::string_view name) {
  constexpr std::string_view initials = "-Nn<\\#?";
  return initials.find(name[0]) != std::string_view::npos &&
         (is_sure_mark(name) || is_possible_mark(name));
}

// The plain name of an integer. Nothing for any other name.
std::optional<std::string> plain_integer(std::string_view name) {
  if (std::ranges::all_of(name, is_digit)) return std::string(name);
  const auto number = to_number(name);
  const bool as_float = name.find_first_of(".+") != std::string_view::npos;
  if (!number || !as_float || !is_digit(name[0]) || *number != std::floor(*number) ||
      *number >= 0x1p53) {
    return std::nullopt;
  }
  return std::to_string(static_cast<std::uint64_t>(*number));
}

}  // namespace

bool skips_node(const Input& input, std::string_view cell) {
  return input.options.missing_node == MissingNode::skip && (cell.empty() || is_missing_mark(cell));
}

void ask_about_missing_nodes(const Input& input, const Sniffed& sniffed, Parsed& parsed) {
  if (input.options.missing_node != MissingNode::automatic) return;
  const Names& ids = parsed.ids;
  std::string_view mark;
  std::size_t numbers = 0;
  std::size_t words = 0;
  parallel_each(serial(input.context), ids.size(), names_per_step, [&](std::size_t node) {
    const std::string_view name = ids[node];
    if (is_digit(name[0])) {
      ++numbers;
    } else if (!is_missing_mark(name)) {
      ++words;
    } else if (!is_sure_mark(mark)) {
      mark = name;
    }
  });
  if (mark.empty()) return;
  if (is_sure_mark(mark) || (numbers != 0 && words == 0)) {
    ask(input, sniffed, fmt::format("{} could be a missing value or a node", in_quotes(mark)),
        {option("missing-node", "skip"), option("missing-node", "keep")});
  }
  parsed.remarks.push_back(
      fmt::format("{} is a node (see {})", in_quotes(mark), option("missing-node", "skip")));
}

void merge_notations(Parsed& parsed, const Context& context) {
  Interner plain;
  Buffer<Node> merged;
  const auto& bytes = parsed.ids.bytes;
  const std::string_view all(bytes.data(), bytes.size());
  if (all.find('.') == std::string_view::npos && all.find('+') == std::string_view::npos) return;
  for (std::size_t node = 0; node < parsed.ids.size(); ++node) {
    if (node % names_per_step == 0) check_stop(context);
    const auto name = plain_integer(parsed.ids[node]);
    if (!name) return;
    merged.push_back(plain.intern(*name));
  }
  if (plain.size() == parsed.ids.size()) return;
  parsed.remarks.emplace_back("integers written both as 7 and as 7.0 are one node");
  parsed.ids = std::move(plain).take_names();
  for (Buffer<Node>* ends : {&parsed.records.sources, &parsed.records.targets}) {
    parallel_each(context, ends->size(), names_per_step,
                  [&](std::size_t record) { (*ends)[record] = merged[(*ends)[record]]; });
  }
  put_in_node_order(parsed, context);
}

}  // namespace nodekin::io
