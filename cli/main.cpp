// The nodekin program: one command line, and the exit status of each kind of failure.
#include <fcntl.h>
#include <fmt/format.h>
#include <oneapi/tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <new>
#include <string>

#include "console.hpp"
#include "handover.hpp"
#include "manifest.hpp"
#include "nodekin/execute.hpp"
#include "parser.hpp"
#include "signals.hpp"

namespace nodekin::cli {
namespace {

constexpr int usage_status = 2;

Context context_for(const Request& request, Console& console, const std::atomic<bool>& stop) {
  Context context = context_of(request);
  context.stop = &stop;
  if (request.get<bool>("quiet")) return context;
  context.on_note = [&console](const Diagnostic& note) { console.say(note.text()); };
  if (Console::can_draw()) {
    context.on_progress = [&console](std::string_view task, double share) {
      console.progress(task, share);
    };
    context.on_output = [&console] { console.stop_ticking(); };
  }
  return context;
}

void perform(std::span<char* const> words, Console& console, const std::atomic<bool>& stop) {
  const CommandLine line = parse_command_line(words);
  if (!line.request) {
    Output().write(line.answer);
    return;
  }
  const Context context = context_for(*line.request, console, stop);
  // Loops that run inside other loops then share these threads, and start no more.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism,
                                    thread_count(context));
  const std::vector<Request> requests = request_for_each_graph(line, context);
  hand_over_if_needed(requests, words);
  const bool is_typed =
      isatty(STDIN_FILENO) != 0 && std::ranges::count(input_paths(requests), "-") != 0;
  if (context.on_progress && !is_typed) console.start_ticking();
  const Timings seconds = execute(requests, context);
  if (!line.request->get<bool>("timings")) return;
  console.say(fmt::format(
      "timing read {:.6f}\ntiming prepare {:.6f}\ntiming query {:.6f}\ntiming write {:.6f}",
      seconds.read, seconds.prepare, seconds.query, seconds.write));
}

// If standard error were closed, the output file would take its number and receive the notes.
void occupy_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int exit_status(std::span<char* const> words) {
  occupy_standard_descriptors();
  const std::atomic<bool>& stop = handle_signals();
  Console console;
  const auto fail = [&](int status, const std::string& message) {
    // Ctrl-C can cut an input short, and then the error about that input would mislead.
    const bool interrupted = stop;
    console.say("nodekin: " + (interrupted ? "interrupted" : message));
    return interrupted ? interrupted_status : status;
  };
  try {
    perform(words, console, stop);
    return 0;
  } catch (const ClosedPipe&) {
    return stop ? interrupted_status : 0;
  } catch (const UsageError& error) {
    return fail(usage_status, error.what());
  } catch (const std::bad_alloc&) {
    return fail(failed_status, "out of memory; ask for fewer results, or use fewer --threads");
  } catch (const std::exception& error) {
    return fail(failed_status, error.what());
  }
}

}  // namespace
}  // namespace nodekin::cli

int main(int count, char** words) {
  return nodekin::cli::exit_status({words, static_cast<std::size_t>(count)});
}
