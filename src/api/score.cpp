// `score`: given pairs, under several measures.
#include <span>
#include <utility>

#include "api/models.hpp"
#include "api/sides.hpp"
#include "query/work.hpp"

namespace nodekin::api {
namespace {

constexpr std::size_t pairs_a_part = 1U << 20U;

const std::vector<Pair>& pairs_of(const Request& request) {
  return request.get<std::vector<Pair>>("pairs");
}

// An item is a pair, which costs what its two ends do as sources.
void plan_scores(const Task& task, Plan& plan) {
  const std::vector<Pair>& given = pairs_of(task.request);
  plan.work.assign(given.size(), 0);
  for (const Measure& one : task.measures()) {
    const Buffer<double> work = source_work(task.graph(), one, task.context);
    for (std::size_t item = 0; item < given.size(); ++item) {
      plan.work[item] += work.at(given[item].source) + work.at(given[item].target);
    }
    plan.measures.push_back(one.label);
  }
  plan.most_items = pairs_a_part;
}

class ScoreJob : public Job {
 public:
  explicit ScoreJob(const Task& task) : request_(task.request), prepared_(task.prepare()) {}

  Part part(std::size_t begin, std::size_t end, const Context& context) override {
    const std::span all(pairs_of(request_));
    if (begin > end || end > all.size()) throw UsageError("the part lies outside the pairs");
    return {score_table(prepared_, all.subspan(begin, end - begin), context)};
  }

 private:
  Request request_;
  std::vector<Prepared> prepared_;
};

}  // namespace

CommandDefinition score_command() {
  CommandDefinition definition{
      {"score",
       "Score given pairs, a column a measure",
       "score friends.tsv --pairs pairs.csv -m aa,katz:beta=0.005,redd:d=2..4",
       {{.name = "pairs", .type = Type::pairs, .help = "Two nodes a row", .required = true},
        measures_option("Measures; see " + command("measures"), true),
        target_side_option(),
        skip_unknown_option()},
       {"pairs", "measure"}}};
  add_model_options(definition.options);
  definition.run = [](const Task& task) {
    return Result{score_table(task.prepare(), pairs_of(task.request), task.context)};
  };
  definition.partition = {.plan = plan_scores, .start = [](const Task& task) {
                            return std::make_unique<ScoreJob>(task);
                          }};
  return definition;
}

}  // namespace nodekin::api
