#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>

#include "nodekin/text.hpp"

namespace nodekin::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

// If standard error cannot be written, there is nowhere to say so.
void put(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string bar(std::string_view task, double share, double elapsed) {
  constexpr std::size_t width = 20;
  std::string line = fmt::format("{} [{:<{}}] {:2d}%", printable(task),
                                 std::string(static_cast<std::size_t>(share * width), '#'), width,
                                 static_cast<int>(share * 100));
  if (share > 0) {
    line += fmt::format(", {} left", time_in_words(std::max(1.0, elapsed * (1 - share) / share)));
  }
  return line;
}

}  // namespace

bool Console::can_draw() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the program never sets a variable
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void Console::say(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines += printable(text.substr(0, end)) + '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  const std::scoped_lock lock(mutex_);
  erase();
  put(lines);
}

void Console::progress(std::string_view task, double share) {
  const std::scoped_lock lock(mutex_);
  share_ = share;
  if (share >= 1) {
    erase();
    task_.clear();
  } else if (task != task_) {
    task_ = task;
    started_ = Clock::now();
  } else if (seconds_since(started_) >= 1 && seconds_since(drawn_) >= 0.1) {
    draw(bar(task, share, seconds_since(started_)));
  }
}

void Console::start_ticking() {
  ticker_ = std::jthread([this](const std::stop_token& stop) { tick(stop); });
}

void Console::stop_ticking() {
  const std::scoped_lock lock(mutex_);
  if (ticker_.request_stop()) erase();
}

void Console::tick(const std::stop_token& stop) {
  const Clock::time_point start = Clock::now();
  std::mutex unused;
  std::unique_lock waiting(unused);
  std::condition_variable_any sleep;
  while (true) {
    sleep.wait_for(waiting, stop, std::chrono::seconds(1), [] { return false; });
    const std::scoped_lock lock(mutex_);
    if (stop.stop_requested()) return;
    if (seconds_since(start) < 2 || seconds_since(drawn_) < 0.9) continue;
    draw(task_.empty() || share_ == 0
             ? fmt::format("{}, {} so far", task_.empty() ? "working" : printable(task_),
                           time_in_words(seconds_since(start)))
             : bar(task_, share_, seconds_since(started_)));
  }
}

void Console::draw(std::string_view line) {
  // A line that wraps could not be erased.
  put(fmt::format("{}{}", erase_line, line.substr(0, terminal_width() - 1)));
  drawn_ = Clock::now();
  showing_ = true;
}

void Console::erase() {
  if (showing_) put(erase_line);
  showing_ = false;
}

}  // namespace nodekin::cli
