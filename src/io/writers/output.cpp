// Atomic file replacement: a file changes only once its new content is complete.
//
// Bytes go to an unnamed file (O_TMPFILE) in the target's folder, which the kernel discards however
// the process ends. Committing syncs it, links it and renames it over the target. A file system
// without O_TMPFILE gets a hidden temporary file instead, which only a kill can leave behind.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "nodekin/write.hpp"

namespace nodekin {
namespace {

namespace fs = std::filesystem;

bool names_a_descriptor(const fs::path& path) {
  std::error_code ignored;
  const std::string folder = fs::canonical(path.parent_path(), ignored).string();
  return folder.starts_with("/proc/") || folder == "/dev/fd";
}

// The last link may dangle, so `canonical` will not do. Stops at a descriptor such as /dev/stdout,
// whose file is the shell's and must not be replaced.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  for (int link = 0; link < most_links && !names_a_descriptor(path); ++link) {
    std::error_code no_link;
    const fs::path next = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

fs::path hidden_name_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".nodekin-{:08x}{:08x}", random(), random());
}

void refuse_inputs(const struct stat& output, std::span<const std::string> inputs) {
  if (!S_ISREG(output.st_mode)) return;
  for (const std::string& path : inputs) {
    struct stat input = {};
    const int failed = path == "-" ? fstat(STDIN_FILENO, &input) : stat(path.c_str(), &input);
    if (failed == 0 && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
      throw UsageError(fmt::format("the output would overwrite the input {}; choose another file",
                                   in_quotes(path)));
    }
  }
}

}  // namespace

struct Output::State {
  std::string name = "standard output";
  int descriptor = -1;
  fs::path target;     // Empty when writing directly.
  fs::path temporary;  // Empty while the new file has no name.
  bool is_file = true;
  off_t written = 0;
  off_t syncing = 0;  // The bytes before this are on their way to the disk.

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (descriptor >= 0) close(descriptor);
    if (!temporary.empty()) unlink(temporary.c_str());
  }

  // Returns the result of a system call, or throws if it failed.
  int check(long result) const {  // NOLINT(modernize-use-nodiscard): most results are only 0
    if (result >= 0) return static_cast<int>(result);
    const int code = errno;
    if (code == EPIPE) throw ClosedPipe();
    if (code == EINTR) throw Interrupted();
    throw Error(fmt::format("cannot write {}: {}{}", name, std::generic_category().message(code),
                            target.empty() ? "" : "; nothing was changed"));
  }

  [[nodiscard]] std::string descriptor_path() const {
    return fmt::format("/proc/self/fd/{}", descriptor);
  }

  void create(mode_t mode) {
#ifdef O_TMPFILE
    descriptor = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor >= 0) {
      if (access(descriptor_path().c_str(), F_OK) == 0) return;
      close(std::exchange(descriptor, -1));
    }
#endif
    const fs::path hidden = hidden_name_beside(target);
    descriptor = check(open(hidden.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    temporary = hidden;
  }

  // Lets the disk work while later rows are made, so that the sync in `commit` has little to wait
  // for. It is only a hint, and that sync reports any failure.
  void start_syncing(off_t added) {
    constexpr off_t step = off_t{8} << 20U;
    written += added;
    if (target.empty() || written - syncing < step) return;
#ifdef SYNC_FILE_RANGE_WRITE
    // Whole steps only, since a write to a page that is being synced may have to wait.
    const off_t end = written / step * step;
    sync_file_range(descriptor, syncing, end - syncing, SYNC_FILE_RANGE_WRITE);
    syncing = end;
#endif
  }

  // Copies the owner, group and permissions where allowed. If the group cannot be kept, its
  // permissions are dropped, so that our own group does not gain them.
  void inherit(const struct stat& old) const {
    const bool same_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                            fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
    fchmod(descriptor, old.st_mode & (same_group ? 0777U : 0707U));
  }
};

Output::Output(const std::string& path, std::span<const std::string> inputs)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  struct stat old = {};
  if (path.empty() || path == "-") {
    state.descriptor = state.check(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    state.check(fstat(state.descriptor, &old));
    state.is_file = S_ISREG(old.st_mode);
    refuse_inputs(old, inputs);
    return;
  }
  state.name = fmt::format("'{}'", printable(path));
  const fs::path target = follow_links(fs::absolute(path));
  if (const int failed = stat(path.c_str(), &old); failed != 0) {
    if (errno != ENOENT) state.check(failed);
    state.target = target;
    state.create(0666);
    return;
  }
  refuse_inputs(old, inputs);
  if (!S_ISREG(old.st_mode) || names_a_descriptor(target)) {
    state.is_file = S_ISREG(old.st_mode);
    const int append = state.is_file ? O_APPEND : 0;
    state.descriptor = state.check(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY | append));
    return;
  }
  // A rename would succeed even on a file that its owner has made read-only.
  state.check(access(path.c_str(), W_OK));
  state.target = target;
  state.create(0600);
  state.inherit(old);
}

Output::~Output() = default;

bool Output::is_terminal() const { return isatty(state_->descriptor) == 1; }

void Output::write(std::string_view bytes, const Context& context) {
  constexpr std::size_t piece = std::size_t{4} << 20U;
  constexpr int poll_timeout_ms = 100;
  if (!state_->is_file && context.on_output) context.on_output();
  while (!bytes.empty()) {
    check_stop(context);
    // A blocked write() restarts after a signal and would miss Ctrl-C, so wait in poll() instead.
    pollfd waiting{state_->descriptor, POLLOUT, 0};
    if (state_->descriptor >= 0 && poll(&waiting, 1, poll_timeout_ms) <= 0) continue;
    const ssize_t written =
        ::write(state_->descriptor, bytes.data(), std::min(bytes.size(), piece));
    if (written < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    bytes.remove_prefix(state_->check(written));
    state_->start_syncing(written);
  }
}

void Output::commit() {
  State& state = *state_;
  if (state.target.empty()) return;
  // Some file systems report a full disk only now, and a crash must not leave an empty file.
  if (const int failed = fsync(state.descriptor); failed != 0 && errno != EINVAL) {
    state.check(failed);
  }
  if (state.temporary.empty()) {
    const fs::path hidden = hidden_name_beside(state.target);
    state.check(linkat(AT_FDCWD, state.descriptor_path().c_str(), AT_FDCWD, hidden.c_str(),
                       AT_SYMLINK_FOLLOW));
    state.temporary = hidden;
  }
  state.check(close(std::exchange(state.descriptor, -1)));
  state.check(rename(state.temporary.c_str(), state.target.c_str()));
  state.temporary.clear();
  state.target.clear();
}

}  // namespace nodekin
