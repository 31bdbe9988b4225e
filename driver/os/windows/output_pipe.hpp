#pragma once

#include <array>
#include <functional>

#include "driver/os/windows/win32.hpp"

namespace nvccw::os {

// Carries one stream from a child. Reads do not block, so one thread serves several pipes and
// need not wait for a descendant that keeps one open, as cl's mspdbsrv.exe does.
class OutputPipe {
 public:
  // Returns false to close the pipe.
  using Consumer = std::function<bool(std::string_view)>;

  explicit OutputPipe(Consumer consume);
  ~OutputPipe() { close(); }
  OutputPipe(const OutputPipe&) = delete;
  OutputPipe& operator=(const OutputPipe&) = delete;

  // For the child to inherit; null when the system had no pipe to give.
  [[nodiscard]] HANDLE writer() const { return writer_.get(); }
  // Set when deliver() has something to do.
  [[nodiscard]] HANDLE event() const { return event_.get(); }
  // Hands on one piece that has arrived; false without one.
  bool deliver();

 private:
  void start_read();
  void close();

  Consumer consume_;
  Handle event_;
  Handle reader_;
  Handle writer_;
  OVERLAPPED read_{};
  std::array<char, 16384> buffer_{};
};

}  // namespace nvccw::os
