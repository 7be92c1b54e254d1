// The engine's cache of prepared measures, and the steps that every command shares.
#include <algorithm>
#include <filesystem>
#include <list>
#include <mutex>
#include <tuple>
#include <utility>

#include "api/annotate.hpp"
#include "api/models.hpp"
#include "core/parallel.hpp"
#include "nodekin/codec.hpp"
#include "nodekin/execute.hpp"

namespace nodekin {
namespace {

// Threads that want the same measure wait here for the one that prepares it.
struct CachedMeasure {
  // The label, the seed, `exhaustive`, and the settings, which may hold more than the label says.
  std::tuple<std::string, std::uint64_t, bool, decltype(Settings::values)> key;
  std::timed_mutex mutex;
  std::optional<Prepared> prepared;
  std::vector<Diagnostic> notes;
};

// The same context, with each note also kept in `notes`.
Context recording(const Context& context, std::vector<Diagnostic>& notes) {
  Context inner = context;
  inner.on_note = [&context, &notes](const Diagnostic& said) {
    notes.push_back(said);
    note(context, said);
  };
  return inner;
}

template <class Make>
Result with_notes(const Request& request, const Context& context, const Make& make) {
  std::vector<Diagnostic> notes;
  const Context inner = recording(context, notes);
  Result result = make(inner);
  if (!request.definition().caveat.empty()) note(inner, request.definition().caveat);
  result.diagnostics = std::move(notes);
  return result;
}

// The same file, wherever the process moves.
std::string anchored(const std::string& path) {
  std::error_code ignored;
  return path == "-" ? path : std::filesystem::absolute(path, ignored).string();
}

template <class Function>
Function supported(const Request& request, Function step, const char* lack) {
  if (!step) throw UsageError(command(request.command().name) + " " + lack);
  return step;
}

// For the parts that are final as they are. Those that are merged are annotated by `finish`.
class AnnotatedJob : public Job {
 public:
  AnnotatedJob(Request request, std::unique_ptr<Job> job)
      : request_(std::move(request)), job_(std::move(job)) {}

  Part part(std::size_t begin, std::size_t end, const Context& context) override {
    Part made = job_->part(begin, end, context);
    api::annotate(request_, made.table);
    return made;
  }

 private:
  Request request_;
  std::unique_ptr<Job> job_;
};

}  // namespace

struct Engine::State {
  Graph graph;
  std::size_t kept;
  Texts files;
  std::mutex mutex;
  std::list<std::shared_ptr<CachedMeasure>> cache;  // The most recently used first.
};

Engine::Engine(Graph graph, std::size_t kept, const Texts& files)
    : state_(new State{std::move(graph), kept}) {
  for (const std::string& input : files) {
    for (const InputFile& file : input_files(input)) state_->files.push_back(anchored(file.path));
  }
}

Texts Engine::inputs(const Request& request) const {
  Texts paths = state_ ? state_->files : Texts();
  for (const std::string& path : input_paths({&request, 1})) paths.push_back(anchored(path));
  for (const Option& row : request.command().options) {
    const auto* other = std::get_if<std::shared_ptr<const Engine>>(&request.value(row.name));
    if (other != nullptr) std::ranges::copy((*other)->state_->files, std::back_inserter(paths));
  }
  return paths;
}

const Graph& Engine::graph() const {
  if (!state_) throw UsageError("this command needs a graph");
  return state_->graph;
}

std::vector<Prepared> Engine::prepare(std::span<const Measure> measures,
                                      const Context& context) const {
  const Graph& whole = graph();
  std::vector<std::shared_ptr<CachedMeasure>> entries;
  {
    const std::scoped_lock lock(state_->mutex);
    auto& cache = state_->cache;
    for (const Measure& measure : measures) {
      const std::tuple key(measure.label, context.seed, context.exhaustive,
                           measure.settings.values);
      const auto found = std::ranges::find(cache, key, &CachedMeasure::key);
      if (found == cache.end()) {
        cache.emplace_front(new CachedMeasure{key});
      } else {
        cache.splice(cache.begin(), cache, found);
      }
      entries.push_back(cache.front());
    }
    const std::size_t most = state_->kept == 0 ? 0 : std::max(state_->kept, measures.size());
    cache.resize(std::min(cache.size(), most));
  }
  std::vector<Prepared> ready;
  for (std::size_t index = 0; index < measures.size(); ++index) {
    CachedMeasure& entry = *entries[index];
    std::unique_lock lock(entry.mutex, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(50))) check_stop(context);
    if (entry.prepared) {
      for (const Diagnostic& said : entry.notes) {
        if (said.code != Code::long_wait) note(context, said);
      }
    } else {
      entry.notes.clear();
      try {
        entry.prepared.emplace(whole, measures[index], recording(context, entry.notes));
      } catch (...) {
        const std::scoped_lock cache_lock(state_->mutex);
        state_->cache.remove(entries[index]);
        throw;
      }
    }
    ready.push_back(*entry.prepared);
  }
  return ready;
}

