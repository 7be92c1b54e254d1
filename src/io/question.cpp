#include "io/question.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/wording.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::size_t shown_rows = 4;
constexpr std::size_t shown_columns = 12;
constexpr std::size_t shown_letters = 24;
constexpr std::size_t most_offers = 3;
// Each trial may parse the whole file.
constexpr std::size_t most_trials = 10;

std::string shortened(std::string_view cell) {
  std::size_t end = 0;
  for (std::size_t letters = 0; end < cell.size() && letters < shown_letters; ++letters) {
    end += std::max<std::size_t>(1, utf8_length(cell.substr(end)));
  }
  return printable(cell.substr(0, end)) + (end < cell.size() ? "..." : "");
}

// The header and the first rows, under the numbers of their columns.
std::string first_rows(const Sniffed& sniffed) {
  std::vector<std::span<const std::string_view>> rows;
  if (!sniffed.header.empty()) rows.emplace_back(sniffed.header);
  for (const TextRow& row : sniffed.sample()) {
    if (rows.size() < shown_rows) rows.emplace_back(row.cells);
  }
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.size());
  std::vector<std::string> lines(rows.size() + 1);
  for (std::size_t column = 0; column < std::min(width, shown_columns); ++column) {
    std::vector<std::string> cells{std::to_string(column + 1)};
    for (const auto& row : rows) cells.push_back(column < row.size() ? shortened(row[column]) : "");
    const auto letters = [](const std::string& cell) {
      return std::ranges::count_if(cell, [](unsigned char byte) { return byte >> 6U != 2; });
    };
    const auto widest = letters(std::ranges::max(cells, {}, letters));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      lines[line].append("  ").append(cells[line]).append(widest - letters(cells[line]), ' ');
    }
  }
  if (width > shown_columns) lines[0] += fmt::format("  ... {}", width);
  std::string text;
  for (const std::string& line : lines)
    text.append("\n").append(line, 0, line.find_last_not_of(' ') + 1);
  return text;
}

void apply(const Reference& given, ReadOptions& options) {
  const std::string& name = given.name;
  if (name == "columns") {
    options.columns = {""};
    for (const char letter : given.value) {
      if (letter == ',') {
        options.columns.emplace_back();
      } else {
        options.columns.back() += letter;
      }
    }
  } else if (name == "time") {
    options.time_column = given.value;
  } else if (name == "from") {
    options.format = given.value;
  } else if (name == "skip-rows") {
    options.skip_rows = to_count(given.value).value();
  } else if (name == "header" || name == "no-header") {
    options.header = name == "header";
  } else if (name == "missing-node") {
    options.missing_node = given.value == "skip" ? MissingNode::skip : MissingNode::keep;
  } else if (name == "two-mode" || name == "one-mode") {
    options.two_mode = name == "two-mode";
  } else if (name == "directed") {
    options.build.direction = Direction::directed;
  } else if (name == "negative") {
    options.build.negative = Negative::skip;
  } else {
    throw std::logic_error("an offer has the unknown option " + name);
  }
}

struct OfferSearch {
  const ReadOptions& given;
  const std::function<void(const ReadOptions&)>& read;
  std::vector<std::string> lines;
  std::size_t trials = 0;

  // `offer` has the options so far, which `more` extends or replaces.
  void check(std::vector<Reference> offer, const Offer& more) {
    for (const Reference& part : Diagnostic{.markup = more}.references()) {
      std::erase_if(offer, [&](const Reference& old) { return old.name == part.name; });
      offer.push_back(part);
    }
    if (lines.size() == most_offers || trials++ >= most_trials) return;
    ReadOptions options = given;
    std::string line = "\ntry:";
    for (const Reference& part : offer) {
      apply(part, options);
      line.append(" ").append(option(part.name, part.value));
    }
    try {
      read(options);
      if (std::ranges::count(lines, line) == 0) lines.push_back(line);
    } catch (const Question& next) {
      for (const Offer& further : next.offers) check(offer, further);
    } catch (const Error& error) {
      if (error.diagnostic().code == Code::interrupted) throw;
    }
  }
};

}  // namespace

void ask(const Input& input, const Sniffed& sniffed, const std::string& doubt,
         std::vector<Offer> offers) {
  throw Question({Code::ambiguous_input,
                  fmt::format("{}: {}{}", printable(input.name), doubt, first_rows(sniffed))},
                 std::move(offers));
}

void throw_with_offers(const Question& question, const ReadOptions& options,
                       const std::function<void(const ReadOptions&)>& read) {
  OfferSearch search{options, read};
  for (const Offer& offer : question.offers) search.check({}, offer);
  Diagnostic message = question.diagnostic();
  for (const std::string& line : search.lines) message.markup += line;
  throw Error(std::move(message));
}

}  // namespace nodekin::io
