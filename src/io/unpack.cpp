// gzip goes through zlib, because libarchive does not verify its checksum. libarchive is told the
// one format to expect, because when left to guess it takes some plain text for an empty archive.
#include "io/unpack.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <filesystem>
#include <optional>
#include <vector>

#define ZLIB_CONST
#include <zlib.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/limits.hpp"
#include "io/listing.hpp"

namespace nodekin::io {
namespace {

using namespace std::string_view_literals;

constexpr int most_layers = 4;

[[noreturn]] void fail_as_damaged(const Bytes& bytes, const char* detail) {
  bytes.fail(fmt::format("cannot unpack it ({}); if it is damaged or cut short, get it again",
                         printable(detail != nullptr ? detail : "unexpected end")));
}

// Collects what `deliver(room)` writes, until it returns nothing.
template <class Deliver>
Bytes collect(const Bytes& packed, std::string name, std::uint64_t limit, const Context& context,
              const Deliver& deliver) {
  GrowingBytes bytes(std::move(name), context);
  while (const std::optional<std::size_t> count = deliver(bytes.room())) {
    bytes.add(*count);
    if (bytes.size() > limit) {
      packed.fail(
          fmt::format("it unpacks to more than {} times its size; if you trust it, unpack "
                      "it first",
                      limits::expansion));
    }
  }
  return std::move(bytes).finish();
}

Bytes gunzip(const Bytes& packed, std::uint64_t limit, const Context& context) {
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::shared_ptr<z_stream> closer(&stream, inflateEnd);
  std::string_view rest = packed.view;
  bool ended = false;
  const auto deliver = [&](std::span<char> room) -> std::optional<std::size_t> {
    // Several streams may follow each other. Tape archivers pad the last with zeros, and some
    // servers add a line break.
    if (ended && rest.find_first_not_of("\0\r\n"sv) == std::string_view::npos) return std::nullopt;
    if (ended) inflateReset(&stream);
    const auto offered = static_cast<uInt>(std::min<std::size_t>(rest.size(), 1U << 24U));
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) fail_as_damaged(packed, stream.msg);
    ended = status == Z_STREAM_END;
    rest.remove_prefix(offered - stream.avail_in);
    return room.size() - stream.avail_out;
  };
  return collect(packed, packed.name, limit, context, deliver);
}

struct Packing {
  std::size_t offset;
  std::string_view signature;
  int (*enable)(archive*);
  bool has_members;
};

constexpr std::array packings{
    Packing{4, "1AY&SY", archive_read_support_filter_bzip2, false},
    Packing{0, "\xfd\x37zXZ\0"sv, archive_read_support_filter_xz, false},
    Packing{0, "\x28\xb5\x2f\xfd", archive_read_support_filter_zstd, false},
    // A skippable frame, with which pzstd starts.
    Packing{0, "\x50\x2a\x4d\x18", archive_read_support_filter_zstd, false},
    Packing{0, "PK\x03\x04", archive_read_support_format_zip, true},
    Packing{257, "ustar\0"sv, archive_read_support_format_tar, true},
    Packing{257, "ustar  \0"sv, archive_read_support_format_tar, true},
};

// libarchive gives paths in the thread's locale, and none at all if that cannot show them.
class Utf8Locale {
 public:
  Utf8Locale()
      : locale_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(locale_)) {}
  ~Utf8Locale() {
    uselocale(before_);
    if (locale_ != nullptr) freelocale(locale_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t locale_;
  locale_t before_;
};

class Archive {
 public:
  Archive(const Bytes& packed, const Packing& packing) : packed_(&packed) {
    if (!reader_) throw std::bad_alloc();
    check(packing.enable(reader_.get()));
    if (!packing.has_members) {
      check(archive_read_support_format_raw(reader_.get()));
      check(archive_read_support_format_empty(reader_.get()));
    }
    check(archive_read_open_memory(reader_.get(), packed.view.data(), packed.view.size()));
  }

  // Moves to the next regular file, and returns its path.
  std::optional<std::string> next(const Context& context) {
    const Utf8Locale names_in_utf8;
    while (true) {
      check_stop(context);
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) return std::nullopt;
      // A path that the locale cannot show is only a warning.
      if (status != ARCHIVE_WARN) check(status);
      if (archive_entry_filetype(entry) != AE_IFREG) continue;
      ++files_;
      const char* path = archive_entry_pathname(entry);
      return path != nullptr ? path : fmt::format("file{}", files_);
    }
  }

  Bytes extract(std::string name, std::uint64_t limit, const Context& context) {
    const auto deliver = [&](std::span<char> room) -> std::optional<std::size_t> {
      const la_ssize_t count = archive_read_data(reader_.get(), room.data(), room.size());
      if (count < 0) check(ARCHIVE_FATAL);
      return count == 0 ? std::nullopt : std::optional<std::size_t>(count);
    };
    return collect(*packed_, std::move(name), limit, context, deliver);
  }

 private:
  void check(int status) const {
    if (status != ARCHIVE_OK) fail_as_damaged(*packed_, archive_error_string(reader_.get()));
  }

  const Bytes* packed_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
  std::size_t files_ = 0;
};

std::size_t choose_member(const Bytes& packed, const std::vector<std::string>& paths,
                          std::string& member) {
  std::vector<std::size_t> data;
  std::vector<std::size_t> named;
  std::vector<std::size_t> visible;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const std::string& path = paths[index];
    if (path.starts_with("xl/workbook.") || path == "META-INF/manifest.xml") {
      packed.fail(spreadsheet_advice);
    }
    if (path == member) {
      member.clear();
      return index;
    }
    if (!std::filesystem::path(path).filename().string().starts_with('.')) visible.push_back(index);
    if (may_be_data(path)) data.push_back(index);
    if (!member.empty() && path.ends_with("/" + member)) named.push_back(index);
  }
  if (named.size() == 1) {
    member.clear();
    return named[0];
  }
  if (data.size() == 1) return data[0];
  // A name is only a hint, so a lone file is read whatever it is called.
  if (data.empty() && visible.size() == 1) return visible[0];
  if (data.empty()) packed.fail("the archive holds no data file");
  constexpr std::size_t most_listed = 30;
  const auto path = [&](std::size_t index) { return printable(paths[data[index]]); };
  packed.fail(fmt::format("the archive holds {}: {}\nChoose one with {}{}",
                          counted(data.size(), "file"), listing(data.size(), most_listed, path),
                          option("member"),
                          member.empty() ? "" : "; none is " + in_quotes(member)));
}

