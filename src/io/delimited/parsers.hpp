// The graph formats that are delimited text.
#pragma once

#include "io/parsed.hpp"

namespace nodekin::io {

bool sniff_matrix(const Input& input);
Parsed parse_matrix(const Input& input);

bool sniff_adjacency_list(const Input& input);
Parsed parse_adjacency_list(const Input& input);

Parsed parse_edge_list(const Input& input);

}  // namespace nodekin::io
