// The libFuzzer target for every reader. NODEKIN_FUZZ_TARGET names one: a graph format, `detect`
// for any bytes (compressed ones too), or `tables` for the files that name a graph's nodes.
//
// A reader may refuse its input, in words that are safe to print. Otherwise its result must be
// sound. The options follow from the input's length, so that seeds and findings stay plain files.
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include "core/random.hpp"
#include "core/wording.hpp"
#include "io/formats.hpp"
#include "io/naming.hpp"
#include "nodekin/attributes.hpp"
#include "nodekin/error.hpp"

namespace nodekin {
namespace {

// The small budget keeps a declared size from slowing the run.
const Context context{.threads = 1, .memory = 1'000'000};

// Nothing catches this, so libFuzzer reports it.
void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

void check_message(std::string message) {
  std::erase(message, '\n');
  require(printable(message) == message, "a message is not printable");
}

template <class Read>
void attempt(const Read& read) {
  try {
    read();
  } catch (const Error& error) {
    check_message(error.what());
  }
}

void check_graph(const Graph& graph) {
  check_message(graph.build_report().summary.text());
  const Adjacency& rows = graph.out();
  const auto& sides = graph.node_set().sides;
  require(graph.names().size() == graph.nodes(), "names and nodes differ in number");
  std::set<std::pair<int, std::string_view>> names;
  for (Node node = 0; node < graph.nodes(); ++node) {
    const std::string_view name = graph.names()[node];
    require(names.emplace(sides.empty() ? 0 : sides[node], name).second && io::is_utf8(name),
            "a name repeats on its side, or is not UTF-8");
    const auto row = rows.neighbours(node);
    require(std::ranges::adjacent_find(row, std::greater_equal()) == row.end(),
            "a row is unsorted");
    for (const Node target : row) {
      require(target < graph.nodes() && target != node, "a target is out of range, or a loop");
      require(graph.directed() || rows.contains(target, node), "an edge has no mirror");
      require(sides.empty() || sides[node] != sides[target], "an edge stays on one side");
    }
  }
  for (const Attribute& attribute : graph.node_set().attributes) {
    const auto size = [](const auto& values) { return values.size(); };
    require(std::visit(size, attribute.values) == graph.nodes(), "an attribute has a wrong length");
    const auto* texts = std::get_if<Names>(&attribute.values);
    for (Node node = 0; texts != nullptr && node < graph.nodes(); ++node) {
      require(io::is_utf8((*texts)[node]), "an attribute is not UTF-8");
    }
  }
  for (const double weight : rows.weights) {
    require(std::isfinite(weight) && weight != 0, "a weight is zero or not finite");
  }
}

void fuzz_graph(std::string_view bytes, const std::string& target) {
  Random random(bytes.size());
  const auto sometimes = [&] { return random.below(6) == 0; };
  const auto rarely = [&] { return random.below(36) == 0; };
  ReadOptions options{.format = target == "detect" ? "" : target};
  if (sometimes()) options.two_mode = random.below(2) == 0;
  if (sometimes()) options.build.direction = static_cast<Direction>(random.below(3));
  if (sometimes()) options.build.duplicates = static_cast<Duplicates>(random.below(6));
  if (sometimes()) options.build.negative = static_cast<Negative>(random.below(3));
  if (sometimes()) options.naming = static_cast<Naming>(random.below(3));
  if (rarely()) options.member = "2";
  if (rarely()) options.encoding = "latin1";
  if (rarely()) options.columns = {"source", "target", "flow"};
  if (target == "edgelist" && sometimes()) options.columns = {"2", "1", "3"};
  if (target == "edgelist" && sometimes()) options.time_column = "4";
  options.build.unweighted = sometimes();
  options.skip_missing_weights = sometimes();
  if (target == "edgelist" || target == "adjlist") {
    options.missing_node = static_cast<MissingNode>(random.below(3));
  }
  const char* name = sometimes() ? "in.graph" : "in";
  // SIF is checked more closely if only the file's name says that it is SIF.
  if (target == "sif" && random.below(2) == 0) {
    name = "in.sif";
    options.format.clear();
  }
  attempt([&] { check_graph(io::read_graph_from_memory(bytes, name, options, context)); });
}

// One graph has attributes to merge with, one has sides, and one has the same id on both sides.
void fuzz_attributes(const std::string& path, std::size_t size) {
  static const auto read = [](std::string_view text) {
    return io::read_graph_from_memory(text, "in", {}, context);
  };
  static const std::array graphs{
      read(R"(graph { a [symbol=x, size=2]; a -- b -- 1 -- 2 -- "Zoë" })"),
      read("user,item\na,1\nb,1\nb,2\n"), read("user,item\n1,1\n2,1\n2,a\n")};
  const AttributeOptions options{.side = size % 5 == 0 ? "right" : ""};
  for (const Graph& graph : graphs) {
    attempt([&] {
      const Graph joined = read_attributes(path, graph, options, context);
      check_graph(joined);
      require(joined.nodes() >= graph.nodes() && joined.out().targets == graph.out().targets,
              "attributes changed the edges");
    });
  }
}

void fuzz_tables(std::string_view bytes) {
  static const Graph graph = io::read_graph_from_memory(
      "source,target\na,b\nb,1\n1,2\n\"c, d\",a\n2,Zoë\n", "in", {}, context);
  static const int file = memfd_create("table", 0);
  require(ftruncate(file, 0) == 0 &&
              pwrite(file, bytes.data(), bytes.size(), 0) == static_cast<ssize_t>(bytes.size()),
          "cannot hold the input");
  const std::string path = fmt::format("/proc/self/fd/{}", file);
  const LookupOptions options{.skip_unknown = bytes.size() % 2 == 0};
  const auto check = [](Node node) { require(node < graph.nodes(), "a node is out of range"); };
  attempt([&] { std::ranges::for_each(read_nodes(path, graph, options, context), check); });
  attempt([&] {
    for (const Pair pair : read_pairs(path, graph, options, context)) {
      check(std::max(pair.source, pair.target));
    }
  });
  attempt([&] {
    const ScoredPairs scored = read_scored_pairs(path, graph, options, context);
    require(scored.pairs.size() == scored.values.size(), "pairs and scores differ in number");
  });
  attempt([&] {
    for (const NodeLabel& label : read_labels(path, graph, options, context)) check(label.node);
  });
  attempt([&] {
    const TextTable table = read_table(path, {}, context);
    for (const auto& row : table.rows) require(row.size() == table.header.size(), "a ragged row");
  });
  fuzz_attributes(path, bytes.size());
}

std::string chosen_target() {
  // JSON has several layouts, each with a reader and seeds of its own.
  constexpr std::array other_targets{"detect", "tables", "cyjs", "cx"};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets variables
  const char* variable = std::getenv("NODEKIN_FUZZ_TARGET");
  std::string target = variable == nullptr ? "detect" : variable;
  require(
      std::ranges::count(other_targets, target) + std::ranges::count(graph_formats(), target) == 1,
      "NODEKIN_FUZZ_TARGET names no target");
  return target;
}

}  // namespace
}  // namespace nodekin

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::string target = nodekin::chosen_target();
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (target == "tables") {
    nodekin::fuzz_tables(bytes);
  } else {
    nodekin::fuzz_graph(bytes, target);
  }
  return 0;
}
