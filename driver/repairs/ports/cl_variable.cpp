#include "driver/repairs/ports/cl_variable.hpp"

#include "driver/repairs/ports/port_edits.hpp"
#include "driver/repairs/ports/port_headers.hpp"

namespace nvccw {
namespace {

constexpr const char* folder_flag_start = "/I\"";

}  // namespace

Cures ports_through_cl_variable(const PortTarget& target, const PortChoice& choice,
                                const os::Environment& environment) {
  const AppliedPorts applied = try_ports(target, choice);
  if (!applied.has_overlays) return {};

  Cures cures;
  const auto add_folder = [&](const char* variable, const FolderContent& content) {
    const fs::path folder = publish_folder(environment, ports_folder_kind, "headers", content);
    cures.add({Repair::build_variables, folder_flag_start + folder.string() + "\"", variable});
  };
  const HeadersForCl headers = port_headers_for_cl(applied.choice, applied.headers);
  add_folder("CL", headers.first);
  if (!headers.last.files.empty()) add_folder("_CL_", headers.last);
  return cures;
}

void take_ports_out_of_cl_variable(const os::Environment& environment, Draft& draft) {
  for (const char* variable : cl_variables) {
    const std::string given = environment.get(variable);
    if (!contains(given, folder_flag_start)) continue;

    std::string flags = given;
    for (const auto& data : data_folders(environment)) {
      const std::string start = folder_flag_start + (data / ports_folder_kind / "").string();
      for (size_t at = 0; (at = flags.find(start)) != std::string::npos;)
        flags.erase(at, start.size() + between(flags, start, "\"").size() + 1);
    }
    if (flags != given) draft.environment[variable] = std::string(trim(flags));
  }
}

}  // namespace nvccw
