#pragma once

#include <boost/filesystem/path.hpp>

namespace nvccw {

// Narrow strings are UTF-8 on Windows and raw bytes elsewhere.
// Open streams with c_str(): those of Boost lose letters outside ASCII under MinGW.
namespace fs = boost::filesystem;

}  // namespace nvccw
