// Delimited text that is not the edge list that it would pass for.
#pragma once

#include "io/delimited/sniffer.hpp"

namespace nodekin::io {

/// Throws Error, naming the option that settles it, if a table without a header may be no edge
/// list.
void refuse_other_shapes(const Input& input, const Sniffed& sniffed);

}  // namespace nodekin::io
