#pragma once

#include "driver/machine/host_compiler.hpp"

// gcc, and the compilers that take its command line: clang and nvc++.
namespace nvccw {

inline constexpr std::string_view host_is_absent = "was not found";
inline constexpr std::string_view host_is_nvccw = "leads back to nvccw";
inline constexpr std::string_view host_is_silent = "does not answer";

HostCompiler identify_gnu_compiler(const Machine& machine, const fs::path& program,
                                   const HostContext& context);
// Whether a file's name is a C++ driver's, such as x86_64-linux-gnu-g++-12.
bool is_cxx_driver_name(std::string_view name);

}  // namespace nvccw
