// The SIMD levels that this build contains and this processor supports. The best is the default.
#pragma once

#include <string>
#include <vector>

namespace nodekin {

/// Best first.
std::vector<std::string> simd_levels();

/// Makes the whole process use one of `simd_levels()`. Call it while no work is running.
void use_simd_level(const std::string& level);

}  // namespace nodekin
