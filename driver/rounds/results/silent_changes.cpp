#include "driver/rounds/results/silent_changes.hpp"

#include "config/profile/project_file.hpp"
#include "driver/diagnose/catalogue.hpp"
#include "driver/machine/project_survey.hpp"
#include "driver/os/platform.hpp"
#include "driver/repairs/ports/port_target.hpp"
#include "driver/repairs/ports/source_questions.hpp"

namespace nvccw {
namespace {

struct CompiledSource {
  InstalledHeaders headers;
  Words ports;
};

Words ports_in(const JournalEntry& entry) {
  Words names = texts_of(entry.repairs, &Reason::subject);
  std::erase_if(names, [&](const std::string& name) {
    return entry.event != JournalEntry::Event::finished || entry.is_probe ||
           find_port(name) == nullptr;
  });
  return names;
}

std::map<fs::path, CompiledSource> compiled_sources(const std::vector<JournalEntry>& journal,
                                                    const std::vector<Sighting>& sightings,
                                                    const os::Environment& environment) {
  std::map<fs::path, CompiledSource> sources;
  const auto add = [&](const Invocation& command, const fs::path& folder, const Words& ports) {
    const PortTarget target = port_target(command, environment).started_in(folder);
    for (const fs::path& file : target.sources) {
      CompiledSource& source = sources[file.lexically_normal()];
      source.headers = target.headers;
      append(source.ports, ports);
    }
  };

  for (const Sighting& sighting : sightings) {
    const auto command = command_of(sighting);
    if (command && command->tool == Tool::gnu) add(*command, sighting.folder, {});
  }
  for (const JournalEntry& entry : journal) {
    if (entry.event != JournalEntry::Event::finished || entry.is_probe) continue;
    add(entry.nvcc.empty() ? parse_invocation(Tool::gnu, entry.arguments, entry.folder)
                           : parse_invocation(entry.arguments, environment),
        entry.folder, ports_in(entry));
  }
  return sources;
}

// Nothing sees the start of cl, so the C++ sources of the same project stand for its compiles.
void add_sources_of_cl(std::map<fs::path, CompiledSource>& sources,
                       const os::Environment& environment) {
  std::map<fs::path, InstalledHeaders> projects;
  for (const auto& [file, source] : sources) {
    const fs::path root = project_root(file.parent_path(), environment);
    projects.emplace(root.empty() ? file.parent_path() : root, source.headers);
  }

  for (const auto& [root, headers] : projects) {
    for (const auto& file : files_of_project(root)) {
      if (has(Words{".cpp", ".cc", ".cxx"}, to_lower(file.extension().string())))
        sources.emplace(file.lexically_normal(), CompiledSource{headers});
    }
  }
}

}  // namespace

std::vector<Finding> changes_in_silence(const std::vector<JournalEntry>& journal,
                                        const std::vector<Sighting>& sightings,
                                        const os::Environment& environment) {
  Words fired;
  for (const JournalEntry& entry : journal) {
    for (const auto& port : ports_in(entry)) add_once(fired, port);
  }
  if (fired.empty()) return {};

  auto sources = compiled_sources(journal, sightings, environment);
  if (os::is_windows) add_sources_of_cl(sources, environment);

  std::map<const SilentChange*, Words> places;
  for (const auto& [file, source] : sources) {
    const ProjectText text = read_project_text({file}, source.headers);
    for (const SilentChange& change : silent_changes()) {
      const auto dates_it = [&](const std::string& port) { return fits_any(port, change.after); };
      if (has(source.ports, change.port) || std::ranges::none_of(fired, dates_it)) continue;

      for (const auto& place : dated_places(text, change.uses, change.dated_by))
        add_once(places[&change], place);
    }
  }

  std::vector<Finding> findings;
  findings.reserve(places.size());
  for (const auto& [change, lines] : places) {
    findings.push_back(finding_for(
        "changed-in-silence",
        {{"change", change->change}, {"places", some_of(lines)}, {"edit", change->edit}}));
  }
  return findings;
}

}  // namespace nvccw
