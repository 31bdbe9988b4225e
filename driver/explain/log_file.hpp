#pragma once

#include <istream>

#include "driver/base/finding.hpp"

namespace nvccw {

// The causes in a build log from any machine, each with the line that shows it. A log that starts
// with a byte order mark is UTF-16, as PowerShell writes it.
std::vector<Finding> explain_log(std::istream& log);

}  // namespace nvccw
