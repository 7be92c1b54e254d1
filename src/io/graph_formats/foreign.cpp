// Formats that are recognised but not read, each with a way to convert it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>

#include "core/wording.hpp"
#include "io/graph_formats/parsers.hpp"
#include "io/graph_formats/xml.hpp"
#include "io/scanner.hpp"

namespace nodekin::io {
namespace {

constexpr std::string_view with_gephi = "open it in Gephi, and export it as GraphML";
constexpr std::string_view with_cytoscape = "import it into Cytoscape, and export it as GraphML";

// The last three members are lists of words, any of which marks the format.
struct ForeignFormat {
  std::string_view name;
  std::string_view advice;
  std::string_view extensions;
  std::string_view openings;  // In lower case, with white space removed.
  std::string_view xml_roots;
};

// The first that matches is reported.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"a Git LFS pointer, not the file itself", "fetch the file with `git lfs pull`", "",
     "versionhttps://git-lfs"},
    {"a web page, perhaps from a failed download", "download the raw file instead", "",
     "<!doctypehtml <html", "html"},
    {"Netdraw's VNA", with_gephi, "vna", "*nodedata *nodeproperties *tiedata"},
    {"GUESS's GDF", with_gephi, "gdf", "nodedef>"},
    {"Tulip's TLP", with_gephi, "tlp", "(tlp\""},
    {"the Trivial Graph Format", "open it in yEd or Gephi, and save it as GraphML", "tgf"},
    {"LGL", "convert it with igraph: Graph.Read_Lgl(path).write_graphml('graph.graphml')", "lgl"},
    {"LEDA", "convert it with NetworkX: write_graphml(read_leda(path), 'graph.graphml')", "leda",
     "leda.graph #headersectionleda.graph"},
    {"graph6", "convert it with NetworkX: write_graphml(read_graph6(path), 'graph.graphml')", "g6",
     ">>graph6<<"},
    {"sparse6", "convert it with NetworkX: write_graphml(read_sparse6(path), 'graph.graphml')",
     "s6", ">>sparse6<<"},
    {"GraphStream's DGS", "convert it with GraphStream's FileSinkGraphML", "dgs", "dgs003 dgs004"},
    {"Cytoscape's nested network format", with_cytoscape, "nnf"},
    {"a Mermaid diagram", "write its arrows as rows of a source and a target", "mmd mermaid"},
    {"GXL", "convert it to DOT with Graphviz's `gxl2gv`", "", "", "gxl"},
    {"SBML", with_cytoscape, "", "", "sbml"},
    {"PSI-MI XML", "download the same data as PSI-MITAB, which is a table", "", "", "entryset"},
    {"a KEGG pathway", "import it into Cytoscape with KEGGscape, and export it as GraphML", "", "",
     "pathway"},
    {"RDF or BioPAX", "convert it with rdflib, or BioPAX with Cytoscape, to GraphML", "ttl",
     "@prefix @base<", "rdf"},
    {"an SVG drawing", "export the graph itself from the program that drew it", "", "", "svg"},
    {"XML, but not GraphML, GEXF or XGMML", "export the graph as one of those", "", "<?xml"},
});

template <class Test>
bool any_word(std::string_view words, const Test& test) {
  while (!words.empty()) {
    if (test(take_word(words))) return true;
  }
  return false;
}

// Comment lines come first, then the problem line, such as "p edge 5 7".
bool is_dimacs(const Input& input) {
  Lines lines(input.text.substr(0, 65536), input.context);
  std::string_view line = lines.next_content("c").value_or("");
  if (take_word(line) != "p") return false;
  const std::string_view problem = take_word(line);
  return any_word("edge col sp max min", [&](auto word) { return word == problem; }) &&
         to_count(take_word(line)) && to_count(take_word(line));
}

}  // namespace

void refuse_foreign_text(const Input& input) {
  std::string start = lower_case(input.text.substr(0, 200));
  std::erase_if(start, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
  const std::string extension = input.extension();
  for (const ForeignFormat& format : foreign_formats) {
    if (any_word(format.extensions, [&](auto word) { return word == extension; }) ||
        any_word(format.openings, [&](auto word) { return start.starts_with(word); }) ||
        any_word(format.xml_roots, [&](auto word) { return has_root(input, word); })) {
      input.fail(fmt::format("this is {}; {}", format.name, format.advice));
    }
  }
  if (is_dimacs(input)) {
    input.fail("this is DIMACS; keep only its edges, with: awk '/^[ae] /{print $2, $3, $4}'");
  }
}

}  // namespace nodekin::io
