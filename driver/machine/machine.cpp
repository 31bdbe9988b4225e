#include "driver/machine/machine.hpp"

namespace nvccw {
namespace {

// From the manuals of gcc, clang, ld and cl, and the variables that nvcc.profile extends.
constexpr std::array variables_that_matter{"CPATH",
                                           "C_INCLUDE_PATH",
                                           "CPLUS_INCLUDE_PATH",
                                           "LIBRARY_PATH",
                                           "LD_LIBRARY_PATH",
                                           "COMPILER_PATH",
                                           "GCC_EXEC_PREFIX",
                                           "CONDA_BUILD_SYSROOT",
                                           "CCC_OVERRIDE_OPTIONS",
                                           "INCLUDES",
                                           "SYSTEM_INCLUDES",
                                           "LIBRARIES",
                                           "CUDAFE_FLAGS",
                                           "PTXAS_FLAGS",
                                           "CICC_PATH",
                                           "NVVMIR_LIBRARY_DIR",
                                           "INCLUDE",
                                           "LIB",
                                           "CL",
                                           "_CL_",
                                           "VSCMD_VER",
                                           "VCToolsInstallDir",
                                           "VCINSTALLDIR"};

constexpr std::chrono::seconds probe_limit{10};

}  // namespace

os::Environment Machine::probe_environment() const {
  return environment().with({{std::string(probe_variable), "1"},
                             {"LC_ALL", "C"},
                             {"VSLANG", "1033"},
                             {"CCACHE_DISABLE", "1"},
                             {"NVCC_PREPEND_FLAGS", std::nullopt},
                             {"NVCC_APPEND_FLAGS", std::nullopt},
                             {"NVCC_CCBIN", std::nullopt},
                             {"DEPENDENCIES_OUTPUT", std::nullopt},
                             {"SUNPRO_DEPENDENCIES", std::nullopt}});
}

os::Captured Machine::probe(const fs::path& program, const Words& arguments) const {
  return os::capture(os::command_for(program, arguments, probe_environment()), probe_limit);
}

Words Machine::compiler_variables() const {
  Words found;
  for (const std::string name : variables_that_matter) {
    const std::string value = environment().get(name);
    if (!value.empty()) found.push_back(name + "=" + value);
  }
  return found;
}

}  // namespace nvccw
