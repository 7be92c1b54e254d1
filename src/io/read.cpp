// Reading a graph: text, then the format's parser, then names, then the builder.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/delimited/parsers.hpp"
#include "io/formats.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/naming.hpp"
#include "io/question.hpp"
#include "io/sources/source.hpp"
#include "io/spellings.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

const Format* named_format(const std::string& name) {
  if (name.empty() || find_binary_format(name)) return nullptr;
  std::string key = lower_case(name);
  constexpr std::array<std::string_view, 5> edge_lists{"csv", "tsv", "snap", "konect", "ncol"};
  if (std::ranges::count(edge_lists, key) != 0) key = "edgelist";
  constexpr std::array<std::string_view, 4> json_layouts{"node-link", "cyjs", "cx", "cx2"};
  if (std::ranges::count(json_layouts, key) != 0) key = "json";
  const auto found = std::ranges::find(formats(), key, &Format::name);
  if (found != formats().end()) return &*found;
  throw UsageError(fmt::format("unknown format {}; {} takes {}, parquet, arrow or workbook",
                               in_quotes(name), option("from"), fmt::join(graph_formats(), ", ")));
}

const Format& choose_format(const Input& input) {
  const Format& format =
      *std::ranges::find_if(formats(), [&](const Format& known) { return known.sniff(input); });
  if (format.name == "edgelist" || format.name == "adjlist") refuse_foreign_text(input);
  return format;
}

bool is_delimited(const Format& format) {
  return format.name == "edgelist" || format.name == "matrix" || format.name == "adjlist";
}

void refuse_idle_options(const Input& input, const Format& format) {
  const ReadOptions& options = input.options;
  const bool edge_list = format.name == "edgelist";
  const bool delimited = is_delimited(format);
  for (const auto& [name, idle] : {
           std::pair{"columns", !format.has_columns && !options.columns.empty()},
           {"time", !edge_list && !options.time_column.empty()},
           {"since", !edge_list && !options.since.empty()},
           {"until", !edge_list && !options.until.empty()},
           {"missing-node", !edge_list && format.name != "adjlist" &&
                                options.missing_node != MissingNode::automatic},
           {"separator", !delimited && !options.separator.empty()},
           {options.header == true ? "header" : "no-header", !delimited && options.header},
           {"skip-rows", !delimited && options.skip_rows},
       }) {
    if (idle)
      input.fail(
          fmt::format("{} is for edge lists, but this is read as {}", option(name), format.name));
  }
  if (!options.member.empty() && edge_list) {
    input.fail(fmt::format("there is no member {}; leave out {}", in_quotes(options.member),
                           option("member")));
  }
}

// Sets `format` if it is null.
Parsed parse_as(const Input& input, const Format*& format) {
  if (format == nullptr) format = &choose_format(input);
  refuse_idle_options(input, *format);
  return format->parse(input);
}

// Only edge lists can be joined.
void require_edge_list(const Input& input, const Format* named) {
  const Format& format = named != nullptr ? *named : choose_format(input);
  if (format.name == "edgelist") return;
  input.fail(
      fmt::format("only edge lists can be joined, and this is read as {}; name one file, or say {}",
                  format.name, option("from", "edgelist")));
}

// If not, as in a matrix, the columns are read as text.
bool columns_list_edges(const Source& source, const Format* named, ReadOptions options,
                        const Context& context) {
  if (named != nullptr) return named->name == "edgelist";
  if (!options.columns.empty()) return true;
  const Text head = source.head(options);
  try {
    return !sniff_matrix({head.view, head.name, options, context});
  } catch (const Question&) {
    return false;
  }
}

Graph read(Source source, const Format* format, ReadOptions options, const Context& context) {
  if (source.format() && format != nullptr && !is_delimited(*format)) {
    throw Error(fmt::format("a table of cells cannot be read as {}; leave out {}", format->name,
                            option("from")));
  }
  if (source.columns() != nullptr && columns_list_edges(source, format, options, context)) {
    return source.columns()->read_edges(options);
  }
  const bool typed = source.format().has_value();
  Text bytes =
      std::move(source).text(options, [&](const Input& part) { require_edge_list(part, format); });
  if (!bytes.parts.empty()) format = named_format("edgelist");
  const Input input{bytes.view, bytes.name, options, context, bytes.parts};
  Parsed parsed;
  try {
    parsed = parse_as(input, format);
  } catch (const Question& question) {
    const Context quiet = silent(context);
    throw_with_offers(question, options, [&](const ReadOptions& offered) {
      const Input again{bytes.view, bytes.name, offered, quiet};
      const Format* named = named_format(offered.format);
      Parsed trial = parse_as(again, named);
      name_nodes(trial, again);
    });
  }
  if (typed) parsed.records.id_types.fill(IdType::number);
  if (format->name == "edgelist" || format->name == "adjlist")
    refuse_rounded_ids(parsed.ids, input);
  merge_spellings(parsed, context);
  NodeSet nodes = name_nodes(parsed, input);
  bytes.owner.reset();  // The text and the rows are never in memory together.
  return build_parsed(std::move(nodes), std::move(parsed), input,
                      fmt::format("{} ({}): ", printable(input.name), format->name));
}

}  // namespace

Graph read_graph_from_memory(std::string_view bytes, const std::string& name,
                             const ReadOptions& options, const Context& context) {
  return read({Bytes{bytes, name}, context}, named_format(options.format), options, context);
}

}  // namespace nodekin::io

namespace nodekin {

Graph read_graph(const std::string& path, const ReadOptions& options, const Context& context) {
  const io::Format* format = io::named_format(options.format);
  return io::read({path, context}, format, options, context);
}

}  // namespace nodekin
