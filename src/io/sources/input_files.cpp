// From a folder or a pattern to the files that hold its data.
#include <fmt/format.h>
#include <glob.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/limits.hpp"
#include "io/listing.hpp"
#include "io/unpack.hpp"
#include "nodekin/codec.hpp"

namespace nodekin {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_listed = 5;

// Excel starts its locks with ~$.
bool is_hidden(const std::string& name) { return name.starts_with('.') || name.starts_with("~$"); }

// Spark and Hive start their markers and unfinished work with _. A backup, or a download that is
// under way, would repeat the rows of another file.
bool is_set_aside(const std::string& name) {
  const auto ends = [lower = lower_case(name)](std::string_view end) {
    return lower.ends_with(end);
  };
  return name.starts_with('_') ||
         std::ranges::any_of(std::array{"~", ".bak", ".orig", ".tmp", ".part", ".crdownload"},
                             ends);
}

class FileFinder {
 public:
  FileFinder(const std::string& input, const Context& context)
      : input_(printable(input)), context_(&context) {}

  void add_entry(const fs::path& path) {
    check_stop(*context_);
    const std::string name = path.filename().string();
    if (is_hidden(name) || name == "_SUCCESS") return;
    if (is_set_aside(name)) return left_out_.push_back(path.string());
    if (fs::is_directory(path)) return add_folder(path);
    if (!io::may_be_data(name) || fs::file_size(path) == 0)
      return left_out_.push_back(path.string());
    if (!is_new(path)) return;
    if (paths_.size() == io::limits::files) {
      throw Error(fmt::format("{} has more than the limit of {}; join some of them first", input_,
                              counted(io::limits::files, "file")));
    }
    paths_.push_back(path.string());
  }

  void add_folder(const fs::path& folder) {
    if (!is_new(folder)) return;
    if (fs::exists(folder / "_delta_log") || fs::exists(folder / ".hoodie")) {
      throw Error(
          fmt::format("{} is a Delta Lake or Hudi table, whose files also hold deleted rows; "
                      "export it as Parquet",
                      printable(folder.string())));
    }
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      add_entry(path);
    }
  }

  void add_matches(const std::string& pattern) {
    // glob would take it for one star, and miss the deeper files.
    if (pattern.find("**") != std::string::npos) {
      throw UsageError(input_ + ": a pattern cannot have **; a folder is read with its subfolders");
    }
    glob_t found{};
    const std::unique_ptr<glob_t, void (*)(glob_t*)> closer(&found, globfree);
    glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);  // NOLINT(concurrency-mt-unsafe)
    for (const fs::path& path : std::set<fs::path>(found.gl_pathv, found.gl_pathv + found.gl_pathc))
      add_entry(path);
  }

  [[nodiscard]] std::vector<InputFile> files() const {
    if (!left_out_.empty()) {
      const auto path = [&](std::size_t index) { return printable(left_out_[index]); };
      note(*context_, {Code::ignored_input, "left out as empty, or by their names: " +
                                                io::listing(left_out_.size(), most_listed, path)});
    }
    if (paths_.empty()) throw Error({Code::missing_file, "there is no data file in " + input_});
    std::vector<InputFile> found;
    for (const std::string& path : paths_) found.push_back({path});
    return found;
  }

 private:
  // A link such as latest.csv must not make a file count twice, nor a folder hold itself.
  bool is_new(const fs::path& path) { return seen_.insert(fs::canonical(path)).second; }

  std::string input_;
  const Context* context_;
  std::set<fs::path> seen_;
  std::vector<std::string> paths_;
  std::vector<std::string> left_out_;
};

}  // namespace

std::vector<InputFile> input_files(const std::string& input, const Context& context) {
  std::error_code ignored;
  const bool is_folder = input != "-" && fs::is_directory(input, ignored);
  if (!is_folder) {
    if (fs::exists(input, ignored)) return {{input}};
    const std::size_t colon = input.rfind(':');
    if (colon != std::string::npos && fs::is_regular_file(input.substr(0, colon), ignored)) {
      return {{input.substr(0, colon), input.substr(colon + 1)}};
    }
    if (input.find_first_of("*?[") == std::string::npos) return {{input}};
  }
  FileFinder finder(input, context);
  try {
    is_folder ? finder.add_folder(input) : finder.add_matches(input);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", printable(error.path1().string()),
                            error.code().message()));
  }
  return finder.files();
}

}  // namespace nodekin
