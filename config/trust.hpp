#pragma once

#include "config/profile_file.hpp"
#include "config/schema.hpp"

namespace nvccw {

// Whether a file that set this could make a compile run a program of its choosing.
bool needs_trust(const Key& key, const Setting& setting);
bool is_trusted(const os::Environment& environment, const ProfileFile& file);
// Both throw a Failure when the record cannot be changed.
void grant_trust(const os::Environment& environment, const ProfileFile& file);
void revoke_trust(const os::Environment& environment, const fs::path& file);

}  // namespace nvccw
