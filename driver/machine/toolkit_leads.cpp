#include "driver/machine/toolkit_leads.hpp"

#include "driver/base/finding.hpp"
#include "driver/machine/places.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

constexpr size_t lead_step_limit = 32;
constexpr size_t script_size_limit = 4096;

fs::path toolkit_behind_facade(const fs::path& facade) {
  fs::path nvcc = os::read_file(facade / facade_record).value_or("");
  if (os::is_executable(nvcc)) return nvcc;
  throw Failure({.code = "facade-toolkit-gone",
                 .summary = "the activated toolkit has gone: " + nvcc.string(),
                 .notes = {facade.string() + " stands for it"},
                 .help = {"activate another with nvccw env or nvccw setup",
                          "a build folder that was configured with it must be configured afresh"}});
}

}  // namespace

fs::path facade_of(const fs::path& program) {
  fs::path root = program.parent_path().parent_path();
  return root.is_absolute() && os::is_file(root / facade_record) ? root : fs::path();
}

fs::path plain_exec_target(std::string_view script) {
  Words commands;
  for (const auto& line : split_lines(script)) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) commands.emplace_back(trim(line));
  }
  if (commands.size() != 1 || !commands[0].ends_with(" \"$@\"")) return {};
  std::string_view program = commands[0];
  program.remove_suffix(5);
  if (program.starts_with("exec ")) program.remove_prefix(5);
  program = trim(program);
  const bool is_quoted = program.size() > 2 && program.front() == program.back() &&
                         has(std::string_view("\"'"), program.front());
  if (is_quoted) program = program.substr(1, program.size() - 2);
  if (!program.starts_with('/') || (!is_quoted && contains(program, " ")) ||
      program.find_first_of("$`\\\"';&|<>*?") != std::string_view::npos) {
    return {};
  }
  return std::string(program);
}

FollowedLead follow_lead(const Machine& machine, const fs::path& start) {
  FollowedLead lead{.program = start};
  while (lead.steps.size() < lead_step_limit) {
    lead.steps.push_back(lead.program);
    if (const fs::path facade = facade_of(lead.program); !facade.empty()) {
      lead.program = toolkit_behind_facade(facade);
      continue;
    }
    if (os::is_same_file(lead.program, machine.state.self)) lead.problem = "is nvccw";
    if (is_cache_link(lead.program)) lead.problem = "is a compiler cache";
    if (!lead.problem.empty()) return lead;
    const std::string text = os::read_file(lead.program, script_size_limit).value_or("");
    lead.is_script = text.starts_with("#!");
    fs::path next;
    if (lead.is_script) {
      if (text.size() < script_size_limit) next = plain_exec_target(text);
    } else if (!os::is_file(lead.program.parent_path() / "nvcc.profile")) {
      next = os::link_target(lead.program);
    }
    if (next.empty()) return lead;
    lead.program = next;
  }
  lead.problem = "leads back to itself";
  return lead;
}

fs::path nvcc_under(const fs::path& path) {
  if (os::is_executable(path)) return path;
  return os::find_program("nvcc", {path / "bin", path, path / "Library" / "bin"});
}

std::vector<ToolkitLead> find_toolkit_leads(const Machine& machine) {
  std::vector<ToolkitLead> leads;
  std::vector<fs::path> seen{fs::path()};
  const auto add = [&](const fs::path& program, const std::string& origin) {
    if (has(seen, program)) return;
    seen.push_back(program);
    leads.push_back({program, origin});
  };
  for (const auto& folder : path_folders(machine)) add(os::find_program("nvcc", {folder}), "PATH");
  for (const auto& place : find_places(machine, "toolkits")) {
    add(nvcc_under(place.path), place.origin);
  }
  return leads;
}

}  // namespace nvccw
