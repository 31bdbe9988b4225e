#include "config/trust.hpp"

#include <boost/filesystem/operations.hpp>

#include "config/values.hpp"
#include "driver/base/finding.hpp"
#include "driver/invocation/invocation.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"

namespace nvccw {
namespace {

fs::path trust_record_path(const os::Environment& environment, const fs::path& file) {
  const fs::path data = os::user_data_folder(environment);
  return data.empty() ? data : data / "trust" / digest({os::real_path(file).string()});
}

// The whole text is kept, so that no forged digest can stand in for it.
std::string trust_record(const ProfileFile& file) {
  return "nvccw trust 1\n" + os::real_path(file.path).string() + "\n" + file.text;
}

// nvcc pastes its arguments into shell commands, some of them unquoted.
bool is_inert_word(std::string_view word) {
  return std::all_of(word.begin(), word.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || has(std::string_view("_-+=.,:/"), letter);
  });
}

bool is_harmless(const Argument& argument) {
  return argument.option != nullptr && argument.option->harmless &&
         !argument.value.starts_with('-') &&
         std::all_of(argument.words.begin(), argument.words.end(), is_inert_word);
}

bool escapes_double_quotes(const std::string& path) {
  return path.find_first_of("`$\"%\n") != std::string::npos;
}

[[noreturn]] void fail_to_record(const fs::path& record) {
  throw Failure({.code = "no-data-folder",
                 .summary = "cannot keep a trust record " +
                            (record.empty() ? "without a home folder" : "at " + record.string()),
                 .help = {"name the profile in NVCCW_CONFIG, which needs no record"}});
}

}  // namespace

bool needs_trust(const Key& key, const Setting& setting) {
  const Words& values = setting.values;
  switch (key.type) {
    case KeyType::version_or_path:
    case KeyType::name_or_path:
      return is_path_value(values.front());
    case KeyType::program:
      return true;
    case KeyType::folder:
    case KeyType::folders:
      return std::any_of(values.begin(), values.end(), escapes_double_quotes);
    case KeyType::flags: {
      const auto arguments = parse_invocation(values, {}).arguments;
      return !std::all_of(arguments.begin(), arguments.end(), is_harmless);
    }
    default:
      return false;
  }
}

bool is_trusted(const os::Environment& environment, const ProfileFile& file) {
  const fs::path record = trust_record_path(environment, file.path);
  return os::is_protected(record) && os::read_file(record) == trust_record(file);
}

void grant_trust(const os::Environment& environment, const ProfileFile& file) {
  const fs::path record = trust_record_path(environment, file.path);
  if (!os::prepare_private_folder(record.parent_path()) ||
      !os::write_file(record, trust_record(file))) {
    fail_to_record(record);
  }
}

void revoke_trust(const os::Environment& environment, const fs::path& file) {
  const fs::path record = trust_record_path(environment, file);
  boost::system::error_code error;
  fs::remove(record, error);
  if (os::path_exists(record)) fail_to_record(record);
}

}  // namespace nvccw
