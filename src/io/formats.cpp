#include "io/formats.hpp"

#include <vector>

#include "io/delimited/parsers.hpp"
#include "io/graph_formats/parsers.hpp"

namespace nodekin::io {

std::span<const Format> formats() {
  static const std::vector<Format> table{
      // Formats that announce themselves come first.
      {"graphml", sniff_graphml, parse_graphml, true},
      {"gexf", sniff_gexf, parse_gexf, true},
      {"xgmml", sniff_xgmml, parse_xgmml, true},
      {"json", sniff_json, parse_json, true},
      {"dot", sniff_dot, parse_dot, true},
      {"dl", sniff_dl, parse_dl},
      {"sif", sniff_sif, parse_sif},
      {"pajek", sniff_pajek, parse_pajek},
      {"matrixmarket", sniff_matrix_market, parse_matrix_market},
      {"gml", sniff_gml, parse_gml, true},
      {"metis", sniff_metis, parse_metis},

      // Delimited text.
      {"matrix", sniff_matrix, parse_matrix},
      {"adjlist", sniff_adjacency_list, parse_adjacency_list},
      {"edgelist", [](const Input&) { return true; }, parse_edge_list, true},
  };
  return table;
}

}  // namespace nodekin::io

namespace nodekin {

std::vector<std::string> graph_formats() {
  std::vector<std::string> names;
  for (const io::Format& format : io::formats()) names.emplace_back(format.name);
  return names;
}

}  // namespace nodekin
