#include "eval/split_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/wording.hpp"
#include "graph/ends.hpp"
#include "graph/split.hpp"
#include "io/delimited/headings.hpp"
#include "nodekin/version.hpp"
#include "nodekin/write.hpp"

namespace nodekin {
namespace {

using Json = nlohmann::json;

constexpr const char* description_name = "split.json";
constexpr const char* split_format = "nodekin-split";
constexpr unsigned split_format_version = 1;

// Tells accidental differences apart. It is no defence against forgery.
class Checksum {
 public:
  template <class Values>
  void add(const Values& values) {
    for (const auto value : values) add_bits(bits_of(value));
    add_bits(values.size());
  }
  void add_graph(const Graph& graph) {
    add(graph.out().offsets);
    add(graph.out().targets);
    add(graph.out().weights);
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  static std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }
  static std::uint64_t bits_of(Pair pair) {
    return (std::uint64_t{pair.source} << 32U) | pair.target;
  }
  static std::uint64_t bits_of(char byte) { return static_cast<unsigned char>(byte); }
  static std::uint64_t bits_of(std::unsigned_integral auto value) { return value; }
  void add_bits(std::uint64_t bits) { state_ = mix_bits(state_ + bits + 1); }

  std::uint64_t state_ = 0;
};

Json describe_graph(const Graph& graph) {
  Checksum sum;
  sum.add(graph.names().bytes);
  sum.add(graph.names().offsets);
  sum.add(graph.node_set().sides);
  sum.add_graph(graph);
  return {{"nodes", graph.nodes()},       {"edges", graph.edges()},
          {"directed", graph.directed()}, {"weighted", graph.weighted()},
          {"two_mode", graph.two_mode()}, {"checksum", sum.text()}};
}

Json describe_runs(const Graph& graph, const LinkProtocol& protocol, const Context& context) {
  Json runs;
  for (unsigned run = 0; run < protocol.splits(); ++run) {
    const LinkSplit split = link_split(graph, protocol, run, context);
    Checksum sum;
    sum.add_graph(split.training);
    sum.add(split.positives);
    runs.push_back({{"training_edges", split.training.edges()},
                    {"test_edges", split.positives.size()},
                    {"checksum", sum.text()}});
  }
  return runs;
}

// Pairs are stored as their ends' places in `nodes.tsv`, one after another.
std::vector<Node> ends_of(std::span<const Pair> pairs) {
  std::vector<Node> ends;
  for (const auto [source, target] : pairs) ends.insert(ends.end(), {source, target});
  return ends;
}

std::vector<Pair> pairs_of(const Json& ends) {
  std::vector<Pair> pairs;
  for (std::size_t index = 0; index < ends.size(); index += 2) {
    pairs.push_back({ends.at(index), ends.at(index + 1)});
  }
  return pairs;
}

Json describe_protocol(const LinkProtocol& protocol, const Context& context) {
  Json fields{{"seed", context.seed},
              {"runs", protocol.splits()},
              {"holdout", protocol.holdout},
              {"keep_connected", protocol.keep_connected},
              {"temporal", protocol.temporal},
              {"all_nodes", protocol.all_nodes},
              {"cold_start", protocol.cold_start},
              {"samples", protocol.samples}};
  if (protocol.test) {
    fields["test"] = {{"links", ends_of(*protocol.test)},
                      {"non_links", ends_of(protocol.test_negatives)},
                      {"unknown", protocol.unknown_test_pairs}};
  }
  return fields;
}

StoredSplits parse_protocol(const Json& fields) {
  LinkProtocol protocol{.runs = fields.at("runs"),
                        .holdout = fields.at("holdout"),
                        .keep_connected = fields.at("keep_connected"),
                        .temporal = fields.at("temporal"),
                        .samples = fields.at("samples"),
                        .all_nodes = fields.at("all_nodes"),
                        .cold_start = fields.at("cold_start")};
  if (const auto test = fields.find("test"); test != fields.end()) {
    protocol.test = pairs_of(test->at("links"));
    protocol.test_negatives = pairs_of(test->at("non_links"));
    protocol.unknown_test_pairs = test->at("unknown");
  }
  return {std::move(protocol), fields.at("seed")};
}

// Discarded if the file is missing or is not JSON.
Json read_description(const std::filesystem::path& folder) {
  std::ifstream file(folder / description_name);
  return Json::parse(file, nullptr, false);
}

bool is_split_file(const std::string& name) {
  const auto numbered = [&](std::string_view start) {
    return name.starts_with(start) && name.ends_with(".tsv") &&
           name.find_first_not_of("0123456789", start.size()) == name.size() - 4;
  };
  return name == description_name || name == "nodes.tsv" || numbered("train-") ||
         numbered("test-") || numbered("negatives-") || numbered("events-");
}

Table from_left(Table table) {
  auto& sources = std::get<NodeColumn>(table.columns[0].cells);
  auto& targets = std::get<NodeColumn>(table.columns[1].cells);
  const Graph& graph = sources.graph;
  if (!graph.two_mode() || graph.directed()) return table;
  for (std::size_t row = 0; row < sources.size(); ++row) {
    if (graph.node_set().sides[sources.nodes[row]] == 1)
      std::swap(sources.nodes[row], targets.nodes[row]);
  }
  return table;
}

// Headings that make a file of pairs read back as two-mode: the graph's own, if they say that.
Table with_side_headings(Table table, const Graph& graph) {
  if (!graph.two_mode() || table.columns[0].name != "source") return table;
  // No headings can give the sides if arcs leave both.
  if (graph.directed() && leaves_right_side(graph, graph.out())) return table;
  const auto& [left, right] = graph.build_report().headings;
  const std::array<std::string_view, 2> own{left, right};
  const bool telling = io::Headings(own).implied(0, 1).two_mode;
  table.columns[0].name = telling ? left : "user";
  table.columns[1].name = telling ? right : "item";
  return table;
}

Table edge_table(const Graph& graph, const Context& context) {
  Table table = pair_table(graph, edge_list(graph.out(), graph.directed(), context));
  if (graph.weighted()) {
    table.columns.push_back(
        {"weight", edge_values(graph.out(), graph.directed(), graph.out().weights)});
  }
  // Gephi's column. Without it the file would be read back as undirected.
  if (graph.directed()) {
    table.columns.push_back({"type", std::vector<std::string>(table.rows(), "Directed")});
  }
  return table;
}

Table node_table(const Graph& graph) {
  NodeColumn nodes{graph, Buffer<Node>(graph.nodes())};
  std::iota(nodes.nodes.begin(), nodes.nodes.end(), 0);
  Table table{{{"node", std::move(nodes)}}};
  std::vector<std::string> sides;
  for (const std::uint8_t side : graph.node_set().sides)
    sides.emplace_back(side == 0 ? "left" : "right");
  if (graph.two_mode()) table.columns.push_back({"side", std::move(sides)});
  return table;
}

}  // namespace

Table pair_table(const Graph& graph, std::span<const Pair> pairs) {
  NodeColumn sources{graph};
  NodeColumn targets{graph};
  for (const auto [source, target] : pairs) {
    sources.nodes.push_back(source);
    targets.nodes.push_back(target);
  }
  return from_left({{{"source", std::move(sources)}, {"target", std::move(targets)}}});
}

bool is_split_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / description_name, ignored);
}

