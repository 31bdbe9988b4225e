#include "driver/machine/msvc/tables.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "config/knowledge.hpp"
#include "driver/base/json.hpp"

namespace nvccw::msvc {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Release, year, toolset, platform, sdks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Place, key, value, folder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CompilerLayout, target, folder, dlls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Target, name, processor, old_lib, sdk7_lib, macro)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(NvccGate, from, to, oldest, newest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SdkLayout, names, places, versions_in, includes,
                                                library, runtime_include, runtime_library, tools)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tables, releases, old_places, instance_places, vswhere_places,
                                   new_places, old_compilers, new_compilers, targets, nvcc_gates,
                                   cl_version_needed_before, preprocessor_header,
                                   conforming_preprocessor_since, sdks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlagTable, switches, prefixes, with_operand, input_endings)

namespace {

Json knowledge_as_json(std::string_view file) {
  std::stringstream text;
  text << toml::json_formatter(toml::parse(knowledge_text(file)));
  return Json::parse(text);
}

}  // namespace

const Tables& tables() {
  static const auto parsed = knowledge_as_json("msvc.toml").get<Tables>();
  return parsed;
}

const FlagTable& flag_table() {
  static const auto parsed = knowledge_as_json("msvc_flags.toml").get<FlagTable>();
  return parsed;
}

const Release& release_of(const Version& toolset) {
  const Release* found = &tables().releases.front();
  for (const auto& release : tables().releases) {
    if (release.toolset <= toolset) found = &release;
  }
  return *found;
}

const Target& target_named(std::string_view name) {
  for (const auto& target : tables().targets) {
    if (target.name == name) return target;
  }
  throw std::logic_error("config/msvc.toml has no target " + std::string(name));
}

}  // namespace nvccw::msvc