Texts Engine::cached() const {
  Texts labels;
  if (!state_) return labels;
  const std::scoped_lock lock(state_->mutex);
  for (const auto& entry : state_->cache) labels.push_back(std::get<0>(entry->key));
  return labels;
}

void Engine::forget() const {
  if (!state_) return;
  const std::scoped_lock lock(state_->mutex);
  state_->cache.clear();
}

Result Engine::run(const Request& request, const Context& context) const {
  const auto step = supported(request, request.definition().run, "has no result of its own");
  return with_notes(request, context, [&](const Context& inner) {
    const Request resolved = resolve(request, inner);
    Result result = step({*this, resolved, inner, inputs(request)});
    api::annotate(resolved, result.table);
    return result;
  });
}

double Engine::estimate(const Request& request, const Context& context) const {
  const auto step = supported(request, request.definition().estimate, "has no estimate");
  return step({*this, resolve(request, context), context});
}

Plan Engine::plan(const Request& request, const Context& context) const {
  const auto step = supported(request, request.definition().partition.plan, "has no parts");
  Plan plan{resolve(request, context)};
  api::fit_once(plan.request, graph(), inputs(request), context);
  step({*this, plan.request, context}, plan);
  return plan;
}

std::unique_ptr<Job> Engine::start(const Request& planned, const Context& context) const {
  const auto step = supported(planned, planned.definition().partition.start, "has no parts");
  Context inner = silent(context);
  const Request resolved = resolve(planned, inner);
  // The time that one job expects to take says nothing of the whole run's.
  inner.on_note = [&context](const Diagnostic& said) {
    if (said.code != Code::long_wait) note(context, said);
  };
  std::unique_ptr<Job> job = step({*this, resolved, inner});
  if (needs_merging(resolved)) return job;
  return std::make_unique<AnnotatedJob>(resolved, std::move(job));
}

bool needs_merging(const Request& request) {
  const auto& needs = request.definition().partition.needs_merging;
  return needs && needs(request);
}

void merge(const Request& planned, Part& merged, Part part) {
  append_rows(merged.table, std::move(part.table));
  merged.empty += part.empty;
  merged.tied += part.tied;
  if (const auto& trim = planned.definition().partition.trim) trim(planned, merged.table);
}

Result finish(const Request& planned, Part merged, const Context& context) {
  const auto& step = planned.definition().partition.finish;
  return with_notes(planned, context, [&](const Context& inner) {
    Result result =
        step ? step(planned, std::move(merged), inner) : Result{std::move(merged.table)};
    if (needs_merging(planned)) api::annotate(planned, result.table);
    return result;
  });
}

std::vector<Measure> Task::measures() const { return api::measures_with_model(request); }

std::vector<Prepared> Task::prepare_on(const Engine& other) const {
  return timed(timings.prepare, [&] {
    Request fitted = request;
    if (request.given("save-model")) api::fit_once(fitted, other.graph(), inputs, context);
    return other.prepare(api::measures_with_model(fitted), context);
  });
}

void append_rows(Table& table, Table more) {
  if (table.columns.empty()) {
    table = std::move(more);
    return;
  }
  for (std::size_t index = 0; index < more.columns.size(); ++index) {
    const auto extend = [&]<class Cells>(Cells& cells) {
      Cells& added = std::get<Cells>(more.columns[index].cells);
      if constexpr (std::is_same_v<Cells, NodeColumn>) {
        cells.nodes.insert(cells.nodes.end(), added.nodes.begin(), added.nodes.end());
      } else {
        cells.insert(cells.end(), added.begin(), added.end());
      }
    };
    std::visit(extend, table.columns.at(index).cells);
  }
}

void Result::append(Result more) {
  append_rows(table, std::move(more.table));
  for (auto& [name, detail] : more.details) append_rows(details[name], std::move(detail));
  diagnostics.insert(diagnostics.end(), more.diagnostics.begin(), more.diagnostics.end());
}

}  // namespace nodekin
