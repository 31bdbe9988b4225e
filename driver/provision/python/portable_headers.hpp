#pragma once

#include "driver/provision/python/python_installer.hpp"

namespace nvccw {

// Has a portable Python fetch the headers and the import library of its own version.
PythonStep step_for_portable_headers(const fs::path& prefix);

}  // namespace nvccw
