#include "driver/os/posix/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

namespace nvccw::os {
namespace {

enum class Flow { more, drained, ended };

Flow read_once(int source, const std::function<bool(std::string_view)>& consume) {
  std::array<char, 16384> buffer;
  const ssize_t size = read(source, buffer.data(), buffer.size());
  if (size < 0 && (errno == EAGAIN || errno == EINTR)) return Flow::drained;
  return size > 0 && consume({buffer.data(), static_cast<size_t>(size)}) ? Flow::more : Flow::ended;
}

}  // namespace

std::vector<char*> c_strings(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const auto& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

ExitStatus decode_wait_status(int status) {
  if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

std::optional<ExitStatus> read_until_exit(
    pid_t child, const SignalRelay& relay, int source, int sink,
    const std::function<bool(std::string_view)>& consume,
    std::optional<std::chrono::steady_clock::time_point> deadline) {
  fcntl(source, F_SETFL, O_NONBLOCK);
  std::array<pollfd, 2> watched{{{.fd = source, .events = POLLIN}, {.fd = sink}}};
  const auto stop_reading = [&] {
    if (watched[0].fd >= 0) close(source);
    watched[0].fd = watched[1].fd = -1;
  };
  const sigset_t mask = relay.waiting_mask();
  const timespec tick{.tv_nsec = 200'000'000};
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (deadline && std::chrono::steady_clock::now() > *deadline) {
      stop_reading();
      return {};
    }
    if (ppoll(watched.data(), watched.size(), deadline ? &tick : nullptr, &mask) <= 0) continue;
    if (watched[1].revents != 0 || read_once(source, consume) == Flow::ended) stop_reading();
  }
  // A pipe holds at most 1 MiB; anything past that comes from a descendant that lives on.
  for (int reads = 0; reads < 256 && watched[0].fd >= 0; ++reads) {
    if (read_once(source, consume) != Flow::more) break;
  }
  stop_reading();
  return decode_wait_status(status);
}

}  // namespace nvccw::os
