#pragma once

#include "driver/resolve/situation.hpp"

// A cache in front of nvccw sees the command and the preprocessed text, and not what nvccw adds.
namespace nvccw {

// A header to include when preprocessing, whose text changes with the settings that change an
// object and nothing else in that text; empty where there are none.
fs::path publish_cache_stamp(const Situation& situation);

// The ways in which ccache or sccache could still return a stale object here.
std::vector<Finding> stale_cache_risks(const Machine& machine, const Profile& profile);

}  // namespace nvccw
