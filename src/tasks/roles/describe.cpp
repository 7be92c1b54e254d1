#include "tasks/roles/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "graph/unweighted.hpp"
#include "kernels/role/role_scorer.hpp"
#include "nodekin/builder.hpp"
#include "tasks/traits.hpp"

namespace nodekin::roles {
namespace {

// The degree, which is the first of all traits, is said apart.
constexpr auto traits = std::span(tasks::profile_traits).subspan<1>();
// So many of the first are worth saying of a role that is at an extreme.
constexpr std::size_t plain_traits = 5;
constexpr std::size_t most_traits_said = 3;
// A smaller difference of medians, on the scale of `profile`, is not worth a sentence.
constexpr double least_difference = 0.02;

struct Quartiles {
  double lower;
  double median;
  double upper;

  [[nodiscard]] bool above(const Quartiles& other) const {
    return median > other.upper && lower > other.median && median - other.median > least_difference;
  }
};

template <class Value>
Quartiles quartiles_of(std::span<const Node> members, const Value& value) {
  std::vector<double> values(members.size());
  std::ranges::transform(members, values.begin(), value);
  const auto at = [&](std::ptrdiff_t place) {
    std::ranges::nth_element(values, values.begin() + place);
    return values[place];
  };
  const std::ptrdiff_t last = std::ssize(values) - 1;
  return {at(last / 4), at(last / 2), at(last - (last / 4))};
}

struct Statistics {
  const Role* role;
  Quartiles degree;
  std::array<Quartiles, traits.size()> of_trait;
};

using Numbers = std::set<std::uint32_t>;

// "role 2", "roles 1, 3 and 4", "9 other roles".
std::string in_words(const Numbers& numbers) {
  if (numbers.size() > 5) return fmt::format("{} other roles", numbers.size());
  if (numbers.size() == 1) return fmt::format("role {}", *numbers.begin());
  return fmt::format("roles {} and {}", fmt::join(numbers.begin(), std::prev(numbers.end()), ", "),
                     *numbers.rbegin());
}

class Description {
 public:
  Description(const Statistics& own, std::span<const Statistics> all) : own_(own) {
    for (const Statistics& other : all) {
      if (&other == &own || other.role->side != own.role->side) continue;
      others_.push_back(&other);
      alike_.insert(other.role->number);
    }
  }

  std::string write(const std::string& measure) {
    say_degrees();
    for (std::size_t said = 0; said < most_traits_said && say_a_trait();) ++said;
    if (others_.empty()) text_ += " There is no other role to compare it with.";
    if (!others_.empty() && alike_.size() == others_.size()) {
      text_ += fmt::format(
          " It differs from {} in its {} signature, but not clearly in any one statistic.",
          in_words(alike_), measure);
    }
    return text_;
  }

 private:
  // The other roles that this one is above, or else below, in a trait or else in degree.
  [[nodiscard]] Numbers beyond(std::optional<std::size_t> trait, bool above) const {
    const auto value = [&](const Statistics& role) {
      return trait ? role.of_trait.at(*trait) : role.degree;
    };
    Numbers numbers;
    for (const Statistics* other : others_) {
      if (trait &&
          std::min(own_.degree.median, other->degree.median) < traits[*trait].fewest_neighbours)
        continue;
      if (above ? value(own_).above(value(*other)) : value(*other).above(value(own_)))
        numbers.insert(other->role->number);
    }
    return numbers;
  }

  // "than in role 2". Those roles are then told apart.
  std::string than(const Numbers& numbers) {
    for (const std::uint32_t number : numbers) alike_.erase(number);
    const bool all = numbers.size() > 1 && numbers.size() == others_.size();
    if (!all) return "than in " + in_words(numbers);
    return "than in any other role";
  }

