#pragma once

#include "driver/os/windows/win32.hpp"

namespace nvccw::os {

// While it lives, Ctrl-C and Ctrl-Break set an event instead of ending nvccw.
class StopRequest {
 public:
  StopRequest();
  ~StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;

  [[nodiscard]] HANDLE event() const { return event_; }
  // A child can fail of a Ctrl-C a moment before the console tells nvccw.
  [[nodiscard]] bool arrived(bool child_failed) const {
    constexpr DWORD moment_ms = 30;
    return WaitForSingleObject(event_, child_failed ? moment_ms : 0) == WAIT_OBJECT_0;
  }

 private:
  HANDLE event_;
};

}  // namespace nvccw::os
