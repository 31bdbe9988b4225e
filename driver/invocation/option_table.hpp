#pragma once

#include <span>
#include <string_view>

namespace nvccw {

// config/options.toml explains each value of these two.
enum class ValueForm { none, one, list, joined_list, joined_number };

enum class Role {
  other,
  query,
  text_phase,
  device_phase,
  object_phase,
  relocatable,
  device_link,
  host_compiler,
  dialect,
  toolchain,
  macro,
  host_options,
  architecture,
  gpu_code,
  generate_code,
  options_file,
  forwarding,
};

struct Option {
  std::string_view name;   // after "--"
  std::string_view brief;  // after "-"
  ValueForm value = ValueForm::none;
  Role role = Role::other;
  bool harmless = false;  // cannot run a program or write a file elsewhere
};

std::span<const Option> option_table();

struct OptionMatch {
  const Option* option = nullptr;  // null: an input file, or an option that the table lacks
  std::string_view value;
  bool value_follows = false;  // the next word is the value
};

OptionMatch match_option(std::string_view word);

}  // namespace nvccw
