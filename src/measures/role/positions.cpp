// The two Kullback–Leibler divergences, from p to q and from q to p, are J + A and J − A. Summed as
// they are defined, their terms cancel down to rounding error when two signatures are close, as
// REDD's always are. But with t = log(p/q),
//
//     A = Σ (p + q)(t/2 − tanh(t/2)) + Σ (p − q),
//
// where the first sum is of third order in t, and the second is 0 if every position is compared.
#include "measures/role/positions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/role/role_scorer.hpp"
#include "measures/explaining.hpp"

namespace nodekin::measures {
namespace {

// A value and a log as the divergence reads them. The log is NaN where the position is dropped.
struct ComparedEntry {
  double value = 0;
  double log = Explanation::blank;
  double probability = 0;
};

// The signature as it is compared with one of `length` positions.
std::vector<ComparedEntry> entries_of(const role::Signatures& signatures, Node node,
                                      std::size_t length) {
  const role::Signature signature = signatures[node];
  std::vector<ComparedEntry> entries;
  for (std::size_t index = 0; index < signature.support; ++index) {
    const double value = signature.values[index];
    const double log = signature.logs[index];
    entries.push_back({value, log, signatures.fixed() ? std::exp(log) / signature.length : value});
  }
  if (signatures.comparison() == role::Comparison::padded && signature.filler > 0) {
    const std::size_t run = length - signature.length;
    entries.insert(entries.begin() + signature.head, run, {signature.filler, signature.log_filler});
    const double mass = 1 + (static_cast<double>(run) * signature.filler);
    for (ComparedEntry& entry : entries) {
      entry.probability = entry.value *= 1 / mass;
      entry.log -= std::log(mass);
    }
  }
  entries.resize(length);
  return entries;
}

std::string position_name(std::size_t index) { return fmt::format("position {}", index + 1); }

}  // namespace

void explain_positions(const Graph& graph, const Scorer& scorer, Pair pair,
                       std::span<const Node> landmarks, Explanation& explanation) {
  const role::Signatures& signatures = role::signatures_of(scorer);
  const std::size_t length =
      std::max(signatures[pair.source].length, signatures[pair.target].length);
  const std::vector<ComparedEntry> source = entries_of(signatures, pair.source, length);
  const std::vector<ComparedEntry> target = entries_of(signatures, pair.target, length);
  double divergence = 0;
  role::divergences(signatures, signatures[pair.source], std::span(&pair.target, 1), &divergence);

  std::size_t compared = 0;
  double asymmetry = 0;
  double excess = 0;
  for (std::size_t index = 0; index < length; ++index) {
    const ComparedEntry& own = source[index];
    const ComparedEntry& other = target[index];
    const double log_ratio = own.log - other.log;
    if (std::isnan(log_ratio)) continue;
    ++compared;
    asymmetry += (own.probability + other.probability) * (log_ratio / 2 - std::tanh(log_ratio / 2));
    excess += own.value - other.value;
    // A divergence within rounding noise counts as 0, and so do its terms.
    const double term =
        divergence == 0 ? 0 : role::half_bit * (own.value - other.value) * log_ratio;
    explanation.part(landmarks.empty() ? position_name(index) : name_of(graph, landmarks[index]),
                     std::abs(term), own.probability, other.probability);
  }
  asymmetry = (asymmetry + (compared < length ? excess : 0)) / std::numbers::ln2;
  explanation.step(
      {.step = "count", .item = "positions compared", .value = static_cast<double>(compared)});
  for (const auto& [item, sign] : {std::pair{"source to target", 1}, {"target to source", -1}}) {
    explanation.step(
        {.step = "relative entropy", .item = item, .value = divergence + (sign * asymmetry)});
  }
}

void add_lists(const std::string& step, std::vector<double> source, std::vector<double> target,
               Explanation& explanation) {
  const std::size_t length = std::max(source.size(), target.size());
  for (std::vector<double>* list : {&source, &target}) {
    std::ranges::sort(*list, std::greater());
    list->resize(length, Explanation::blank);
  }
  for (std::size_t index = 0; index < length; ++index) {
    explanation.step({step, position_name(index), source[index], target[index]});
  }
}

}  // namespace nodekin::measures
