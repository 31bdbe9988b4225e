#pragma once

#include <chrono>

#include "driver/os/environment.hpp"
#include "driver/os/terminal.hpp"

namespace nvccw::os {

struct Command {
  fs::path program;
  Words argv;  // the program's name first
  Environment environment;
};

// `arguments` after the program's own path.
inline Command command_for(const fs::path& program, const Words& arguments,
                           Environment environment) {
  Words argv{program.string()};
  append(argv, arguments);
  return {program, std::move(argv), std::move(environment)};
}

struct ExitStatus {
  int code = 0;
  int signal = 0;  // not zero when a signal ended the process

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
};

struct Captured {
  ExitStatus status;  // code 127 when the program could not be started
  std::string text;   // the first MiB of stdout and stderr together
  bool timed_out = false;
};

// Thrown by capture() when nvccw is told to stop, so that scratch folders are removed.
struct Interrupted {
  int signal;
};

// Runs a probe or a trial with no input. Its whole process tree ends with it.
Captured capture(const Command& command, std::chrono::seconds limit, const fs::path& folder = {});

// Sees a program's diagnostics on their way to the user.
class OutputFilter {
 public:
  virtual ~OutputFilter() = default;
  // What to write in place of `bytes`; valid until the next call.
  virtual std::string_view pass(Stream stream, std::string_view bytes) = 0;
};

// Runs the program as if the caller had: same input, descriptors, terminal colours and signals.
// Throws a Failure when it cannot be started.
ExitStatus run_attached(const Command& command, OutputFilter& filter);
// Becomes the program. Throws a Failure when it cannot be started.
[[noreturn]] void replace_process(const Command& command);
// Ends this process as a child with that status ended.
[[noreturn]] void exit_like(ExitStatus status);

}  // namespace nvccw::os
