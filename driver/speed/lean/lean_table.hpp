#pragma once

#include "driver/base/text.hpp"

// The rows of config/lean.toml, which explains them.
namespace nvccw {

struct HeaderGroup {
  std::string landmark;
  Words starts;
};

struct LeanTable {
  std::string sign;
  Words implicit_names;
  Words attributes_with_effect;
  Words pragmas_of_one_statement;
  Words pragmas_with_names;
  Words options_for_whole_headers;
  Words harmless_options;
  Words variables_for_whole_headers;
  int oldest_gcc_to_split = 0;
  std::vector<HeaderGroup> libraries;
  std::vector<HeaderGroup> strangers;
};

const LeanTable& lean_table();

}  // namespace nvccw
