// From a path to UTF-8 text: read, unpacked, and converted.
//
// A file is read into memory, not mapped: a mapped file that another program cuts short would end
// the process with SIGBUS.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "nodekin/buffer.hpp"
#include "nodekin/context.hpp"

namespace nodekin::io {

struct Bytes {
  std::string_view view;
  std::string name;                   ///< For messages.
  std::shared_ptr<const void> owner;  ///< Null if the caller keeps the bytes alive.

  /// Throws Error "name: message".
  [[noreturn]] void fail(std::string_view message) const;
};

/// The contents of a file, or of standard input for `-`.
Bytes load_bytes(const std::string& path, const Context& context);

/// Bytes that grow as a stream delivers them, within the memory budget.
class GrowingBytes {
 public:
  GrowingBytes(std::string name, const Context& context)
      : name_(std::move(name)), context_(&context) {}

  /// Room for the next delivery, small enough to fill quickly. Also heeds the stop flag.
  std::span<char> room();
  void add(std::size_t count) { size_ += count; }
  [[nodiscard]] std::size_t size() const { return size_; }
  Bytes finish() &&;

 private:
  std::string name_;
  const Context* context_;
  Buffer<char> buffer_;
  std::size_t size_ = 0;
};

/// Unpacks `bytes`, converts them from `encoding` unless that is empty, and removes a byte-order
/// mark. Throws Error if they are not text. Clears `member` if it chose a file of an archive.
Bytes to_text(Bytes bytes, const std::string& encoding, std::string& member,
              const Context& context);

}  // namespace nodekin::io
