#pragma once

#include <span>

#include "driver/resolve/draft.hpp"

namespace nvccw {

// A change that makes a failing command work. The profile's skip_repairs turns it off by name.
struct Repair {
  std::string_view name;
  std::string_view summary;
  // Edits the draft and returns the reason, or returns nothing where it is not needed. Null for a
  // repair that is part of a larger decision, which asks Profile::allows_repair itself.
  std::string (*apply)(const Situation& situation, Draft& draft);
};

// In the order in which they apply.
std::vector<Repair> all_repairs();

}  // namespace nvccw
