#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/machine/host_compiler.hpp"
#include "driver/machine/toolkit.hpp"

namespace nvccw {

// identify_host and find_host_compilers, on Windows.
HostCompiler identify_msvc(const Machine& machine, const std::string& name,
                           const std::vector<fs::path>& search_path, const HostContext& context);
std::vector<HostCompiler> find_msvc_compilers(const Machine& machine, const HostContext& context);
// One line for each Windows SDK, newest first.
Words describe_windows_sdks(const Machine& machine);

struct Objection {
  bool too_new = false;  // else the compiler is too old
  std::string why;
};

// What the gates other than host_config.h say against a pair.
std::optional<Objection> msvc_objection(const HostCompiler& compiler, const Toolkit& toolkit);
// `compiler` with the nvcc_flags that this toolkit needs for it.
HostCompiler fit_msvc(HostCompiler compiler, const Toolkit& toolkit);

}  // namespace nvccw
