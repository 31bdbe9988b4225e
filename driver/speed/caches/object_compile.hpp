#pragma once

#include <optional>

#include "driver/command/invocation.hpp"
#include "driver/os/process.hpp"

// A command that makes one object of one source, and its words by what they are for.
namespace nvccw {

struct ObjectCompile {
  bool is_nvcc = false;
  bool is_fast = false;  // its object is for `nvccw run --fast` alone
  Words arguments;
  fs::path working_folder;
  std::vector<ListedOption> new_options;  // those of an nvcc that is newer than nvccw

  // Its key is the same, whether or not the headers were whole in the end.
  bool may_be_lean = false;
  Words lean_options;  // these follow the arguments
};

struct CompileWords {
  Words options;             // all but the source, the phase and the outputs
  Words search_options;      // the same, for an empty source of the host compiler's
  Words dependency_options;  // -MD and its kin, without the file's name
  fs::path source;
  fs::path object;
  fs::path dependency_file;  // empty where the command asks for none
};

// Nothing where a source or an output is not named on the command line itself, or is no plain file.
std::optional<CompileWords> sort_words(const ObjectCompile& compile,
                                       const os::Environment& environment);

// Whether it is in a language whose compiler can list all that it reads.
bool is_plain_source(const fs::path& source);

}  // namespace nvccw