Bytes extract(const Bytes& packed, const Packing& packing, std::string& member, std::uint64_t limit,
              const Context& context) {
  std::size_t chosen = 0;
  std::string name = packed.name;
  if (packing.has_members) {
    std::vector<std::string> paths;
    for (Archive contents(packed, packing); auto path = contents.next(context);) {
      paths.push_back(std::move(*path));
    }
    chosen = choose_member(packed, paths, member);
    name += ":" + paths[chosen];
  }
  Archive archive(packed, packing);
  for (std::size_t index = 0; index <= chosen; ++index) {
    if (!archive.next(context)) return {{}, name};
  }
  return archive.extract(name, limit, context);
}

}  // namespace

bool may_be_data(const std::string& path) {
  const std::filesystem::path file = std::filesystem::path(lower_case(path)).filename();
  const std::string name = file.string();
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  const auto ends = [&](std::string_view end) { return name.ends_with(end); };
  return std::ranges::none_of(std::array{".", "readme", "license.", "license-", "meta.", "ent."},
                              starts) &&
         name != "license" &&
         std::ranges::none_of(
             std::array{".md", ".html", ".pdf", ".png", ".bib", ".clu", ".vec", ".nam"}, ends);
}

Bytes unpack(Bytes bytes, std::string& member, const Context& context) {
  const std::uint64_t limit =
      std::max<std::uint64_t>(limits::expansion_floor, limits::expansion * bytes.view.size());
  for (int layer = 0;; ++layer) {
    const std::string_view view = bytes.view;
    const auto* packing = std::ranges::find_if(packings, [&](const Packing& known) {
      return view.substr(std::min(known.offset, view.size())).starts_with(known.signature);
    });
    const bool gzip = view.starts_with("\x1f\x8b");
    if (!gzip && packing == packings.end()) return bytes;
    if (layer == most_layers) bytes.fail("it is packed more than four times over; unpack it first");
    bytes = gzip ? gunzip(bytes, limit, context) : extract(bytes, *packing, member, limit, context);
  }
}

}  // namespace nodekin::io
