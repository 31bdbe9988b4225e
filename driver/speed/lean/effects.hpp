#pragma once

#include "driver/speed/lean/head.hpp"

namespace nvccw::lean {

struct Setting {
  bool is_internal = false;       // within a namespace that has no name
  bool has_library_type = false;  // a class or an alias of a library stands before its name
};

// Whether a declaration in a namespace makes no code, and runs none at the program's start, unless
// something uses it.
bool is_idle(const Code& code, const Head& head, Setting setting);

// Whether a member of a class makes or runs code although nothing uses that class.
bool has_effect_as_member(const Head& head);

}  // namespace nvccw::lean
