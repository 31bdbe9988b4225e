#include "driver/rounds/files/built_files.hpp"

#include <boost/filesystem/operations.hpp>

#include "driver/command/invocation.hpp"
#include "driver/command/outputs.hpp"
#include "driver/command/probe.hpp"

namespace nvccw {
namespace {

using Event = JournalEntry::Event;

// As in `ar rcs libk.a k.o`. gcc-ar puts --plugin and its value first.
std::vector<fs::path> archive_written_by(Words arguments) {
  if (arguments.size() > 2 && arguments.front() == "--plugin")
    arguments.erase(arguments.begin(), arguments.begin() + 2);
  if (arguments.empty() || !contains_any(arguments.front(), {"r", "q"})) return {};

  const auto archive = std::find_if(arguments.begin() + 1, arguments.end(),
                                    [](const std::string& word) { return !word.starts_with('-'); });
  if (archive == arguments.end()) return {};
  return {*archive};
}

class FileList {
 public:
  explicit FileList(os::Moment began) : began_(began) {}

  void add(BuiltFile file) {
    const auto stamp = os::stamp_of(file.path);
    if (!stamp) return;
    file.stamp = *stamp;
    files_[file.path] = file;
  }

  // A compile that fails leaves the earlier object, which a rounded date cannot tell from a new
  // one.
  void add_if_written(BuiltFile file) {
    const os::FileStamp stamp = os::stamp_of(file.path).value_or(os::FileStamp{});
    file.is_doubtful = stamp.time < began_;
    if (stamp.may_be_since(began_)) add(file);
  }

  void add_written_by(const Sighting& sighting) {
    std::vector<fs::path> outputs;
    FileKind kind = FileKind::linked;
    if (const auto command = command_of(sighting)) {
      if (is_probe(*command, {sighting.folder})) return;
      outputs = expected_outputs(*command);
      if (command->phase() == Phase::object) kind = FileKind::host_code;
    } else if (preload::tool_name(sighting.words.front()) == "ar") {
      outputs = archive_written_by({sighting.words.begin() + 1, sighting.words.end()});
    }

    for (const auto& output : outputs)
      add_if_written({real_place(output, sighting.folder), sighting.folder, kind});
  }

  // A compile that has only started may have been killed with the run, or have outlived it.
  void add_written_by(const JournalEntry& entry) {
    BuiltFile file{.folder = entry.folder, .kind = FileKind::linked};
    if (!entry.source.empty()) {
      file.kind = FileKind::host_code;
      file.source = real_place(entry.source, entry.folder);
    }
    if (entry.compiles_cuda) file.kind = FileKind::gpu_code;
    file.is_trimmed =
        !entry.trimmed.left_out.empty() || (entry.event == Event::started && entry.may_trim);

    for (size_t i = 0; i < entry.outputs.size(); ++i) {
      file.path = entry.outputs[i];
      if (i >= entry.stamps.size()) {
        add_if_written(file);
      } else if (os::is_file(file.path)) {
        add(file);
      } else {
        // As after `nvcc -c k.cu && mv k.o obj`, which keeps the size and the date.
        moved_.push_back(
            {{}, file.folder, file.kind, entry.stamps[i], "", file.is_trimmed, false, file.source});
      }
    }

    // cargo runs a build script again only where this file beside the script's OUT_DIR is missing.
    if (entry.cargo_folder.empty()) return;
    file.path = real_place("output", entry.cargo_folder.parent_path());
    file.is_trimmed =
        file.is_trimmed || (files_.contains(file.path) && files_[file.path].is_trimmed);
    add_if_written(file);
  }

  std::vector<BuiltFile> take() && {
    std::vector<BuiltFile> files = std::move(moved_);
    for (auto& [path, file] : files_) files.push_back(std::move(file));
    return files;
  }

 private:
  os::Moment began_;
  std::map<fs::path, BuiltFile> files_;
  std::vector<BuiltFile> moved_;
};

}  // namespace

std::optional<Invocation> command_of(const Sighting& sighting) {
  auto program = sighting.words.begin();
  if (preload::is_compiler_cache(preload::tool_name(*program))) ++program;
  if (program == sighting.words.end() || program->starts_with('-')) return {};

  const std::string_view tool = preload::tool_name(*program);
  if (tool == "ar" || tool == "nvcc") return {};
  return parse_invocation(preload::lists(preload::linker_tools, tool) ? Tool::linker : Tool::gnu,
                          {std::next(program), sighting.words.end()}, sighting.folder);
}

std::vector<Sighting> parse_sightings(std::string_view text) {
  const auto take_word = [&text]() -> std::optional<std::string> {
    const size_t end = text.find('\0');
    if (end == std::string_view::npos) return {};
    return std::string(std::exchange(text, text.substr(end + 1)).substr(0, end));
  };

  std::vector<Sighting> sightings;
  while (const auto count = leading_integer(take_word().value_or(""))) {
    Sighting sighting{.folder = take_word().value_or("")};
    for (int i = 0; i < *count; ++i) {
      const auto word = take_word();
      if (!word) return sightings;
      sighting.words.push_back(*word);
    }
    if (!sighting.words.empty()) sightings.push_back(std::move(sighting));
  }
  return sightings;
}

std::vector<Sighting> read_sightings(const fs::path& round) {
  const fs::path file = round / std::string(preload::sightings_name);
  return parse_sightings(os::read_file(file, size_t{1} << 31U).value_or(""));
}

std::vector<BuiltFile> built_files(const std::vector<JournalEntry>& journal,
                                   const std::vector<Sighting>& sightings, os::Moment began) {
  FileList files(began);
  for (const Sighting& sighting : sightings) files.add_written_by(sighting);

  std::set<std::string> ended;
  for (const JournalEntry& entry : journal) {
    if (entry.event == Event::finished || entry.event == Event::failed) ended.insert(entry.compile);
  }
  for (const JournalEntry& entry : journal) {
    const bool is_last = entry.event == Event::finished ||
                         (entry.event == Event::started && !ended.contains(entry.compile));
    if (is_last && !entry.is_probe) files.add_written_by(entry);
  }
  return std::move(files).take();
}

Words names_written_by(const std::vector<JournalEntry>& journal,
                       const std::vector<Sighting>& sightings) {
  std::set<std::string> names;
  for (const JournalEntry& entry : journal) {
    for (const auto& output : entry.outputs) names.insert(output.filename().string());
  }
  for (const Sighting& sighting : sightings) {
    for (const auto& output : expected_outputs(command_of(sighting).value_or(Invocation{})))
      names.insert(output.filename().string());
  }
  return {names.begin(), names.end()};
}

std::vector<fs::path> inputs_of_round(const std::vector<JournalEntry>& journal,
                                      const std::vector<Sighting>& sightings) {
  std::vector<fs::path> inputs;
  for (const JournalEntry& entry : journal) {
    if (!entry.source.empty() && !entry.is_probe)
      inputs.push_back(fs::absolute(entry.source, entry.folder));
  }

  for (const Sighting& sighting : sightings) {
    for (const auto& input : command_of(sighting).value_or(Invocation{}).inputs())
      inputs.push_back(fs::absolute(input, sighting.folder));
  }
  return inputs;
}

}  // namespace nvccw
