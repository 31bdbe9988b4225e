#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driver/base/repairs.hpp"
#include "driver/os/environment.hpp"
#include "driver/os/files.hpp"

// The ledger: the files that compilers and linkers have written under `nvccw run`, one page for
// each round. docs/architecture.md describes the format.
namespace nvccw {

namespace os {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileStamp, size, time)
}

struct Period {
  os::Moment from = 0;
  os::Moment to = 0;

  [[nodiscard]] bool holds(os::Moment moment) const { return from <= moment && moment <= to; }
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Period, from, to)

// What shapes the files of a round, beside the project's own sources and flags.
struct Terms {
  Version release;             // of the toolkit; empty where the round had none, or several
  bool is_chosen = false;      // by nvccw or a profile, and not by the build
  bool is_builds_own = false;  // the build took the one that PATH or a variable gave it then
  Words ports;                 // those that all files of a program must share
  std::string only_arch;       // the GPUs that code is trimmed for
  std::string add_arch;
  bool wants_cuda = false;     // a cure has turned on a CUDA part that the build would leave out
  bool has_run_paths = false;  // likewise, for CUDA's libraries
  std::string torch;           // its version
  std::map<std::string, std::string> variables;  // which name architectures, where a cure set them
};

enum class FileKind { host_code, gpu_code, linked, package };

struct BuiltFile {
  fs::path path;    // real; empty where the build has moved it. For a package, its RECORD
  fs::path folder;  // in which its tool ran
  FileKind kind = FileKind::host_code;
  os::FileStamp stamp;
  std::string digest;        // by which a copy is known; empty for a round that changed nothing
  bool is_trimmed = false;   // it lacks the code for some GPUs
  bool is_doubtful = false;  // its date leaves open whether the round has written it
  fs::path source;           // of one that nvcc has compiled

  // Whether the file at `place` has this one's content.
  [[nodiscard]] bool is_at(const fs::path& place) const;
  [[nodiscard]] bool is_unchanged() const { return is_at(path); }
};
void to_json(Json& json, const BuiltFile& file);
void from_json(const Json& json, BuiltFile& file);

// A file's place and version, without its content.
struct Witness {
  fs::path path;
  os::FileStamp stamp;

  [[nodiscard]] bool is_unchanged() const { return os::stamp_of(path) == stamp; }
};

struct LedgerPage {
  fs::path folder;      // the command's build folder, real
  std::string command;  // a digest, since a command may hold a password
  bool is_pythons = false;
  Period period;
  bool has_succeeded = false;
  Terms terms;
  std::vector<BuiltFile> files;
  bool has_trimmed_code = false;     // of its own, or of an earlier round in its folder
  bool is_partial = false;           // the host compiler and the linker were not seen
  std::vector<os::Moment> prebuilt;  // the times of objects for which make had no rule

  // For the next run, which starts with these changes while their reason holds.
  Changes changes;
  std::string grounds;             // a digest of the toolkits, torch and settings
  Words assignments;               // digests of the command's own settings for CUDA
  Words checks;                    // see RoundSettings::checks
  std::vector<Witness> witnesses;  // what a configure has written, or else what had failed
  bool has_configured = false;

  std::vector<fs::path> installations;  // which its programs may load from
  fs::path place;                       // of the page itself; not stored

  [[nodiscard]] bool has_left_files() const {
    return std::ranges::any_of(files, [](const BuiltFile& file) { return !file.path.empty(); });
  }
  // Such a page matters only to a round that changes the toolkit.
  [[nodiscard]] bool is_as_given() const;
};

enum class Shelf { as_given, changed };

std::string page_text(const LedgerPage& page);
// Nothing for damaged text. Throws a Failure for the page of a later nvccw.
std::optional<LedgerPage> parse_page(const std::string& text, const fs::path& place);

// Oldest first. With a folder, only its own pages.
std::vector<LedgerPage> read_ledger(const os::Environment& environment, Shelf shelf,
                                    const fs::path& folder = {});
// Adds the page, or replaces it where it has a place. False where nothing can be written.
bool write_page(const os::Environment& environment, LedgerPage& page);

// The pages that tell of no file that is still there, oldest first.
std::vector<fs::path> spent_pages(const os::Environment& environment, Shelf shelf);
// Keeps the shelf within its bound. A changed page stays while one of its files does.
void prune_ledger(const os::Environment& environment, Shelf shelf);

// A digest of the folder names the mark that it has files of a chosen toolkit. A compile outside
// `run` looks for that, and so is spared the reading of the ledger.
void mark_folder(const os::Environment& environment, const fs::path& folder);
bool lies_in_marked_folder(const os::Environment& environment, const fs::path& path);
std::vector<fs::path> spent_marks(const os::Environment& environment);

}  // namespace nvccw
