#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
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
  // A line that wraps could not be erased.
  return line.substr(0, terminal_width() - 1);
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
  if (share >= 1) {
    erase();
    task_.clear();
  } else if (task != task_) {
    task_ = task;
    started_ = Clock::now();
  } else if (seconds_since(started_) >= 1 && seconds_since(drawn_) >= 0.1) {
    put(fmt::format("{}{}", erase_line, bar(task, share, seconds_since(started_))));
    drawn_ = Clock::now();
    showing_ = true;
  }
}

void Console::erase() {
  if (showing_) put(erase_line);
  showing_ = false;
}

}  // namespace nodekin::cli
