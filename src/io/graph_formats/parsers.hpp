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

bool sniff_xgmml(const Input& input);
Parsed parse_xgmml(const Input& input);

bool sniff_json(const Input& input);
Parsed parse_json(const Input& input);

bool sniff_dot(const Input& input);
Parsed parse_dot(const Input& input);

bool sniff_dl(const Input& input);
Parsed parse_dl(const Input& input);

bool sniff_sif(const Input& input);
Parsed parse_sif(const Input& input);

bool sniff_matrix_market(const Input& input);
Parsed parse_matrix_market(const Input& input);

bool sniff_metis(const Input& input);
Parsed parse_metis(const Input& input);

/// Fails if the input is in a format that is not read, saying which and how to convert it. Such
/// text might otherwise pass for an edge list.
void refuse_foreign_text(const Input& input);

}  // namespace nodekin::io
