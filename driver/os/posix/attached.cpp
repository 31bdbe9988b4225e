// The one process of a warm compile. Boost.Process would close the caller's descriptors, which
// make's jobserver needs, and its fork and event loop cost more than all the rest of the call.
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "driver/base/finding.hpp"
#include "driver/os/posix/child.hpp"

namespace nvccw::os {
namespace {

// The child writes its diagnostics to `writer`, and they arrive at `reader`.
struct Channel {
  int reader = -1;
  int writer = -1;
};

// Raw, so that the real terminal alone translates line ends.
Channel open_pseudo_terminal() {
  const int reader = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  std::array<char, 64> name{};
  const bool ready =
      reader >= 0 && unlockpt(reader) == 0 && ptsname_r(reader, name.data(), name.size()) == 0;
  const int writer = ready ? open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC) : -1;
  if (writer < 0) {
    close(reader);
    return {};
  }
  termios modes{};
  tcgetattr(writer, &modes);
  cfmakeraw(&modes);
  tcsetattr(writer, TCSANOW, &modes);
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0) ioctl(writer, TIOCSWINSZ, &size);
  return {reader, writer};
}

// None when stderr is closed or the system has none to give; the child then keeps ours.
Channel open_channel() {
  if (fcntl(STDERR_FILENO, F_GETFD) < 0) return {};
  if (is_terminal(Stream::error)) return open_pseudo_terminal();
  std::array<int, 2> ends{};
  return pipe2(ends.data(), O_CLOEXEC) == 0 ? Channel{ends[0], ends[1]} : Channel{};
}

// After 2>&1 both streams must take the same way, or their order is lost.
bool streams_are_merged() {
  struct stat output{};
  struct stat error{};
  return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
         output.st_dev == error.st_dev && output.st_ino == error.st_ino;
}

[[noreturn]] void fail_to_start(const Command& command, int error) {
  throw Failure({.code = "cannot-start",
                 .summary = "cannot start " + command.program.string(),
                 .notes = {std::strerror(error)}});
}

pid_t start(const Command& command, const SignalRelay& relay, int diagnostics) {
  const auto argv = c_strings(command.argv);
  const auto environment = c_strings(command.environment.entries());
  const volatile bool merged = streams_are_merged();
  volatile int error = 0;
  // posix_spawn cannot tie the child's life to ours. These calls touch nothing but `error`.
  const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (diagnostics >= 0 && merged) dup2(diagnostics, STDOUT_FILENO);
    if (diagnostics >= 0) dup2(diagnostics, STDERR_FILENO);
    relay.restore();
    execve(command.program.c_str(), argv.data(), environment.data());
    error = errno;
    _exit(127);
  }
  if (child < 0 || error != 0) fail_to_start(command, child < 0 ? errno : error);
  return child;
}

}  // namespace

ExitStatus run_attached(const Command& command, OutputFilter& filter) {
  const Channel channel = open_channel();
  const SignalRelay relay;
  const pid_t child = start(command, relay, channel.writer);
  relay.relay_to(child);
  // The writer stays open here too: the child's end then takes one wake-up instead of two.
  const auto forward = [&](std::string_view bytes) {
    return write_to(Stream::error, filter.pass(Stream::error, bytes));
  };
  const auto status = read_until_exit(child, relay, channel.reader, STDERR_FILENO, forward);
  close(channel.writer);
  return status.value_or(ExitStatus{});
}

void replace_process(const Command& command) {
  execve(command.program.c_str(), c_strings(command.argv).data(),
         c_strings(command.environment.entries()).data());
  fail_to_start(command, errno);
}

void exit_like(ExitStatus status) {
  if (status.signal != 0) {
    // A core file of nvccw would replace the one that matters.
    prctl(PR_SET_DUMPABLE, 0);
    static_cast<void>(std::signal(status.signal, SIG_DFL));
    static_cast<void>(std::raise(status.signal));
  }
  std::exit(status.signal != 0 ? 128 + status.signal : status.code);
}

}  // namespace nvccw::os
