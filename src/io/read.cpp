// Reading a graph: text, then the format's parser, then names, then the builder.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/wording.hpp"
#include "io/bytes.hpp"
#include "io/formats.hpp"
#include "io/naming.hpp"
#include "nodekin/error.hpp"

namespace nodekin::io {
namespace {

const Format* named_format(const std::string& name) {
  if (name.empty()) return nullptr;
  std::string key = lower_case(name);
  constexpr std::array<std::string_view, 5> edge_lists{"csv", "tsv", "snap", "konect", "ncol"};
  if (std::ranges::count(edge_lists, key) != 0) key = "edgelist";
  const auto found = std::ranges::find(formats(), key, &Format::name);
  if (found != formats().end()) return &*found;
  throw UsageError(fmt::format("unknown format {}; {} takes {}", in_quotes(name), option("from"),
                               fmt::join(graph_formats(), ", ")));
}

// Text in a format that is not read, which might otherwise pass for an edge list.
void refuse_foreign_text(const Input& input) {
  std::string start = lower_case(input.text.substr(0, 200));
  std::erase_if(start, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
  const auto starts = [&](std::initializer_list<std::string_view> openings) {
    return std::ranges::any_of(openings, [&](auto opening) { return start.starts_with(opening); });
  };
  const std::string extension = input.extension();
  std::string_view kind;
  if (starts({"{\"", "[{", "[["})) kind = "JSON";
  if (starts({"<?xml"})) kind = "XML, but neither GraphML nor GEXF";
  if (starts({"<!doctypehtml", "<html"})) kind = "a web page, perhaps from a failed download";
  if (extension == "dot" || extension == "gv" ||
      (starts({"digraph", "graph", "strict"}) &&
       input.text.substr(0, 200).find("{\n") != std::string::npos)) {
    kind = "Graphviz DOT";
  }
  if (starts({"nodedef>", "dln=", "dl,n="})) kind = "GDF or UCINET DL";
  if (extension == "lgl" || extension == "tgf" || starts({"leda.graph"})) kind = "LGL, TGF or LEDA";
  const std::string lines = fmt::format("\n{}", input.text.substr(0, 2000));
  if (starts({"c", "p"}) && (lines.find("\np sp ") != std::string::npos ||
                             lines.find("\np edge ") != std::string::npos)) {
    kind = "DIMACS";
  }
  if (kind.empty()) return;
  input.fail(fmt::format("this is {}; the formats that can be read are {}", kind,
                         fmt::join(graph_formats(), ", ")));
}

const Format& choose_format(const Input& input) {
  const Format& format =
      *std::ranges::find_if(formats(), [&](const Format& known) { return known.sniff(input); });
  if (format.name == "edgelist" || format.name == "adjlist") refuse_foreign_text(input);
  return format;
}

Graph read(Bytes bytes, const Format* format, ReadOptions options, const Context& context) {
  bytes = to_text(std::move(bytes), options.encoding, options.member, context);
  const Input input{bytes.view, bytes.name, options, context};
  if (format == nullptr) format = &choose_format(input);
  if ((!format->has_columns && !options.columns.empty()) ||
      (format->name != "edgelist" && !options.time_column.empty())) {
    input.fail(fmt::format("{} and {} are for edge lists, but this is read as {}",
                           option("columns"), option("time"), format->name));
  }
  if (!options.member.empty() && format->name == "edgelist") {
    input.fail(fmt::format("there is no member {}; leave out {}", in_quotes(options.member),
                           option("member")));
  }
  Parsed parsed = format->parse(input);
  NodeSet nodes = name_nodes(parsed, input);
  bytes.owner.reset();  // The text and the rows are never in memory together.
  return build_parsed(std::move(nodes), std::move(parsed), input,
                      fmt::format("{} ({}): ", printable(input.name), format->name));
}

}  // namespace

Graph read_graph_from_memory(std::string_view bytes, const std::string& name,
                             const ReadOptions& options, const Context& context) {
  return read({bytes, name}, named_format(options.format), options, context);
}

}  // namespace nodekin::io

namespace nodekin {

Graph read_graph(const std::string& path, const ReadOptions& options, const Context& context) {
  const io::Format* format = io::named_format(options.format);
  return io::read(io::load_bytes(path, context), format, options, context);
}

}  // namespace nodekin
