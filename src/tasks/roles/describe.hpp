// Words for what sets each role apart from the others of its side.
//
// One role is *above* another in a statistic if its median exceeds the other's upper quartile, and
// its lower quartile the other's median. A description gives the degrees, and then greedily the
// statistics that tell the role from the most roles that are not told from it yet. The statistics
// are `profile`'s, whichever measure made the roles.
#pragma once

#include <span>

#include "tasks/roles/roles.hpp"

namespace nodekin::roles {

/// Sets each role's description.
void describe(const Prepared& prepared, std::span<Role> roles, const Context& context);

}  // namespace nodekin::roles
