#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "io/reading.hpp"

namespace nodekin::test {
namespace {

using Setting = int (*)(archive*);
using Members = std::vector<std::pair<std::string, std::string>>;

std::string packed(Setting format, Setting filter, const Members& members) {
  std::string bytes(1 << 16, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  EXPECT_EQ(format(writer), ARCHIVE_OK);
  EXPECT_EQ(filter(writer), ARCHIVE_OK);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [path, text] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, path.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, static_cast<la_int64_t>(text.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, text.data(), text.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string compressed(Setting filter, const std::string& text) {
  return packed(archive_write_set_format_raw, filter, {{"data", text}});
}

std::string zipped(const Members& members) {
  return packed(archive_write_set_format_zip, archive_write_add_filter_none, members);
}

constexpr std::array filters{archive_write_add_filter_gzip, archive_write_add_filter_bzip2,
                             archive_write_add_filter_xz, archive_write_add_filter_zstd};

TEST(Unpack, OpensEveryKindOfPacking) {
  const Members konect{{"x/README.x", "text"}, {"x/meta.x", "name: x"}, {"x/out.x", "a b\n"}};
  for (const Setting filter : filters) {
    EXPECT_EQ(reading_of(compressed(filter, "a b\n")), "a-b");
    EXPECT_EQ(reading_of(compressed(filter, "a b\n") + compressed(filter, "b c\n")), "a-b b-c");
    EXPECT_EQ(reading_of(packed(archive_write_set_format_ustar, filter, konect)), "a-b");
  }
  EXPECT_EQ(reading_of(zipped({{"__MACOSX/._a", "x"}, {"a.gz", compressed(filters[0], "a b")}})),
            "a-b");
}

TEST(Unpack, AcceptsWhatSoundProgramsAdd) {
  EXPECT_EQ(reading_of(compressed(filters[0], "a b") + "\r\n"), "a-b");
  EXPECT_THAT(reading_of(compressed(filters[0], "a b") + "b c"), is_error("cannot unpack"));
  // pzstd puts a skippable frame, which holds the next frame's size, before each.
  const std::string skippable("\x50\x2a\x4d\x18\x04\0\0\0\x10\0\0\0", 12);
  EXPECT_EQ(reading_of(skippable + compressed(filters[3], "a b\n") + skippable +
                       compressed(filters[3], "b c")),
            "a-b b-c");
}

TEST(Unpack, FindsAFileWhateverItsName) {
  // The names are written as ASCII, and then changed to UTF-8 with the flag that says so.
  std::string bytes = zipped({{"r~~seau.csv", "a,b"}, {"__MACOSX/._r~~seau.csv", "x"}});
  for (std::size_t at = 0; (at = bytes.find("r~~seau", at)) != std::string::npos;)
    bytes.replace(at + 1, 2, "é");
  for (const auto& [signature, flags] : {std::pair{"PK\x03\x04", 7}, {"PK\x01\x02", 9}}) {
    for (std::size_t at = 0; (at = bytes.find(signature, at)) != std::string::npos; ++at)
      bytes[at + flags] |= 8;
  }
  EXPECT_THAT(graph_from(bytes).build_report().summary.text(),
              testing::StartsWith("file:réseau.csv"));
  EXPECT_EQ(reading_of(zipped({{"license_plates.csv", "a,b"}, {"LICENSE", "x"}})), "a-b");
  EXPECT_EQ(reading_of(zipped({{"readme_links.csv", "a,b"}})), "a-b");
}

TEST(Unpack, LetsTheUserChooseAmongSeveralFiles) {
  const std::string two = zipped({{"d/one.csv", "a,b"}, {"d/two.csv", "c,d\ne"}});
  EXPECT_THAT(reading_of(two), is_error("d/one.csv, d/two.csv\nChoose one with --member"));
  EXPECT_EQ(reading_of(two, {.member = "one.csv"}), "a-b");
  EXPECT_THAT(reading_of(two, {.member = "d/two.csv"}), is_error("file:d/two.csv:2:"));
  EXPECT_THAT(reading_of(two, {.member = "three"}), is_error("none is 'three'"));
  EXPECT_THAT(reading_of(zipped({{"xl/workbook.xml", "<a/>"}})), is_error("this is a workbook"));
}

TEST(Unpack, NeverReadsADamagedFileAsAnotherGraph) {
  std::string text;
  for (int node = 0; node < 40; ++node) text += fmt::format("{} {}\n", node, node * node % 37);
  const std::string whole = reading_of(text);
  ASSERT_THAT(whole, testing::StartsWith("0-37 1-36"));
  for (const std::string& bytes : {compressed(filters[0], text), compressed(filters[1], text),
                                   compressed(filters[2], text), zipped({{"a", text}})}) {
    ASSERT_EQ(reading_of(bytes), whole);
    for (std::size_t place = 10; place < bytes.size(); ++place) {
      std::string flipped = bytes;
      flipped[place] ^= static_cast<char>(1U << (place % 8));
      // A flip in padding or in a date changes nothing, and a zip's index repeats its entries.
      EXPECT_THAT(reading_of(flipped), testing::AnyOf(is_error(""), whole)) << place;
      EXPECT_THAT(reading_of(bytes.substr(0, place)), testing::AnyOf(is_error(""), whole)) << place;
    }
  }
  const std::string gzip = compressed(filters[0], text);
  EXPECT_THAT(reading_of(gzip.substr(0, gzip.size() - 1)), is_error("cut short"));
}

TEST(Unpack, RefusesWhatCannotFitOrIsNestedTooDeep) {
  std::string bytes = compressed(filters[0], std::string(1 << 20, '\n'));
  EXPECT_THAT(reading_of(bytes, {}, {.memory = 1 << 18}), is_error("--memory"));
  for (int layer = 0; layer < 4; ++layer) bytes = compressed(filters[0], bytes);
  EXPECT_THAT(reading_of(bytes), is_error("four times"));
}

TEST(Files, ThatCannotBeReadSayWhy) {
  const auto reading = [](const std::string& path) {
    return result_or_error([&] { return spelled_out(read_graph(path)); });
  };
  EXPECT_EQ(reading(FileHolding("a b").path), "a-b");
  EXPECT_THAT(reading(FileHolding("").path), is_error("it is empty"));
  EXPECT_THAT(reading("no/such/file"), is_error("cannot read no/such/file: No such file"));
  EXPECT_THAT(reading("no-such-folder/*.csv"), is_error("there is no data file"));
}

}  // namespace
}  // namespace nodekin::test
