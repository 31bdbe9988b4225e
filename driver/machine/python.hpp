#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/base/version.hpp"
#include "driver/machine/host_compiler.hpp"
#include "driver/machine/machine.hpp"

// Python environments, read from their files. No interpreter is started.
namespace nvccw {

struct Torch {
  fs::path folder;
  std::string version;  // "2.8.0+cu128"
  Version cuda;         // empty for a build without CUDA
  StringAbi abi = StringAbi::libstdcxx;
};

struct PythonEnvironment {
  fs::path prefix;  // empty where there is no Python
  std::vector<fs::path> package_folders;
  std::optional<Torch> torch;
};

// The one that `command` would run in: that of the interpreter or tool that it names, uv's .venv,
// or the active one. Inside a build by pip or uv, the packages of its isolated environment count.
PythonEnvironment find_python(const Machine& machine, const Words& command = {});

// Each is empty where the environment has none.
fs::path interpreter_of(const PythonEnvironment& python);
fs::path own_package_folder(const PythonEnvironment& python);

// The environments that uv makes have no pip.
bool is_made_by_uv(const PythonEnvironment& python);

// Windows' embeddable Python, which ComfyUI ships, has a file such as python312._pth beside it.
// Empty for any other.
fs::path path_file_of_portable(const fs::path& prefix);
bool is_portable_without_headers(const PythonEnvironment& python);

// Whether `command` runs Python, one of its installers, or a program of that environment.
bool runs_in(const PythonEnvironment& python, const Machine& machine, const Words& command);

// Those that torch itself has code for, such as "sm_80"; empty when its library does not say.
Words torch_architectures(const Machine& machine, const Torch& torch);

}  // namespace nvccw
