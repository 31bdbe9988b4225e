#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "driver/base/finding.hpp"
#include "driver/base/text.hpp"
#include "driver/command/draft.hpp"
#include "driver/os/environment.hpp"
#include "driver/os/files.hpp"
#include "driver/store/ledger.hpp"
#include "preload/names.hpp"

namespace nvccw {

enum class CacheOutcome { unknown, hit, miss };

// Of a compile that may read torch, under --fast.
enum class LeanOutcome { unknown, lean, whole_again, needs_gcc };

// One program that nvcc has run.
struct CompileStep {
  std::string name;          // "cicc", "gcc (compiling)"
  std::string architecture;  // "sm_90"; empty for the host's steps
  double seconds = 0;
};

// What the last attempt at a compile has taken.
struct CompileCosts {
  std::uint64_t peak_memory = 0;  // of its largest step
  CacheOutcome cache = CacheOutcome::unknown;
  LeanOutcome headers = LeanOutcome::unknown;
  std::vector<CompileStep> steps;  // under `nvccw run --timings`
};

// From the table that `nvcc --time` writes.
std::vector<CompileStep> steps_in_table(std::string_view table);

// The journal's clock, which all processes share.
inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// How the compiles of one round and `nvccw run` talk: through files in a private folder.

// Names that folder.
using preload::round_variable;

// The toolkit that nvccw or a profile has chosen for a round.
struct ChosenToolkit {
  fs::path facade;  // empty where the build takes its own
  Version release;
  std::vector<fs::path> includes;
  std::vector<fs::path> libraries;
  std::vector<fs::path> replaced;  // the roots of the other toolkits that the build would take
  std::vector<Version> replaced_releases;
};

// What `run` tells the compiles.
struct RoundSettings {
  // The build will end, and `run` then gives the cause once. Otherwise each compile gives its own.
  bool defers_messages = false;
  Words ports;                // those that are on; under `run`, a compile may add to them
  bool may_add_ports = true;  // false where only those that are on may apply
  // The build's own checks, by JournalEntry::key(). It has gone on after their failure.
  Words checks;
  // For links by gcc or clang, after a cure has called for them.
  bool mends_links = false;
  bool records_run_paths = false;         // for every CUDA library, wherever it is from
  std::vector<fs::path> header_folders;   // those that a cure has shown to gcc and clang
  fs::path supplied;                      // see shims/overlay.hpp
  std::vector<fs::path> library_folders;  // the toolkit's, with its stubs
  ChosenToolkit toolkit;
  fs::path project_folder;
  bool is_fast = false;
  bool takes_timings = false;
};

// One compile, or one link.
struct JournalEntry {
  enum class Event { started, waiting, resumed, finished, failed };

  Event event = Event::started;
  std::string compile;  // the same in all of its entries
  double began = 0;     // likewise; see seconds_now()
  double time = 0;      // of this entry
  fs::path folder;
  fs::path source;  // the first, as the command names it; empty for a link
  Words arguments;  // as they were given
  fs::path nvcc;    // the real one; empty for the host compiler
  Version release;
  bool compiles_cuda = false;
  bool is_probe = false;
  bool is_refused = false;   // nvccw has not started it, and `finding` says why
  bool is_silenced = false;  // the build has sent its messages to /dev/null
  bool may_trim = false;     // the profile has only_arch
  fs::path cargo_folder;     // OUT_DIR, in a build script of cargo's
  fs::path log;              // the file that it has sent them to; else empty

  std::vector<fs::path> outputs;  // absolute; before its end, those that it is to make

  // At its end.
  std::vector<os::FileStamp> stamps;  // of its outputs
  std::vector<Reason> repairs;        // and ports, each by its name
  Trimmed trimmed;
  CompileCosts costs;
  std::optional<Finding> finding;  // after a failure that is the machine's
  Words causes;                    // the catalogue's codes for what its own output shows

  // The same for the same command in a later round.
  [[nodiscard]] std::string key() const { return digest({folder.string(), digest(arguments)}); }
};

inline bool has_called_nvcc(const std::vector<JournalEntry>& journal) {
  return std::ranges::any_of(journal,
                             [](const JournalEntry& entry) { return !entry.nvcc.empty(); });
}

// Outside `run`, or once the round has ended, it is closed and takes nothing.
class Journal {
 public:
  explicit Journal(const os::Environment& environment);
  explicit Journal(fs::path folder) : folder_(std::move(folder)) {}
  // For `run`. `folder` is private.
  static Journal create(const fs::path& folder, const RoundSettings& settings);

  [[nodiscard]] bool is_open() const { return !folder_.empty(); }
  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] RoundSettings settings() const;

  // The compiles that start later find them in settings().
  void turn_on_ports(const Words& names) const;

  // False where nobody will read it.
  bool add(const JournalEntry& entry) const;  // NOLINT(modernize-use-nodiscard)
  // For a tool that nvccw has not started.
  void refuse(const Finding& finding) const;
  // A program may catch a compile's failure, and show nobody its messages.
  void note_failed_output(std::string_view output) const;
  [[nodiscard]] std::string failed_outputs() const;

  // Oldest first. Damaged ones are left out.
  [[nodiscard]] std::vector<JournalEntry> entries() const;
  // The same, less those in `seen`, which gains the others.
  [[nodiscard]] std::vector<JournalEntry> new_entries(std::set<fs::path>& seen) const;

 private:
  fs::path folder_;
};

// The file that this process's messages go to; empty for a pipe or a terminal.
fs::path log_of_messages();

}  // namespace nvccw
