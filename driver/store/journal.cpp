#include "driver/store/journal.hpp"
#include <fmt/format.h>
#include <boost/algorithm/string/split.hpp>
#include <chrono>
#include <cstdlib>
#include "config/knowledge/port_table.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/reads.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {

NLOHMANN_JSON_SERIALIZE_ENUM(JournalEntry::Event, {{JournalEntry::Event::started, "started"},
                                                   {JournalEntry::Event::waiting, "waiting"},
                                                   {JournalEntry::Event::resumed, "resumed"},
                                                   {JournalEntry::Event::finished, "finished"},
                                                   {JournalEntry::Event::failed, "failed"}})
NLOHMANN_JSON_SERIALIZE_ENUM(CacheOutcome, {{CacheOutcome::unknown, ""},
                                            {CacheOutcome::hit, "hit"},
                                            {CacheOutcome::miss, "miss"}})
NLOHMANN_JSON_SERIALIZE_ENUM(LeanOutcome, {{LeanOutcome::unknown, ""},
                                           {LeanOutcome::lean, "lean"},
                                           {LeanOutcome::whole_again, "whole again"},
                                           {LeanOutcome::needs_gcc, "needs gcc"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileStep, name, architecture, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileCosts, peak_memory, cache, headers, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trimmed, kept, left_out)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ChosenToolkit, facade, release, includes, libraries, replaced,
                                   replaced_releases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RoundSettings, defers_messages, ports, may_add_ports, checks,
                                   mends_links, records_run_paths, header_folders, supplied,
                                   library_folders, toolkit, project_folder, is_fast, takes_timings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JournalEntry, event, compile, began, time, folder, source,
                                   arguments, nvcc, release, compiles_cuda, is_probe, is_refused,
                                   is_silenced, may_trim, cargo_folder, log, outputs, stamps,
                                   repairs, trimmed, costs, finding, causes)

namespace {

constexpr const char* settings_name = "settings.json";
constexpr const char* entries_name = "journal";
constexpr const char* ports_name = "ports";
constexpr const char* outputs_name = "failed-outputs";

Json json_in_file(const fs::path& file) {
  const os::UnloggedReads unlogged;
  return Json::parse(os::read_file(file).value_or(""));
}

}  // namespace

std::vector<CompileStep> steps_in_table(std::string_view table) {
  std::vector<CompileStep> steps;
  for (const auto& line : split_lines(table)) {
    // Source, step, inputs, output, architecture, tool, time, unit. A source may hold a comma.
    Words fields;
    boost::split(fields, line, [](char letter) { return letter == ','; });
    for (auto& field : fields) field = std::string(trim(field));
    if (fields.size() < 8 || fields.back() != "ms" || fields.front().empty()) continue;

    const auto is_step = [](const std::string& field) {
      return has(Words{"cicc", "ptxas", "cudafe++", "fatbinary", "nvlink"}, field) ||
             contains_any(field, {" (preprocessing", " (compiling)", " (linking)"});
    };
    const auto name = std::ranges::find_if(fields, is_step);
    CompileStep step{.name = name == fields.end() ? fields[1] : *name,
                     .seconds = std::strtod(fields.rbegin()[1].c_str(), nullptr) / 1000};

    // nvcc gives the host's steps an architecture too.
    const bool is_for_gpu =
        has(Words{"cicc", "ptxas"}, step.name) || step.name.ends_with("(preprocessing 1)");
    const std::string& architecture = fields.rbegin()[3];
    if (is_for_gpu)
      step.architecture =
          "sm" + architecture.substr(std::min(architecture.find('_'), architecture.size()));
    if (contains(step.name, "(preprocessing")) step.name = "preprocessing";
    if (contains(step.name, "(compiling)")) step.name = "host compiler";
    if (contains(step.name, "(linking)")) step.name = "linker";
    steps.push_back(step);
  }
  return steps;
}

Journal::Journal(const os::Environment& environment) {
  const os::UnloggedReads unlogged;
  const fs::path folder = environment.get(round_variable);
  if (folder.is_absolute() && os::is_protected(folder)) folder_ = folder;
}

Journal Journal::create(const fs::path& folder, const RoundSettings& settings) {
  write_or_fail(folder / settings_name, json_text(settings));
  return Journal(folder);
}

RoundSettings Journal::settings() const try {
  if (!is_open()) return {};

  const os::UnloggedReads unlogged;
  auto settings = json_in_file(folder_ / settings_name).get<RoundSettings>();
  for (const auto& mark : os::list_folder(folder_ / ports_name))
    add_once(settings.ports, mark.filename().string());
  return settings;
} catch (const Json::exception&) {
  return {};
}

void Journal::turn_on_ports(const Words& names) const {
  if (!is_open() || !os::is_file(folder_ / settings_name)) return;
  for (const auto& name : names) os::write_file(folder_ / ports_name / name, "");
}

bool Journal::add(const JournalEntry& entry) const {
  // Writing would bring back the folder of a round that has ended.
  if (!is_open() || !os::is_file(folder_ / settings_name)) return false;

  Json json = entry;
  json["time"] = seconds_now();
  if (entry.finding) {
    json["cures"] = entry.finding->cures;
    for (const Help& help : entry.finding->help) json["offers"].push_back(help.is_offer);
  }

  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  const std::string name = fmt::format("{}-{}.json", now, os::unused_name_in("").string());
  return os::write_file(folder_ / entries_name / name, json_text(json));
}

void Journal::refuse(const Finding& finding) const {
  add({.event = JournalEntry::Event::failed,
       .began = seconds_now(),
       .is_refused = true,
       .finding = finding});
}

void Journal::note_failed_output(std::string_view output) const {
  if (is_open() && os::is_file(folder_ / settings_name))
    os::write_file(folder_ / outputs_name / digest_of_bytes(output), output);
}

std::string Journal::failed_outputs() const {
  constexpr size_t most_bytes = size_t{4} << 20U;
  std::string text;
  for (const auto& file : os::list_folder(folder_ / outputs_name)) {
    if (text.size() < most_bytes) text += os::read_file(file).value_or("") + "\n";
  }
  return text;
}

std::vector<JournalEntry> Journal::entries() const {
  std::set<fs::path> seen;
  return new_entries(seen);
}

std::vector<JournalEntry> Journal::new_entries(std::set<fs::path>& seen) const {
  if (!is_open()) return {};

  std::vector<JournalEntry> entries;
  for (const auto& file : os::list_folder(folder_ / entries_name)) {
    if (file.extension() != ".json" || !seen.insert(file).second) continue;
    try {
      const Json json = json_in_file(file);
      JournalEntry entry = json;
      if (entry.finding) {
        json.at("cures").get_to(entry.finding->cures);
        for (size_t i = 0; i < entry.finding->help.size(); ++i)
          entry.finding->help[i].is_offer = json.at("offers").at(i);
      }
      entries.push_back(std::move(entry));
    } catch (const Json::exception&) {
      continue;
    }
  }
  return entries;
}

fs::path log_of_messages() {
  if (os::is_discarded(os::Stream::error)) return "/dev/null";
  return os::is_file("/dev/stderr") ? os::real_path("/dev/stderr") : fs::path();
}

}  // namespace nvccw
