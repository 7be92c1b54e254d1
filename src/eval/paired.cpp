// Paired differences between measures, and the corrected t-test of their mean.
#include "eval/paired.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "eval/statistics.hpp"

namespace nodekin {
namespace {

double corrected_p_value(std::span<const double> differences, double holdout) {
  const double mean = mean_of(differences);
  if (differences.size() < 2 || mean == 0) return 1;
  const double spread = (1 / static_cast<double>(differences.size())) + (holdout / (1 - holdout));
  const double error = deviation_of(differences) * std::sqrt(spread);
  return error == 0 ? 0 : t_test_p_value(mean / error, differences.size() - 1);
}

struct Difference {
  double mean;
  std::uint32_t wins;
  std::uint32_t losses;
  double p_value;
};

// None unless both have the metric in every run.
std::optional<Difference> difference(const EvaluationResult& ours, const EvaluationResult& theirs,
                                     std::string_view metric, double holdout) {
  std::vector<double> gaps = values_of(ours, metric);
  const std::vector<double> others = values_of(theirs, metric);
  if (gaps.size() != ours.runs.size() || others.size() != gaps.size()) return std::nullopt;
  std::ranges::transform(gaps, others, gaps.begin(), std::minus());
  const auto count = [&](auto test) {
    return static_cast<std::uint32_t>(std::ranges::count_if(gaps, test));
  };
  return Difference{mean_of(gaps), count([](double gap) { return gap > 0; }),
                    count([](double gap) { return gap < 0; }), corrected_p_value(gaps, holdout)};
}

std::string lead_in_words(const EvaluationResult& leader, const EvaluationResult& other,
                          const Difference& lead) {
  if (lead.mean == 0) return fmt::format("{} and {} are level", leader.measure, other.measure);
  if (lead.mean < 0) {
    return lead_in_words(other, leader, {-lead.mean, lead.losses, lead.wins, lead.p_value});
  }
  return fmt::format(
      "{} leads {} by {:.2g} and wins {} of {}, which {} the luck of the splits (p {})",
      leader.measure, other.measure, lead.mean, lead.wins, counted(leader.runs.size(), "run"),
      lead.p_value < 0.05 ? "is more than" : "may be",
      lead.p_value < 0.001 ? "< 0.001" : fmt::format("= {:.2g}", lead.p_value));
}

}  // namespace

// The finite series of Abramowitz and Stegun, 26.7.3 and 26.7.4.
double t_test_p_value(double t, std::size_t freedom) {
  const double angle = std::atan(std::abs(t) / std::sqrt(static_cast<double>(freedom)));
  const double cosine = std::cos(angle);
  const bool odd = freedom % 2 == 1;
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  sum *= std::sin(angle);
  return std::max(0.0, 1 - (odd ? 2 / std::numbers::pi * (angle + sum) : sum));
}

Table compare_pairs(std::span<const EvaluationResult> results, std::string_view metric,
                    double holdout) {
  std::vector<std::string> measures;
  std::vector<std::string> rivals;
  Buffer<double> means;
  Buffer<std::uint32_t> wins;
  Buffer<std::uint32_t> losses;
  Buffer<double> p_values;
  for (const EvaluationResult& ours : results) {
    for (const EvaluationResult& theirs : results) {
      const auto found = difference(ours, theirs, metric, holdout);
      if (&ours == &theirs || !found) continue;
      measures.push_back(ours.measure);
      rivals.push_back(theirs.measure);
      means.push_back(found->mean);
      wins.push_back(found->wins);
      losses.push_back(found->losses);
      p_values.push_back(found->p_value);
    }
  }
  return {{{"measure", measures},
           {"rival", rivals},
           {"difference", means},
           {"wins", wins},
           {"losses", losses},
           {"p", p_values}}};
}

void note_leads(const Context& context, std::string_view graph,
                std::span<const EvaluationResult> results, std::span<const Predictor> predictors,
                double holdout) {
  if (results.empty() || results[0].runs.size() < 2) return;
  // The baselines come last, and have every metric, in the order that ranks the measures.
  const std::vector<Metric>& metrics = results.back().runs[0].metrics;
  const auto means_of = [&](std::size_t index) {
    std::vector<double> means;
    for (const Metric& metric : metrics) {
      const std::vector<double> values = values_of(results[index], metric.name);
      means.push_back(values.empty() ? -1 : mean_of(values));
    }
    return means;
  };
  std::vector<std::size_t> order(results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), means_of);
  const EvaluationResult& leader = results[order[0]];
  for (std::size_t place = 1; place < order.size(); ++place) {
    const bool own =
        !predictors.empty() && !std::holds_alternative<Measure>(predictors[order[place]]);
    if (place > 1 && !own) continue;
    for (const std::string& metric : {metrics[0].name, std::string("auc")}) {
      const EvaluationResult& other = results[order[place]];
      const auto lead = difference(leader, other, metric, holdout);
      if (!lead) continue;
      note(context, {Code::lead, fmt::format("{} on {}: {}", metric, printable(graph),
                                             lead_in_words(leader, other, *lead))});
    }
  }
}

}  // namespace nodekin
