// Prints the commands, profile keys, repairs and codes as JSON, for generate.py.
#include "config/knowledge/library_table.hpp"
#include "config/knowledge/port_table.hpp"
#include "config/profile/schema.hpp"
#include "driver/commands/dispatch.hpp"
#include "driver/diagnose/catalogue.hpp"

namespace nvccw {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CommandOption, name, help, value_name, choices)

namespace {

std::string_view key_type_name(KeyType type) {
  switch (type) {
    case KeyType::version_or_path:
    case KeyType::version:
      return "version";
    case KeyType::name_or_path:
    case KeyType::folder:
    case KeyType::program:
      return "text";
    case KeyType::architectures:
    case KeyType::gpus:
      return "architectures";
    case KeyType::folders:
    case KeyType::flags:
      return "texts";
    case KeyType::boolean:
      return "boolean";
    case KeyType::count_or_auto:
      return "count or auto";
    case KeyType::port_names:
      return "ports";
    case KeyType::library_names:
      return "libraries";
    case KeyType::repair_names:
      return "repairs";
    case KeyType::architecture_map:
      return "architecture map";
  }
  return {};
}

Json description() {
  Json all;
  all["libraries"] = library_names();
  all["ports"] = port_names();
  for (const Subcommand& command : all_subcommands()) {
    all["commands"].push_back({{"name", command.name},
                               {"summary", command.summary},
                               {"group", title_of(command.group)},
                               {"options", command.options},
                               {"operand", command.operand_name},
                               {"takes_rest", command.operands == Operands::rest}});
  }
  for (const KeyRow& key : profile_keys()) {
    all["keys"].push_back({{"name", key.name},
                           {"type", key_type_name(key.type)},
                           {"help", key.help},
                           {"example", key.example}});
  }
  for (const RepairName& repair : all_repairs) {
    all["repairs"].push_back({{"name", repair.name}, {"summary", repair.summary}});
  }
  for (const auto& diagnostic : catalogue().diagnostics) all["codes"].push_back(diagnostic.code);
  return all;
}

}  // namespace
}  // namespace nvccw

// NOLINTNEXTLINE(bugprone-exception-escape): a tool for developers may end with the exception
int main() { nvccw::os::print(nvccw::json_text(nvccw::description())); }
