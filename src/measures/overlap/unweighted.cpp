// The overlap measures that read no weights: sums over the common neighbours z of x and y, and
// ratios of their number c to the degrees k of the two ends.
//
// Each ratio is one division of exact integers, so equal fractions tie exactly.
#include <algorithm>
#include <cmath>
#include <utility>

#include "measures/overlap/family.hpp"

namespace nodekin::measures {
namespace {

template <class TermOrRatio>
Definition unweighted(MeasureInfo info, TermOrRatio formula) {
  return overlap_measure(
      std::move(info),
      [formula](const Wedges& wedges, const Context&) {
        return overlap::overlap_scorer(wedges, formula);
      },
      attribution(formula));
}

double jaccard_of(double c, double kx, double ky) { return c / (kx + ky - c); }
double cosine_of(double c, double kx, double ky) { return std::sqrt(c * c / (kx * ky)); }
double sorensen_of(double c, double kx, double ky) { return 2 * c / (kx + ky); }
double lhn_of(double c, double kx, double ky) { return c / (kx * ky); }
double hpi_of(double c, double kx, double ky) { return c / std::min(kx, ky); }
double hdi_of(double c, double kx, double ky) { return c / std::max(kx, ky); }

}  // namespace

Ratio jaccard_ratio() { return Ratio::of<jaccard_of>(); }
Ratio cosine_ratio() { return Ratio::of<cosine_of>(); }

Definition cn() {
  return unweighted(
      {"cn", "Common neighbours", "c, the number of common neighbours", "Newman (2001)"},
      +[](double) { return 1.0; });
}

Definition aa() {
  return unweighted(
      {"aa", "Adamic–Adar", "Σ 1/log k_z", "Adamic and Adar (2003)"},
      +[](double degree) { return 1 / std::log(degree); });
}

Definition ra() {
  return unweighted(
      {"ra", "Resource allocation", "Σ 1/k_z", "Zhou, Lü and Zhang (2009)"},
      +[](double degree) { return 1 / degree; });
}

Definition jaccard() {
  return unweighted({"jaccard", "Jaccard", "c/(k_x + k_y − c)", "Jaccard (1901)"}, jaccard_ratio());
}

Definition cosine() {
  return unweighted({"cosine", "Cosine (Salton)", "c/√(k_x·k_y)", "Salton and McGill (1983)"},
                    cosine_ratio());
}

Definition sorensen() {
  return unweighted({"sorensen", "Sørensen–Dice", "2c/(k_x + k_y)", "Sørensen (1948)"},
                    Ratio::of<sorensen_of>());
}

Definition lhn() {
  return unweighted(
      {"lhn", "Leicht–Holme–Newman", "c/(k_x·k_y)", "Leicht, Holme and Newman (2006)"},
      Ratio::of<lhn_of>());
}

Definition hpi() {
  return unweighted({"hpi", "Hub promoted", "c/min(k_x, k_y)", "Ravasz and others (2002)"},
                    Ratio::of<hpi_of>());
}

Definition hdi() {
  return unweighted({"hdi", "Hub depressed", "c/max(k_x, k_y)", "Zhou, Lü and Zhang (2009)"},
                    Ratio::of<hdi_of>());
}

}  // namespace nodekin::measures
