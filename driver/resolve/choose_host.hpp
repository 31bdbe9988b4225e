#pragma once

#include "driver/resolve/toolchain.hpp"

namespace nvccw {

// Of `toolchain`, these two read only `toolkit` and `program`.
HostChoice choose_host(const Machine& machine, const Profile& profile, const Request& request,
                       const Toolchain& toolchain);

// Whether one compiler works with one toolkit: Standing::chosen if so. A compiler that the
// toolkit's version checks reject gets no trial.
Candidate judge_pair(const Machine& machine, const Profile& profile, const Request& request,
                     const Toolchain& toolchain, const HostCompiler& compiler);

}  // namespace nvccw
