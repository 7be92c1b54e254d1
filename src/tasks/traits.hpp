// What it means, in plain words, that an entry of `profile` is low or high.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "nodekin/graph.hpp"

namespace nodekin::tasks {

struct Trait {
  std::string_view entry;
  std::string_view low;
  std::string_view high;
  Node fewest_neighbours;  ///< With fewer it means nothing.

  /// A clause. `whose` is "its" or "their".
  [[nodiscard]] std::string in_words(bool is_high, std::string_view whose) const {
    return fmt::format(fmt::runtime(is_high ? high : low), whose);
  }
};

/// One for each entry, the plainest first.
inline constexpr std::array<Trait, 16> profile_traits{{
    {"degree", "{} neighbours are fewer", "{} neighbours are more numerous", 1},
    {"balance", "more of {} links come in", "more of {} links go out", 1},
    {"neighbour_degree", "{} neighbours are less connected", "{} neighbours are better connected",
     1},
    {"clustering", "{} neighbours are less often linked to each other",
     "{} neighbours are more often linked to each other", 2},
    {"weight", "{} links are lighter", "{} links are heavier", 1},
    {"weight_spread", "{} weights are more even", "{} weights are less even", 2},
    {"flow", "more of {} weight comes in", "more of {} weight goes out", 1},
    {"neighbour_degree_spread", "{} neighbours differ less in how many links they have",
     "{} neighbours differ more in how many links they have", 2},
    {"two_step_degree", "nodes two steps away are less connected",
     "nodes two steps away are better connected", 1},
    {"neighbour_balance", "more of {} neighbours' links come in",
     "more of {} neighbours' links go out", 1},
    {"partner_weight", "{} main partners' links are lighter", "{} main partners' links are heavier",
     1},
    {"partner_degree", "less of {} weight is on links with hubs",
     "more of {} weight is on links with hubs", 2},
    {"partner_clustering", "less of {} weight is in close-knit groups",
     "more of {} weight is in close-knit groups", 2},
    {"two_step_weight", "links two steps away are lighter", "links two steps away are heavier", 1},
    {"neighbour_weight_spread", "{} neighbours' weights are more even",
     "{} neighbours' weights are less even", 1},
    {"two_step_degree_spread", "nodes two steps away differ less in how many links they have",
     "nodes two steps away differ more in how many links they have", 1},
}};

/// Throws std::out_of_range if there is no such entry.
inline const Trait& trait_of(std::string_view entry) {
  return profile_traits.at(std::ranges::find(profile_traits, entry, &Trait::entry) -
                           profile_traits.begin());
}

}  // namespace nodekin::tasks
