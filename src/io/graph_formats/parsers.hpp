// The sniffers and parsers of the graph formats, for the table in io/formats.cpp.
#pragma once

#include "io/parsed.hpp"

namespace nodekin::io {

bool sniff_pajek(const Input& input);
Parsed parse_pajek(const Input& input);

bool sniff_gml(const Input& input);
Parsed parse_gml(const Input& input);

bool sniff_graphml(const Input& input);
Parsed parse_graphml(const Input& input);

bool sniff_gexf(const Input& input);
Parsed parse_gexf(const Input& input);

bool sniff_matrix_market(const Input& input);
Parsed parse_matrix_market(const Input& input);

bool sniff_metis(const Input& input);
Parsed parse_metis(const Input& input);

}  // namespace nodekin::io
