#pragma once

#include "driver/resolve/toolchain.hpp"

namespace nvccw {

// As Debian's is, whose headers a compiler with its own sysroot does not see.
bool is_part_of_system(const Toolkit& toolkit);

// Best first: the displaced compiler's family from the nearest older one, then other families,
// then compilers with their own sysroot.
void rank_substitutes(std::vector<HostCompiler>& compilers, const HostCompiler& displaced);

// The ways to run `substitute` so that it behaves as `displaced` would have, best first.
std::vector<HostCompiler> fit_substitute(HostCompiler substitute, const HostCompiler& displaced,
                                         const Toolkit& toolkit, const Request& request);

// Whether objects from `displaced` may need a C++ library that `substitute` does not have.
bool has_newer_library(const HostCompiler& displaced, const HostCompiler& substitute);

// The words of `compiler.nvcc_flags` that the compiler itself receives.
Words own_host_flags(const HostCompiler& compiler);

}  // namespace nvccw
