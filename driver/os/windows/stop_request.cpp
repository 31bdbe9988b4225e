#include "driver/os/windows/stop_request.hpp"

namespace nvccw::os {
namespace {

// Never closed, since the handler runs on a thread of its own.
HANDLE stop_event() {
  static HANDLE event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  return event;
}

BOOL WINAPI on_console_event(DWORD kind) {
  if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) return FALSE;
  return SetEvent(stop_event());
}

}  // namespace

StopRequest::StopRequest() : event_(stop_event()) { SetConsoleCtrlHandler(on_console_event, TRUE); }

StopRequest::~StopRequest() { SetConsoleCtrlHandler(on_console_event, FALSE); }

}  // namespace nvccw::os
