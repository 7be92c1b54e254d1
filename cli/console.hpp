// Standard error: lines of text, and a progress bar that never tangles with them.
#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

namespace nodekin::cli {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class Console {
 public:
  Console() = default;
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { stop_ticking(); }

  /// Whether standard error is a terminal that can redraw a line.
  static bool can_draw();

  /// One or more lines, with control codes escaped.
  void say(std::string_view text);
  /// Draws a bar once the task has run for a second, and erases it when `share` reaches 1.
  void progress(std::string_view task, double share);
  /// From now on, any wait of a few seconds shows how long it has lasted, even if no task reports.
  void start_ticking();
  /// For good, and erases what it drew.
  void stop_ticking();

 private:
  void tick(const std::stop_token& stop);
  void draw(std::string_view line);
  void erase();

  std::mutex mutex_;
  std::string task_;
  Clock::time_point started_;
  Clock::time_point drawn_;
  double share_ = 0;
  bool showing_ = false;
  std::jthread ticker_;  // Last, so that it ends before the rest.
};

}  // namespace nodekin::cli
