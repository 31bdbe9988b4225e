#pragma once

#include "driver/base/text.hpp"
#include "driver/os/process_state.hpp"

// An nvccw-host that is bound to one compiler for compiling and another for linking. CMake
// records the linker that nvcc -v shows and calls it directly.
namespace nvccw {

inline constexpr std::string_view host_role_name = "nvccw-host";

// Each is a program and its first arguments.
struct HostCommands {
  Words compile;
  Words link;
};

// The path to give to -ccbin.
fs::path publish_dispatcher(const os::ProcessState& state, const HostCommands& commands);
// Empty commands for a program that is no dispatcher.
HostCommands read_dispatcher(const fs::path& program);
// Whether these arguments of a C++ driver end in a link.
bool host_command_links(const Words& arguments);

}  // namespace nvccw
