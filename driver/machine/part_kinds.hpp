#pragma once

#include "driver/machine/machine.hpp"

namespace nvccw {

// A piece of a toolkit, and how to recognise it.
struct PartKind {
  std::string name;
  Words file_patterns;  // a folder holds the part when one of these matches
  Words homes;          // the folders under a toolkit's root in which releases have kept it
  // The release that the part in `folder` belongs to; empty when it does not say.
  Version (*release)(const Machine& machine, const fs::path& folder);

  [[nodiscard]] bool is_in(const fs::path& folder) const;
};

PartKind part_kind(std::string_view name);
// The 12.4.131 of "release 12.4, V12.4.131"; empty without those words.
Version banner_version(std::string_view text);

}  // namespace nvccw
