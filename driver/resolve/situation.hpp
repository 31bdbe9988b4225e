#pragma once

#include "driver/resolve/toolchain.hpp"

namespace nvccw {

struct TempFacts {
  fs::path usual;          // where nvcc would work
  std::string problem;     // why it cannot; else empty
  fs::path usable;         // `usual`, or a spare one
  fs::path scratch;        // an unused name in `usable`, for this call alone
  bool contested = false;  // another container is compiling there now
};

// All facts about one call of nvcc. Planning and explaining are pure functions of this.
struct Situation {
  os::Environment environment;
  Profile profile;
  Invocation invocation;
  Toolchain toolchain;
  TempFacts temp;
  fs::path cache_stamp;  // for a preprocessing command: see shims/compiler_caches.hpp
  fs::path launcher;
  std::vector<size_t> empty_archives;  // indexes of arguments that name an .a with no members
};

// `arguments` are nvcc's, without a program name.
Situation gather_situation(const Machine& machine, const Words& arguments);

}  // namespace nvccw
