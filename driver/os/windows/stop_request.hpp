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
  [[nodiscard]] bool arrived() const { return WaitForSingleObject(event_, 0) == WAIT_OBJECT_0; }

 private:
  HANDLE event_;
};

}  // namespace nvccw::os
