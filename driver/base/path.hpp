#pragma once

#include <boost/filesystem/path.hpp>

namespace nvccw {

// Narrow strings are UTF-8 on Windows and raw bytes elsewhere.
namespace fs = boost::filesystem;

}  // namespace nvccw
