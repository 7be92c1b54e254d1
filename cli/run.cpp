#include "run.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <filesystem>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "requests/requests.hpp"

namespace nodekin::cli {
namespace {

// Text under one of these extensions would be a file that its own programs cannot open.
bool promises_other_content(std::string_view extension) {
  constexpr std::array others{"gz",  "bz2", "xz",  "zst", "zip",     "xls",  "xlsx", "parquet",
                              "npz", "mat", "mtx", "gml", "graphml", "gexf", "net"};
  return std::ranges::find(others, extension) != others.end();
}

}  // namespace

Run::Run(Console& console, const std::atomic<bool>& stop) : console_(console) {
  context_.stop = &stop;
}

Options Run::options(const Command& command) {
  const Take take_format = [this](const std::string& text) {
    const std::vector<std::string> formats{"table", "tsv", "csv", "json", "npy"};
    format_ = formats[parse_choice(text, formats)];
  };
  Options options;
  const bool page = command.writes == Writes::page;
  Options output{{"-o,--output", "FILE", "Write here; only a complete result replaces the file",
                  store(output_path_), page}};
  if (!page) {
    output.push_back({"--format", "NAME",
                      "table, tsv, csv or json (default: by the extension of -o)", take_format});
  }
  add_group(options, "Output", std::move(output));
  add_group(options, "Running",
            {{"--threads", "N", "Default: every core. No result depends on it",
              store_whole(context_.threads, 1, most_threads)},
             {"--seed", "N", "For everything random (default: 1)", store_whole(context_.seed)},
             {"--memory", "SIZE", "Refuse work that needs more, such as 4G",
              [this](const std::string& text) { context_.memory = parse_size(text); }},
             {"--exhaustive", "", "Turn every shortcut off, to check the default against",
              set(context_.exhaustive)},
             {"--timings", "", "Print the seconds that each phase took", set(timings_)},
             {"-q,--quiet", "", "Print no summary, notes or progress", set(quiet_)}});
  return options;
}

void Run::settle_format() {
  if (output_path_ == "-") output_path_.clear();
  if (format_.empty()) {
    std::string extension = lower_case(std::filesystem::path(output_path_).extension().string());
    extension.erase(0, 1);
    if (promises_other_content(extension)) {
      throw UsageError(fmt::format("cannot write a .{} file; end {} with .tsv, .csv or .json",
                                   extension, in_quotes(output_path_)));
    }
    if (extension == "npy" || find_table_format(extension)) format_ = extension;
  }
  if (wants_npy() && writes_ != Writes::table_or_npy) {
    throw UsageError(fmt::format("{} gives a table, not an .npy array; use tsv, csv or json",
                                 invocation_.command));
  }
}

void Run::execute(const Command& command, Invocation invocation) {
  invocation_ = std::move(invocation);
  writes_ = command.writes;
  if (!quiet_) context_.on_note = [this](const Diagnostic& said) { console_.say(said.text()); };
  if (!quiet_ && Console::can_draw()) {
    context_.on_progress = [this](std::string_view task, double share) {
      console_.progress(task, share);
    };
  }
  // oneTBB would otherwise start no more threads than there are cores.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    thread_count(context_));
  command.run(*this);
  // Ctrl-C also ends the program that feeds a pipe, which looks like the end of the input.
  check_stop(context_);
  timed(Phase::write, [&] { output_->commit(); });
  if (!timings_) return;
  constexpr std::array names{"read", "prepare", "query", "write"};
  for (std::size_t phase = 0; phase < names.size(); ++phase) {
    console_.say(fmt::format("timing {} {:.6f}", names.at(phase), seconds_.at(phase)));
  }
}

void Run::note(std::string_view text) const { nodekin::note(context_, text); }

void Run::open_output(std::vector<std::string> inputs) {
  settle_format();
  std::erase(inputs, "");
  if (std::ranges::count(inputs, "-") > 1) {
    throw UsageError("only one input can be standard input (-); give the others as files");
  }
  output_ = std::make_unique<Output>(output_path_, inputs);
}

TableFormat Run::table_format() const {
  return find_table_format(format_).value_or(output_->is_terminal() ? TableFormat::table
                                                                    : TableFormat::tsv);
}

Graph Run::read(const std::string& path, const ReadOptions& options) {
  Graph graph = timed(Phase::read, [&] { return read_graph(path, options, context_); });
  nodekin::note(context_, graph.build_report().summary);
  return graph;
}

Prepared Run::prepare(const Graph& graph, const Measure& measure) {
  return timed(Phase::prepare, [&] { return Prepared(graph, measure, context_); });
}

void Run::write(const Table& table) {
  // A bar would land among the rows.
  Context context = context_;
  if (output_->is_terminal()) context.on_progress = nullptr;
  timed(Phase::write, [&] { write_table(*output_, table, table_format(), context); });
}

}  // namespace nodekin::cli
