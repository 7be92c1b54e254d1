#include "learned/validation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace nodekin::learned {
namespace {

struct Ranked {
  float score;
  float tiebreak;
  float pairs;  // How many of its source's pairs it stands for.
  float sources;
  bool hidden;
};

void sort_by_score(std::span<Ranked> ranked) {
  std::ranges::sort(ranked, [](const Ranked& one, const Ranked& other) {
    return one.score != other.score ? one.score > other.score : one.tiebreak < other.tiebreak;
  });
}

// The sum of the hidden edges' gains in one source's list.
double gain_of(std::span<Ranked> ranked) {
  sort_by_score(ranked);
  double gain = 0;
  double ahead = 0;
  for (const Ranked& pair : ranked) {
    if (pair.hidden) gain += 1 / std::log2(2 + ahead);
    ahead += pair.pairs;
  }
  return gain;
}

}  // namespace

Accuracy accuracy_of(const Examples& examples, std::span<const float> scores, bool directed) {
  Accuracy accuracy;
  std::vector<Ranked> ranked;
  double edges = 0;      // The hidden edges among the examples,
  double stand_for = 0;  // and in the folds.
  for (std::size_t row = 0, first = 0; row < examples.rows.size(); ++row) {
    const Example& example = examples.rows[row];
    ranked.push_back({scores[row], example.batch, example.hidden ? 1 : 1 / example.inclusion,
                      example.sources, example.hidden});
    edges += example.hidden ? 1 : 0;
    stand_for += example.hidden ? example.sources : 0;
    if (row + 1 == examples.rows.size() || examples.rows[row + 1].source != example.source ||
        examples.rows[row + 1].fold != example.fold) {
      accuracy.node += gain_of(std::span(ranked).subspan(first));
      first = row + 1;
    }
  }
  if (edges == 0) return accuracy;
  accuracy.node /= edges;

  // The folds are ranked together. Where sources are sampled, the top must be longer to be
  // measured.
  const double copies = examples.folds * (directed ? 1.0 : 2.0);
  accuracy.listed = std::ceil(std::min(
      100 * std::max(1.0, std::round(stand_for / edges / examples.folds)), stand_for / copies));
  sort_by_score(ranked);
  double listed = 0;
  double found = 0;
  for (const Ranked& pair : ranked) {
    const bool in_top = listed < accuracy.listed * copies;
    listed += pair.pairs * pair.sources;
    found += pair.hidden ? pair.sources : 0;
    if (pair.hidden) accuracy.list += pair.sources * found / listed / stand_for;
    if (in_top) accuracy.top = found / listed;
  }
  return accuracy;
}

}  // namespace nodekin::learned