void write_split_folder(const std::filesystem::path& folder, const Graph& graph,
                        const LinkProtocol& protocol, const Context& context) {
  const std::string where = printable(folder.string());
  const Json description{{"format", split_format},
                         {"version", split_format_version},
                         {"written_by", fmt::format("nodekin {}", version())},
                         {"graph", describe_graph(graph)},
                         {"protocol", describe_protocol(protocol, context)},
                         {"runs", describe_runs(graph, protocol, context)}};
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  const std::filesystem::directory_iterator files =
      failure ? std::filesystem::directory_iterator()
              : std::filesystem::directory_iterator(folder, failure);
  if (failure) throw Error(fmt::format("cannot make the folder {}: {}", where, failure.message()));
  // The same splits only get back the files that they have lost.
  const bool same = read_description(folder) == description;
  for (const std::filesystem::directory_entry& file : files) {
    if (same || !is_split_file(file.path().filename())) continue;
    throw UsageError(
        fmt::format("{} already has {}, which is not of these splits; give {} a new folder", where,
                    file.path().filename().string(), option("write-split")));
  }

  const auto write = [&](const std::string& name, Table table) {
    const std::filesystem::path path = folder / (name + ".tsv");
    if (std::filesystem::exists(path, failure)) return;
    Output output(path);
    write_table(output, with_side_headings(std::move(table), graph), TableFormat::tsv, context);
    output.commit();
  };
  for (unsigned run = 0; run < protocol.splits(); ++run) {
    const LinkSplit split = link_split(graph, protocol, run, context);
    const std::string number = std::to_string(run + 1);
    write("train-" + number, edge_table(split.training, context));
    write("test-" + number, pair_table(graph, split.positives));
    if (!split.negatives.empty()) write("negatives-" + number, pair_table(graph, split.negatives));
    if (!graph.build_report().events.times.empty()) {
      write("events-" + number, from_left(event_table(split.training)));
    }
  }
  write("nodes", node_table(graph));
  Output output(folder / description_name);
  output.write(description.dump(protocol.test ? -1 : 2) + "\n", context);
  output.commit();
  note(context, fmt::format("wrote {} to {}; judge scores made from them with {}",
                            counted(protocol.splits(), "split"), where, option("split", where)));
}

StoredSplits read_split_folder(const std::filesystem::path& folder, const Graph& graph,
                               const Context& context) {
  const std::string where = printable(folder.string());
  if (!is_split_folder(folder)) {
    throw Error({Code::missing_file, fmt::format("{} has no {}; make a folder of splits with {}",
                                                 where, description_name, option("write-split"))});
  }
  try {
    const Json description = read_description(folder);
    if (description.at("format") != split_format ||
        description.at("version") != split_format_version) {
      throw Error(
          fmt::format("{} is not version {} of the format of splits; a newer nodekin may read it",
                      where, split_format_version));
    }
    if (description.at("graph") != describe_graph(graph)) {
      throw Error(
          fmt::format("{} holds splits of another graph; give the same file, with the same "
                      "reading options, as when they were written",
                      where));
    }
    StoredSplits stored = parse_protocol(description.at("protocol"));
    Context seeded = silent(context);
    seeded.seed = stored.seed;
    if (description.at("runs").size() != stored.protocol.splits() ||
        description.at("runs") != describe_runs(graph, stored.protocol, seeded)) {
      throw Error(
          fmt::format("{} does not give the splits that it was written with; the graph's "
                      "times or attributes differ, or {} was edited",
                      where, description_name));
    }
    return stored;
  } catch (const Json::exception&) {
    throw Error(
        fmt::format("the {} of {} is damaged; write the splits again", description_name, where));
  }
}

}  // namespace nodekin
