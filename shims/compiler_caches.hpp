#pragma once

#include "driver/resolve/situation.hpp"

// A cache in front of nvccw sees the command, and not what nvccw adds to it.
namespace nvccw {

// Changes with the settings that change what a command builds; empty where there are none.
std::string settings_digest(const Profile& profile);

// For a command that ccache runs to preprocess: a header to include, whose text changes with all
// that nvccw would add to the compile. Empty for any other command.
fs::path publish_cache_stamp(const Situation& situation);

// The value of CCACHE_EXTRAFILES that adds the profile's files to those that ccache hashes now.
std::string ccache_extra_files(const Machine& machine, const Profile& profile);

// The ways in which ccache or sccache could still return a stale object here.
std::vector<Finding> stale_cache_risks(const Machine& machine, const Profile& profile);

}  // namespace nvccw
