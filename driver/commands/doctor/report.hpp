#pragma once

#include "driver/base/json.hpp"
#include "driver/os/process_state.hpp"

// Both take the JSON form of doctor's report.
namespace nvccw {

std::string report_text(const Json& report);
// With the working folder, the home folder and the user's name replaced.
Json without_personal_paths(Json report, const os::ProcessState& state);

}  // namespace nvccw
