#pragma once

#include <functional>

#include "driver/os/posix/signals.hpp"
#include "driver/os/process.hpp"

namespace nvccw::os {

// A null-terminated array, as execve takes it. It points into `words`.
std::vector<char*> c_strings(const Words& words);

ExitStatus decode_wait_status(int status);

// Hands `consume` what arrives on `source` until `child` ends, without waiting for descendants
// that keep it open. When `consume` returns false, or `sink` loses its reader, `source` is closed.
// Nothing at the deadline.
std::optional<ExitStatus> read_until_exit(
    pid_t child, const SignalRelay& relay, int source, int sink,
    const std::function<bool(std::string_view)>& consume,
    std::optional<std::chrono::steady_clock::time_point> deadline = {});

}  // namespace nvccw::os
