#include "driver/commands/doctor/report.hpp"

#include <fmt/format.h>

#include "driver/base/finding.hpp"
#include "driver/machine/gpu.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"

namespace nvccw {
namespace {

std::string text_at(const Json& object, const char* key) {
  return object.at(key).get<std::string>();
}

std::string section(const std::string& title, const Words& lines) {
  std::string text;
  for (const auto& line : lines.empty() ? Words{"none found"} : lines) {
    text += fmt::format("{:<10}{}\n", text.empty() ? title : "", line);
  }
  return text;
}

std::string machine_section(const Json& report) {
  const Json& driver = report.at("driver");
  Words drivers;
  Words gpus;
  Words toolkits;
  if (!driver.is_null()) {
    drivers = {
        fmt::format("{}, for CUDA up to {}", text_at(driver, "version"), text_at(driver, "cuda"))};
  }
  for (const Gpu& gpu : report.at("gpus").get<std::vector<Gpu>>()) {
    gpus.push_back(fmt::format("{} (sm_{})", gpu.name, gpu.capability));
  }
  for (const Json& toolkit : report.at("toolkits")) {
    const Words missing = toolkit.at("missing");
    toolkits.push_back(fmt::format("{:<10}{} ({}){}", text_at(toolkit, "version"),
                                   text_at(toolkit, "nvcc"), text_at(toolkit, "origin"),
                                   missing.empty() ? "" : ", lacks " + join(missing, ", ")));
  }
  std::string text =
      section("nvccw", {text_at(report, "nvccw") + " on " + text_at(report, "system")}) +
      section("Driver", drivers) + section("GPUs", gpus) + section("Toolkits", toolkits);
  if (report.contains("sdks")) text += section("SDKs", report.at("sdks"));
  return text;
}

std::string pair_cell(const Json& pair) {
  if (pair.at("in_use")) return "IN USE";
  if (pair.at("works")) return "ok";
  const std::map<std::string, std::string> words{
      {"too-new", "too new"},     {"too-old", "too old"},    {"other-target", "cross"},
      {"failed-link", "no link"}, {"no-verdict", "unknown"}, {"broken", "broken"}};
  const auto word = words.find(text_at(pair, "standing"));
  return word == words.end() ? "FAILS" : word->second;
}

// A row for each compiler and a column for each toolkit, then why any trial failed.
std::string pair_table(const Json& report) {
  if (report.at("compilers").empty()) return section("Compilers", {});
  std::string table = fmt::format("\n{:<18}", "Compiler \\ CUDA");
  for (const Json& toolkit : report.at("toolkits")) {
    table += fmt::format("{:<9}", Version::parse(text_at(toolkit, "version")).release().text());
  }
  table = std::string(table, 0, table.find_last_not_of(' ') + 1) + "\n";
  Words failures;
  for (const Json& compiler : report.at("compilers")) {
    const std::string name = text_at(compiler, "name");
    table += fmt::format("{:<17} ", name);
    for (const Json& pair : compiler.at("pairs")) {
      const std::string cell = pair_cell(pair);
      table += fmt::format("{:<9}", cell);
      const std::string with = cell == "broken" ? "" : " with CUDA " + text_at(pair, "toolkit");
      if (has(Words{"FAILS", "no link", "unknown", "broken"}, cell)) {
        add_once(failures, fmt::format("  {}{}: {}\n", name, with, text_at(pair, "why")));
      }
    }
    table += text_at(compiler, "program") + "\n";
  }
  return table + join(failures, "") + "\n";
}

std::string verdict_section(const Json& report) {
  Words choice;
  for (const Json& reason : report.at("reasons")) {
    choice.push_back(text_at(reason, "subject") + ": " + text_at(reason, "text"));
  }
  std::string text = choice.empty() ? "" : section("Choice", choice);
  const Json& kernel = report.at("kernel");
  text += section("Kernel", {fmt::format("compile and link {}; run {}{}",
                                         text_at(kernel, "compile"), text_at(kernel, "run"),
                                         report.at("gpus").empty() ? " (no GPU)" : "")});
  for (const Json& finding : report.at("findings")) {
    text += "\n" + render(finding.get<Finding>(), text_at(finding, "severity"));
  }
  return text;
}

// Only whole names: /home/al is not in /home/alice.
void replace_name(std::string& text, const std::string& name, const std::string& mask) {
  const auto continues = [&](size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (size_t at = 0; (at = to_lower(text).find(to_lower(name), at)) != std::string::npos; ++at) {
    if (continues(at + name.size())) continue;
    text.replace(at, name.size(), mask);
    at += mask.size() - 1;
  }
}

using Masks = std::vector<std::pair<std::string, std::string>>;

void mask_strings(Json& value, const Masks& masks) {
  if (value.is_structured()) {
    for (Json& item : value) mask_strings(item, masks);
  } else if (value.is_string()) {
    for (const auto& [name, mask] : masks) replace_name(value.get_ref<std::string&>(), name, mask);
  }
}

}  // namespace

std::string report_text(const Json& report) {
  return machine_section(report) + pair_table(report) + verdict_section(report);
}

Json without_personal_paths(Json report, const os::ProcessState& state) {
  Masks masks;
  const auto add_folder = [&](const fs::path& folder, const std::string& mask) {
    if (!folder.has_relative_path()) return;
    for (const auto& form : {folder, os::real_path(folder)}) {
      masks.emplace_back(form.string(), mask);
      masks.emplace_back(form.generic_string(), mask);
    }
  };
  add_folder(os::home_folder(state.environment), "~");
  if (state.working_folder != os::home_folder(state.environment))
    add_folder(state.working_folder, "PROJECT");
  // A folder inside another is replaced first.
  std::sort(masks.begin(), masks.end(), [](const auto& one, const auto& other) {
    return one.first.size() > other.first.size();
  });
  for (const char* variable : {"USER", "LOGNAME", "USERNAME"}) {
    const std::string user = state.environment.get(variable);
    for (const std::string lead : {"/", "\\"}) {
      if (!user.empty()) masks.emplace_back(lead + user, lead + "USER");
    }
  }
  mask_strings(report, masks);
  return report;
}

}  // namespace nvccw
