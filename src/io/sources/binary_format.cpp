#include "io/sources/binary_format.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/wording.hpp"

namespace nodekin {
namespace io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t head_bytes = 4096;
constexpr std::size_t tail_bytes = std::size_t{1} << 18U;

// A zip file ends with its central directory, which lists its members, and then a record with that
// directory's size. A workbook among the members must not be taken for the whole.
std::string_view central_directory(std::string_view tail) {
  const std::size_t end = tail.rfind("PK\x05\x06");
  if (end == std::string_view::npos || tail.size() < end + 16) return {};
  std::size_t size = 0;
  for (std::size_t place = end + 15; place >= end + 12; --place) {
    size = (256 * size) + static_cast<unsigned char>(tail[place]);
  }
  size = std::min(size, end);
  return tail.substr(end - size, size);
}

std::optional<BinaryFormat> format_of_ends(std::string_view head, std::string_view tail) {
  const auto has = [](std::string_view bytes, std::string_view part) {
    return bytes.find(part) != std::string_view::npos;
  };
  // PAR1 is also the name of a gene.
  if (head.starts_with("PAR1") && has(head, "\0"sv) &&
      (head.starts_with("PAR1\x15") || tail.ends_with("PAR1"))) {
    return BinaryFormat::parquet;
  }
  // A file, and a stream.
  if (head.starts_with("ARROW1\0\0"sv) || head.starts_with("\xff\xff\xff\xff")) {
    return BinaryFormat::arrow;
  }
  const std::string_view members = head.starts_with("PK\x03\x04") ? central_directory(tail) : "";
  if (head.starts_with("\xd0\xcf\x11\xe0") || has(members, "xl/workbook.") ||
      has(members, "META-INF/manifest.xml")) {
    return BinaryFormat::workbook;
  }
  return std::nullopt;
}

}  // namespace

std::optional<BinaryFormat> binary_format_of(std::string_view bytes) {
  return format_of_ends(bytes.substr(0, head_bytes),
                        bytes.substr(bytes.size() - std::min(bytes.size(), tail_bytes)));
}

}  // namespace io

std::optional<BinaryFormat> find_binary_format(std::string_view name) {
  const auto is_among = [key = " " + lower_case(name) + " "](std::string_view names) {
    return names.find(key) != std::string_view::npos;
  };
  if (is_among(" parquet pq ")) return BinaryFormat::parquet;
  if (is_among(" arrow feather ipc ")) return BinaryFormat::arrow;
  if (is_among(" workbook excel xlsx xlsm xlsb xls ods ")) return BinaryFormat::workbook;
  return std::nullopt;
}

bool needs_codec(const std::string& path) {
  const std::string file = path == "-" ? "/dev/stdin" : path;
  std::error_code not_regular;
  const std::size_t size = std::filesystem::file_size(file, not_regular);
  if (not_regular) return false;
  std::ifstream stream(file, std::ios::binary);
  const auto bytes_at = [&](std::size_t start, std::size_t count) {
    std::string bytes(count, ' ');
    stream.seekg(static_cast<std::streamoff>(start)).read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  const std::size_t last = std::min(size, io::tail_bytes);
  const std::string head = bytes_at(0, std::min(size, io::head_bytes));
  return io::format_of_ends(head, bytes_at(size - last, last)).has_value();
}

}  // namespace nodekin
