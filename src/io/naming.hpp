// From a file's ids, labels and sides to the one name by which results show each node.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/parsed.hpp"

namespace nodekin::io {

bool is_utf8(std::string_view text);
/// Throws an Error that names `--encoding` if `name`, found at `place`, is not UTF-8.
void require_utf8(std::string_view name, std::string_view place, const Input& input);

/// The first name that is empty or repeats an earlier one of its side.
std::optional<std::string_view> first_unfit(const Names& names, const Context& context,
                                            std::span<const std::uint8_t> sides = {});

/// Two of these distinct names that differ only in case, spacing or notation, as "'Bob' and 'bob'".
/// Only a list short enough to have been typed is checked.
std::optional<std::string> confusable_names(const Names& names, const Context& context,
                                            std::span<const std::uint8_t> sides = {});

/// Throws Error for an id such as 1.23457E+18, which is what a spreadsheet or a column of reals
/// leaves of a long number. `--missing-node keep` allows them.
void refuse_rounded_ids(const Names& ids, const Input& input);

/// Makes the graph two-mode, with sources on the left and targets on the right. A node that is both
/// becomes two. The left side comes first, and each side keeps its order.
void split_sides(Parsed& parsed, const Context& context);

/// Takes the nodes out of `parsed`, named as the options ask, and checks the names.
NodeSet name_nodes(Parsed& parsed, const Input& input);

/// Builds the graph of `nodes` and the rest of `parsed`. Its summary starts with `preface`.
Graph build_parsed(NodeSet nodes, Parsed parsed, const Input& input, std::string_view preface);

}  // namespace nodekin::io
