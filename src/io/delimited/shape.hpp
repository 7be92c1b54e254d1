// The stage that checks that delimited text has the shape of an edge list.
#pragma once

#include "io/delimited/profile.hpp"

namespace nodekin::io {

/// Asks if the table could as well be a matrix or an adjacency list, or starts with its own size.
/// `--from` and `--columns` overrule this.
void check_shape(const Input& input, const Profile& profile);

/// Refuses ends that list several nodes in a cell, as "Ann; Bo" does. `--columns` overrules this.
void refuse_lists_in_cells(const Input& input, const Profile& profile, const Ends& ends);

/// Whether each row has one of a few words after its first name, and then more names, as in SIF.
bool has_relations(const Sniffed& sniffed);

/// Refuses text that was written so that its cells cannot be told apart.
void require_distinct_cells(const Input& input, const Sniffed& sniffed);

}  // namespace nodekin::io
