// The stage that finds the two columns that hold an edge's ends.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/delimited/profile.hpp"

namespace nodekin::io {

struct EndsGuess {
  /// The likeliest first. Without a doubt, the first is the answer.
  std::vector<Ends> readings;
  std::string doubt;
};

/// By the headings if they name a pair, and otherwise by the values. `time` is known to be no end.
EndsGuess guess_ends(const Profile& profile, std::optional<std::size_t> time);

}  // namespace nodekin::io
