// The commands that open a file in UCINET's data language (DL), and the language's tokens.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/parsed.hpp"

namespace nodekin::io {

enum class DlFormat : std::uint8_t {
  full_matrix,
  upper_half,
  lower_half,
  edge_list,
  node_list,
  counted_node_list,  ///< NODELIST1B: each row in turn, as a count and that many columns.
};

/// The rows or the columns of the matrix that a file describes.
struct DlAxis {
  std::uint64_t size = 0;
  std::vector<std::string_view> labels;
  bool embedded = false;  ///< Whether the labels stand among the data.
};

struct DlHeader {
  DlFormat format = DlFormat::full_matrix;
  DlAxis rows;
  DlAxis columns;
  bool sized_apart = false;  ///< By NR and NC, and not by N.
  bool two_mode = false;     ///< The format is EDGELIST2 or NODELIST2.
  bool diagonal = true;
  std::uint64_t matrices = 1;
  std::vector<std::string_view> matrix_labels;
  std::string_view data;  ///< The text after DATA:.
};

DlHeader read_dl_header(const Input& input);

/// Removes the next label or number, and returns it without its quotes. Nothing at the end.
std::optional<std::string_view> take_dl_item(const Input& input, std::string_view& text);

}  // namespace nodekin::io
