#include "driver/repairs/ports/cl_variable.hpp"

#include "driver/repairs/ports/port_edits.hpp"
#include "driver/repairs/ports/port_headers.hpp"

namespace nvccw {
namespace {

constexpr const char* cl_variable = "CL";
constexpr const char* folder_flag_start = "/I\"";

}  // namespace

Cures ports_through_cl_variable(const PortTarget& target, const PortChoice& choice,
                                const os::Environment& environment) {
  const Words words = supply_port_files(target, choice, environment);
  if (words.empty()) return {};
  return {{Repair::build_variables, folder_flag_start + words.back() + "\"", cl_variable}};
}

void take_ports_out_of_cl_variable(const os::Environment& environment, Draft& draft) {
  const std::string given = environment.get(cl_variable);
  if (!contains(given, folder_flag_start)) return;

  std::string flags = given;
  for (const auto& data : data_folders(environment)) {
    const std::string start = folder_flag_start + (data / ports_folder_kind / "").string();
    for (size_t at = 0; (at = flags.find(start)) != std::string::npos;)
      flags.erase(at, start.size() + between(flags, start, "\"").size() + 1);
  }
  if (flags != given) draft.environment[cl_variable] = std::string(trim(flags));
}

}  // namespace nvccw
