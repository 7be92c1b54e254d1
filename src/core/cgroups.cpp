#include "core/cgroups.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "core/parsing.hpp"

namespace nodekin {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// The number at `place` in a file, counted from 0. A file says "max" or -1 for no limit.
double positive_in(const std::filesystem::path& path, int place = 0) {
  std::ifstream file(path);
  double number = 0;
  for (; place >= 0; --place) file >> number;
  return file && number > 0 ? number : unlimited;
}

// The lowest `limit_in(folder, version)`. A line of /proc/self/cgroup is `id:controllers:path`,
// with no controllers in version 2.
template <class Limit>
double lowest_limit(const std::filesystem::path& root, const std::string& controller,
                    const Limit& limit_in) {
  double lowest = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split_at(line.substr(0, line.find(":/")), ':');
    const bool unified = line.starts_with("0::");
    if (!unified && std::ranges::count(split_at(fields.back(), ','), controller) == 0) continue;
    const auto mount = root / "sys/fs/cgroup" / (unified ? "" : controller);
    for (std::filesystem::path group = line.substr(line.find('/') + 1);;
         group = group.parent_path()) {
      lowest = std::min(lowest, limit_in(mount / group, unified ? 2 : 1));
      if (!group.has_relative_path()) break;
    }
  }
  return lowest;
}

}  // namespace

double cgroup_memory(const std::filesystem::path& root) {
  return lowest_limit(root, "memory", [](const std::filesystem::path& folder, int version) {
    return positive_in(folder / (version == 2 ? "memory.max" : "memory.limit_in_bytes"));
  });
}

double cgroup_cpu_quota(const std::filesystem::path& root) {
  return lowest_limit(root, "cpu", [](const std::filesystem::path& folder, int version) {
    const double quota = positive_in(folder / (version == 2 ? "cpu.max" : "cpu.cfs_quota_us"));
    const double period = version == 2 ? positive_in(folder / "cpu.max", 1)
                                       : positive_in(folder / "cpu.cfs_period_us");
    return period == unlimited ? unlimited : quota / period;
  });
}

}  // namespace nodekin
