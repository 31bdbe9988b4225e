#include <fmt/format.h>
#include <fstream>
#include <iostream>
#include "config/knowledge/port_table.hpp"
#include "driver/commands/command.hpp"
#include "driver/diagnose/causes.hpp"
#include "driver/diagnose/manual.hpp"
#include "driver/doctor/file_report.hpp"
#include "driver/doctor/survey.hpp"
#include "driver/os/files.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw {
namespace {

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json entry = diagnostic.finding({});
  entry["text"] = diagnostic.text;
  return entry;
}

[[noreturn]] void fail_to_read_log(const std::string& name) {
  Words codes = repair_and_port_names();
  for (const auto& diagnostic : catalogue().diagnostics) codes.push_back(diagnostic.code);
  Finding finding{.code = "cannot-read",
                  .summary = name + " is neither a code nor a file that can be read",
                  .help = {{"list the codes", "nvccw explain"}}};
  if (const std::string nearest = nearest_spelling(name, codes); !nearest.empty()) {
    finding.help.insert(finding.help.begin(), {"the nearest code", "nvccw explain " + nearest});
  }
  throw Failure(finding);
}

// What `explain` says of a repair or a port, in the shape of a diagnostic. Nothing for another
// name.
std::optional<Diagnostic> page_of_repair(const std::string& name) {
  Diagnostic page{{.code = name, .help = {"to turn it off: export NVCCW_SKIP_REPAIRS=" + name}}};
  if (const auto repair = repair_named(name)) {
    page.title = "a repair";
    page.text = fmt::format("{}.\n", all_repairs.at(static_cast<size_t>(*repair)).summary);
  } else if (const Port* port = find_port(name)) {
    page.title = "a repair of old code, which applies under nvccw run";
    page.text = fmt::format("For: {}\nGone with: {}\nIt {}.\nSource: {}\n", port->old,
                            port->removed, port->does, port->source);
  } else {
    return {};
  }
  return page;
}

// A repair may have the name of the cause that it cures.
std::vector<Diagnostic> pages_named(const std::string& name) {
  std::vector<Diagnostic> pages;
  if (const Diagnostic* diagnostic = catalogue().find(name)) pages.push_back(*diagnostic);
  if (const auto page = page_of_repair(name)) pages.push_back(*page);
  return pages;
}

std::vector<Finding> findings_in_log(const std::string& name) {
  if (name == "-") return explain_log(std::cin);
  std::ifstream file(fs::path(name).c_str(), std::ios::binary);
  if (!file || os::is_folder(name)) fail_to_read_log(name);
  return explain_log(file);
}

std::string findings_text(const std::vector<Finding>& findings) {
  std::string text;
  for (const auto& finding : findings) text += render(finding);
  return findings.empty() ? "nvccw: this log shows no known fault of the machine or its tools\n"
                          : text;
}

std::string all_codes(const CommandInput& input) {
  if (input.has_option("markdown")) return diagnostics_markdown();
  if (input.has_option("ports")) return ports_as_markdown();
  if (!input.has_option("json")) return diagnostic_index();
  Json entries = Json::array();
  for (const auto& diagnostic : catalogue().diagnostics)
    entries.push_back(diagnostic_json(diagnostic));
  return json_text({{"findings", entries}});
}

}  // namespace

std::vector<Subcommand> diagnosis_commands() {
  return {
      {.name = "doctor",
       .summary = "Check this machine's tools, or whether built files load and run here",
       .options = {json_option(),
                   {.name = "report", .help = "For a bug report: leave out personal paths"}},
       .operands = Operands::many,
       .operand_name = "FILE",
       .run = run_doctor,
       .group = CommandGroup::everyday},
      {.name = "explain",
       .summary = "Explain a name in brackets, or find the causes in a build log (- for stdin)",
       .options = {json_option(),
                   {.name = "markdown", .help = "Print every code as a page"},
                   {.name = "ports", .help = "Print the table of repairs for old code"}},
       .operands = Operands::optional_one,
       .operand_name = "CODE|FILE",
       .run = run_explain,
       .group = CommandGroup::looking},
      {.name = "init",
       .summary = "Write an nvccw.toml from what works here",
       .options = {{.name = "force", .help = "Replace an nvccw.toml that is there"}},
       .run = run_init,
       .group = CommandGroup::pinning},
  };
}

int run_doctor(const Machine& machine, const CommandInput& input) {
  const bool is_public = input.has_option("report");
  if (!input.operands.empty()) {
    if (is_public) throw Failure({.code = "usage", .summary = "--report takes no files"});
    const FileReport files = examine_files(machine, input.operands);
    os::print(input.has_option("json") ? json_text(files.json) : files.text);
    return files.has_errors ? 1 : 0;
  }

  const Report report = examine(machine, is_public);

  if (input.has_option("json")) {
    os::print(json_text(report_json(report)));
  } else {
    os::print(is_public ? "```text\n" + report_text(report) + "```\n" : report_text(report));
  }
  return report.errors.empty() ? 0 : 1;
}

int run_explain(const Machine& /*machine*/, const CommandInput& input) {
  const bool as_json = input.has_option("json");
  if (input.operands.empty()) {
    os::print(all_codes(input));
  } else if (const auto pages = pages_named(input.operands.front()); !pages.empty()) {
    Json entries;
    Words texts;
    for (const Diagnostic& page : pages) {
      entries.push_back(diagnostic_json(page));
      texts.push_back(diagnostic_page(page));
    }
    os::print(as_json ? json_text({{"findings", entries}}) : join(texts, "\n"));
  } else {
    const std::vector<Finding> findings = findings_in_log(input.operands.front());
    os::print(as_json ? json_text({{"findings", findings}}) : findings_text(findings));
  }
  return 0;
}

}  // namespace nvccw
