#pragma once

#include <span>
#include <string_view>

namespace nvccw {

enum class KeyType {
  version_or_path,
  name_or_path,
  version,
  architectures,
  folders,
  folder,
  flags,
  boolean,
  program,
  count,
  repair_names,
  architecture_map,
};

// One key of nvccw.toml. NVCCW_<NAME> sets it too.
struct Key {
  std::string_view name;
  KeyType type;
  std::string_view help;
  std::string_view example;  // as TOML
};

std::span<const Key> profile_keys();
// Null for an unknown name. Letter case and "-" for "_" make no difference.
const Key* find_key(std::string_view name);
bool takes_list(KeyType type);

}  // namespace nvccw
