#include "shims/windows_setup.hpp"

namespace nvccw {

std::string setup_windows_shells(const Machine& /*machine*/, SetupAction /*action*/) { return {}; }

std::string setup_msbuild(const Machine& /*machine*/, SetupAction /*action*/) { return {}; }

fs::path visual_studio_root(const HostCompiler& compiler) {
  fs::path folder = compiler.program;
  while (folder.has_relative_path() && to_lower(folder.filename().string()) != "vc") {
    folder = folder.parent_path();
  }
  return folder.parent_path();
}

}  // namespace nvccw
