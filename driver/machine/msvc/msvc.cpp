#include "driver/machine/msvc/msvc.hpp"

namespace nvccw {

HostCompiler identify_msvc(const Machine& /*machine*/, const std::string& name,
                           const std::vector<fs::path>& /*search_path*/,
                           const HostContext& /*context*/) {
  return {.program = name, .problem = "was not found"};
}

std::vector<HostCompiler> find_msvc_compilers(const Machine& /*machine*/,
                                              const HostContext& /*context*/) {
  return {};
}

std::optional<Objection> msvc_objection(const HostCompiler& /*compiler*/,
                                        const Toolkit& /*toolkit*/) {
  return {};
}

HostCompiler fit_msvc(HostCompiler compiler, const Toolkit& /*toolkit*/) { return compiler; }

}  // namespace nvccw
