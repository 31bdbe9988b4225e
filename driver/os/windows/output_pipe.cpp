#include "driver/os/windows/output_pipe.hpp"

#include <boost/filesystem/operations.hpp>

namespace nvccw::os {

// Only a named pipe can be read without blocking.
OutputPipe::OutputPipe(Consumer consume)
    : consume_(std::move(consume)), event_(CreateEventW(nullptr, TRUE, FALSE, nullptr)) {
  constexpr DWORD capacity = 65536;
  const std::wstring name = L"\\\\.\\pipe\\" + fs::unique_path("nvccw-%%%%%%%%%%%%%%%%").native();
  reader_ = own_handle(CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, capacity, capacity, 0, nullptr));
  if (!reader_) return;
  SECURITY_ATTRIBUTES inherited{.nLength = sizeof inherited, .bInheritHandle = TRUE};
  writer_ = own_handle(CreateFileW(name.c_str(), GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                                   &inherited, OPEN_EXISTING, 0, nullptr));
  start_read();
}

void OutputPipe::start_read() {
  read_ = {.hEvent = event_.get()};
  const auto size = static_cast<DWORD>(buffer_.size());
  if (ReadFile(reader_.get(), buffer_.data(), size, nullptr, &read_) == 0 &&
      GetLastError() != ERROR_IO_PENDING) {
    reader_.reset();
  }
}

bool OutputPipe::deliver() {
  if (!reader_) {
    ResetEvent(event_.get());
    return false;
  }
  if (!HasOverlappedIoCompleted(&read_)) return false;
  DWORD size = 0;
  if (GetOverlappedResult(reader_.get(), &read_, &size, FALSE) != 0 &&
      consume_({buffer_.data(), size})) {
    start_read();
  } else {
    reader_.reset();
  }
  return true;
}

// The system writes to the buffer until the read has been called off.
void OutputPipe::close() {
  DWORD size = 0;
  if (reader_ && CancelIoEx(reader_.get(), &read_) != 0) {
    GetOverlappedResult(reader_.get(), &read_, &size, TRUE);
  }
}

}  // namespace nvccw::os
