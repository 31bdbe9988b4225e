#pragma once

#include "driver/resolve/draft.hpp"

// gcc's own flags and inputs, which build systems hand to nvcc and nvcc rejects.
namespace nvccw {

// Whether nvcc, as this command calls it, rejects the argument as unknown.
bool is_rejected_flag(const Situation& situation, const Argument& argument);

std::string pass_host_flags(const Situation& situation, Draft& draft);
std::string pass_linker_flags(const Situation& situation, Draft& draft);
std::string pass_versioned_libraries(const Situation& situation, Draft& draft);
std::string drop_empty_archives(const Situation& situation, Draft& draft);

}  // namespace nvccw
