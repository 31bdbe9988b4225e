#pragma once

#include <map>
#include <string>
#include <string_view>

namespace nvccw {

using Macros = std::map<std::string, long>;

// The first #error that a preprocessor with these macros would reach; empty when there is none.
// Only conditions are read, since users edit them and the comments go stale.
std::string first_header_error(std::string_view header, const Macros& macros);

}  // namespace nvccw
