#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/stdio.hpp>

#include "driver/os/files.hpp"
#include "driver/os/posix/child.hpp"

namespace nvccw::os {
namespace {

namespace process = boost::process::v2;

constexpr size_t capture_limit = size_t{1} << 20U;
constexpr ExitStatus not_started{.code = 127};

// A Boost.Process initializer: the child leads its own group, so that a time-out ends its
// descendants too.
struct Isolated {
  const SignalRelay& relay;
  const fs::path& folder;
  char* const* argv;
  char* const* environment;

  template <typename Launcher, typename Path>
  boost::system::error_code on_setup(Launcher& launcher, const Path& /*program*/,
                                     const char* const*& arguments) {
    arguments = argv;
    launcher.env = environment;
    return {};
  }

  template <typename Launcher, typename Path>
  boost::system::error_code on_exec_setup(Launcher& /*launcher*/, const Path& /*program*/,
                                          const char* const*& /*arguments*/) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    relay.restore();
    if (folder.empty() || chdir(folder.c_str()) == 0) return {};
    return {errno, boost::system::system_category()};
  }
};

// Negative when the program cannot be started.
pid_t start(const Command& command, const fs::path& folder, const SignalRelay& relay, int output) {
  const auto argv = c_strings(command.argv);
  const auto environment = c_strings(command.environment.entries());
  boost::asio::io_context context;
  boost::system::error_code error;
  process::default_process_launcher launcher;
  try {
    launcher(context, error, command.program.string(), Words{},
             process::process_stdio{.in = nullptr, .out = output, .err = output},
             Isolated{relay, folder, argv.data(), environment.data()})
        .detach();
  } catch (const boost::system::system_error&) {
    // The child runs, but Boost got no pidfd for it, as on every Linux before 5.3.
    return launcher.pid;
  }
  return error ? -1 : launcher.pid;
}

}  // namespace

Captured capture(const Command& command, std::chrono::seconds limit, const fs::path& folder) {
  Captured captured{.status = not_started};
  std::array<int, 2> pipe{};
  if (!is_executable(command.program) || pipe2(pipe.data(), O_CLOEXEC) != 0) return captured;
  // Where the caller has closed a standard stream, the pipe must not take its number.
  for (int& end : pipe) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
  const SignalRelay relay;
  const pid_t child = start(command, folder, relay, pipe[1]);
  close(pipe[1]);
  if (child < 0) {
    close(pipe[0]);
    return captured;
  }
  relay.kill_on_stop(child);
  const auto keep = [&](std::string_view bytes) {
    captured.text += bytes.substr(0, capture_limit - captured.text.size());
    return true;
  };
  const auto status =
      read_until_exit(child, relay, pipe[0], -1, keep, std::chrono::steady_clock::now() + limit);
  captured.timed_out = !status;
  captured.status = status.value_or(ExitStatus{.code = 128 + SIGKILL, .signal = SIGKILL});
  if (captured.status.signal != 0) kill(-child, SIGKILL);
  if (captured.timed_out) waitpid(child, nullptr, 0);
  if (stop_signal() != 0) throw Interrupted{stop_signal()};
  return captured;
}

}  // namespace nvccw::os
