#include "io/bytes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "core/memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/unpack.hpp"

namespace nodekin::io {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  const int code = errno;
  throw Error(
      {code == ENOENT || code == ENOTDIR ? Code::missing_file : Code::bad_input,
       fmt::format("cannot read {}: {}", printable(name), std::generic_category().message(code))});
}

// Polls with a timeout, so that the stop flag is seen while a pipe is silent.
Bytes read_stream(int file, const std::string& name, const Context& context) {
  GrowingBytes bytes(name, context);
  while (true) {
    const std::span<char> room = bytes.room();
    pollfd waiting{.fd = file, .events = POLLIN};
    if (poll(&waiting, 1, 100) <= 0) continue;
    const ssize_t count = read(file, room.data(), room.size());
    if (count == 0) return std::move(bytes).finish();
    if (count > 0) {
      bytes.add(count);
    } else if (errno != EINTR && errno != EAGAIN) {
      fail_to_read(name);
    }
  }
}

Bytes read_file(int file, std::size_t size, const std::string& name, const Context& context) {
  constexpr std::size_t bytes_per_chunk = std::size_t{4} << 20U;
  require_memory(context, static_cast<double>(size), "reading " + printable(name));
  const auto buffer = std::make_shared<Buffer<char>>(size);
  Bytes bytes{{buffer->data(), size}, name, buffer};
  parallel_for(context, size, bytes_per_chunk, [&](Chunk chunk) {
    for (std::size_t place = chunk.begin; place < chunk.end;) {
      const ssize_t count =
          pread(file, buffer->data() + place, chunk.end - place, static_cast<off_t>(place));
      if (count == 0)
        bytes.fail("it was cut short while being read; run again once it is complete");
      if (count < 0 && errno != EINTR) fail_to_read(name);
      place += std::max<ssize_t>(count, 0);
    }
  });
  return bytes;
}

Bytes convert(const Bytes& bytes, const std::string& encoding, const Context& context) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw UsageError(
        fmt::format("unknown encoding {}; `iconv --list` shows the names, such as "
                    "latin1, windows-1252 and utf-16",
                    in_quotes(encoding)));
  }
  const std::shared_ptr<void> converter(opened, iconv_close);
  GrowingBytes text(bytes.name, context);
  char* from = const_cast<char*>(bytes.view.data());  // iconv only reads it.
  std::size_t left = bytes.view.size();
  // A last call without input flushes a letter that was held back for a combining mark.
  for (bool flushed = false; !flushed;) {
    flushed = left == 0;
    const std::span<char> room = text.room();
    char* to = room.data();
    std::size_t space = room.size();
    if (iconv(opened, flushed ? nullptr : &from, &left, &to, &space) ==
            static_cast<std::size_t>(-1) &&
        errno != E2BIG) {
      bytes.fail(fmt::format("byte {} is not valid {}; check {}", bytes.view.size() - left + 1,
                             printable(encoding), option("encoding")));
    }
    text.add(room.size() - space);
  }
  return std::move(text).finish();
}

struct BinaryFile {
  std::string_view start;
  std::string_view advice;
};

constexpr std::array binary_files{
    BinaryFile{"MATLAB ",
               "this is a MATLAB file; save its matrix as Matrix Market, for example with "
               "scipy.io.mmwrite('graph.mtx', scipy.io.loadmat(FILE)[VARIABLE])"},
    BinaryFile{"\xd0\xcf\x11\xe0", spreadsheet_advice},
    BinaryFile{"\x93NUMPY", "this is a NumPy array; save it as text with numpy.savetxt"},
    BinaryFile{"PAR1\x15",
               "this is Parquet, which is read only as a file of its own; unpack it first"},
};

}  // namespace

void Bytes::fail(std::string_view message) const {
  throw Error(fmt::format("{}: {}", printable(name), message));
}

std::span<char> GrowingBytes::room() {
  constexpr std::size_t least = std::size_t{16} << 10U;
  constexpr std::size_t most = std::size_t{4} << 20U;
  check_stop(*context_);
  if (buffer_.size() - size_ < least) {
    require_memory(*context_, 3 * static_cast<double>(size_), "reading " + printable(name_));
    Buffer<char> larger((2 * size_) + (2 * least));
    std::copy_n(buffer_.data(), size_, larger.data());
    buffer_.swap(larger);
  }
  return {buffer_.data() + size_, std::min(buffer_.size() - size_, most)};
}

Bytes GrowingBytes::finish() && {
  const auto owner = std::make_shared<Buffer<char>>(std::move(buffer_));
  return {{owner->data(), size_}, std::move(name_), owner};
}

Bytes load_bytes(const std::string& path, const Context& context) {
  if (path == "-") return read_stream(STDIN_FILENO, "standard input", context);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) fail_to_read(path);
  const std::shared_ptr<void> closer(nullptr, [file](void*) { close(file); });
  struct stat status{};
  if (fstat(file, &status) != 0) fail_to_read(path);
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_stream(file, path, context);
  return read_file(file, status.st_size, path, context);
}

Bytes to_text(Bytes bytes, const std::string& encoding, std::string& member,
              const Context& context) {
  bytes = unpack(std::move(bytes), member, context);
  const auto is_binary = [&] {
    return bytes.view.substr(0, 4096).find('\0') != std::string_view::npos;
  };
  for (const auto& [start, advice] : binary_files) {
    if (bytes.view.starts_with(start) && is_binary()) bytes.fail(advice);
  }
  if (!encoding.empty()) bytes = convert(bytes, encoding, context);
  if (bytes.view.starts_with("\xef\xbb\xbf")) bytes.view.remove_prefix(3);
  if (is_binary()) {
    bytes.fail("it has NUL bytes, so it is not UTF-8 text; for UTF-16 use " +
               option("encoding", "utf-16"));
  }
  if (bytes.view.find_first_not_of(" \t\r\n") == std::string_view::npos) bytes.fail("it is empty");
  return bytes;
}

}  // namespace nodekin::io
