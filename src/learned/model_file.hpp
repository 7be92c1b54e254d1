// A model as JSON: numbers and names, with a version and a checksum, and no code.
#pragma once

#include <string>
#include <string_view>

#include "learned/model.hpp"

namespace nodekin::learned {

std::string model_to_text(const Model& model);
/// Throws Error if the text is not a model, is damaged, or is of a later version.
Model model_from_text(std::string_view text);

/// Throws Error, naming the difference, if the design's features cannot be had on this graph.
void check_suits(const Design& design, const Graph& graph);

}  // namespace nodekin::learned
