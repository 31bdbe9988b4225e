#pragma once

#include "driver/command/invocation.hpp"
#include "driver/os/process.hpp"

// How a compile comes to read lean headers. gcc's -B leads it to nvccw in the place of its cc1plus.
// That runs the real one, and takes out of the preprocessor's output what nothing can reach. So
// every macro and condition has been worked out on the whole headers, and dependency files list
// those.
namespace nvccw {

inline constexpr std::string_view lean_role_name = "cc1plus";

// Names a file, which the role makes once it has cut a text.
inline constexpr const char* lean_note_variable = "NVCCW_LEAN_NOTE";

// Whether the command makes one object of a source, with torch among its include folders.
bool may_read_torch(const Invocation& invocation);

// Empty where the command is to keep its whole headers. `compiler` is nvcc, gcc or clang.
Words lean_options(const os::ProcessState& state, const Invocation& invocation,
                   const fs::path& compiler);

os::ExitStatus act_as_cc1plus(const os::ProcessState& state);

}  // namespace nvccw
