// The limits that a container or a batch system sets through Linux's control groups, in version 1
// or 2. Each is the lowest over the process's group and its ancestors, and infinite if none is set.
#pragma once

#include <filesystem>

namespace nodekin {

/// In bytes. `root` holds the folders `proc` and `sys`.
double cgroup_memory(const std::filesystem::path& root = "/");
/// In cores: the processor time that the group may use each second.
double cgroup_cpu_quota(const std::filesystem::path& root = "/");

}  // namespace nodekin