  void say_degrees() {
    const auto lower = static_cast<std::uint64_t>(own_.degree.lower);
    const auto upper = static_cast<std::uint64_t>(own_.degree.upper);
    text_ = fmt::format("Members typically have {}{}",
                        lower == upper ? "" : fmt::format("{} to ", lower),
                        counted(upper, "neighbour"));
    const char* joint = ", ";
    for (const bool above : {true, false}) {
      const Numbers numbers = beyond(std::nullopt, above);
      if (numbers.empty()) continue;
      text_ += fmt::format("{}{} {}", std::exchange(joint, " and "), above ? "more" : "fewer",
                           than(numbers));
    }
    text_ += '.';
  }

  // False if nothing is left that is worth saying.
  bool say_a_trait() {
    std::tuple<std::size_t, bool, std::size_t> best_worth{};
    std::pair<std::size_t, bool> best;
    for (std::size_t trait = 0; trait < traits.size(); ++trait) {
      for (const bool above : {true, false}) {
        const Numbers numbers = beyond(trait, above);
        const auto news = static_cast<std::size_t>(
            std::ranges::count_if(numbers, [&](auto one) { return alike_.contains(one); }));
        const bool plain = trait < plain_traits;
        const bool extreme = !numbers.empty() && numbers.size() == others_.size();
        const std::tuple worth(news, plain, numbers.size());
        if (said_.at(trait) || (news == 0 && !(plain && extreme)) || worth <= best_worth) continue;
        best_worth = worth;
        best = {trait, above};
      }
    }
    if (std::get<2>(best_worth) == 0) return false;
    const auto [trait, above] = best;
    said_.at(trait) = true;
    const std::string phrase = traits[trait].in_words(above, "their");
    text_ += fmt::format(" {}{} {}.", static_cast<char>(phrase[0] - 'a' + 'A'), phrase.substr(1),
                         than(beyond(trait, above)));
    return true;
  }

  const Statistics& own_;
  std::vector<const Statistics*> others_;
  Numbers alike_;
  std::array<bool, traits.size()> said_{};
  std::string text_;
};

// `profile` reads weights, so it gets none of a graph that has negative ones.
Prepared profile_of(const Prepared& prepared, const Context& context) {
  const Measure profile = parse_measure("profile");
  if (prepared.measure().definition == profile.definition) return prepared;
  const Graph& graph = prepared.graph();
  const bool has_signs = graph.build_report().negative_weights != 0;
  return {has_signs ? without_weights(graph) : graph, profile, silent(context)};
}

}  // namespace

void describe(const Prepared& prepared, std::span<Role> roles, const Context& context) {
  const Adjacency& rows = prepared.graph().undirected(context);
  const Prepared profile = profile_of(prepared, context);
  const role::Signatures& signatures = role::signatures_of(profile.scorer());
  // The roles numbered 0 come last.
  std::vector<Statistics> all(std::ranges::find(roles, 0U, &Role::number) - roles.begin());
  parallel_each(context, all.size(), 1, [&](std::size_t index) {
    const std::vector<Node>& members = roles[index].members;
    all[index] = {&roles[index],
                  quartiles_of(members, [&](Node node) { return rows.degree(node); })};
    for (std::size_t trait = 0; trait < traits.size(); ++trait) {
      check_stop(context);
      const std::vector<std::string>& names = signatures.entry_names;
      const auto entry = std::ranges::find(names, traits[trait].entry) - names.begin();
      all[index].of_trait.at(trait) =
          quartiles_of(members, [&](Node node) { return signatures[node].values[entry]; });
    }
  });
  const std::string& measure = prepared.measure().label;
  for (std::size_t index = 0; index < all.size(); ++index) {
    roles[index].description = Description(all[index], all).write(measure);
  }
  for (Role& role : roles.subspan(all.size())) {
    const bool linked =
        std::ranges::any_of(role.members, [&](Node node) { return rows.degree(node) != 0; });
    role.description = linked ? fmt::format("No signature under {}.", measure) : "No links.";
  }
}

}  // namespace nodekin::roles
