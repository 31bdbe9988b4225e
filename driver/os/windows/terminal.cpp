#include "driver/os/terminal.hpp"

#include <array>

#include "driver/os/windows/win32.hpp"
#include "driver/os/windows_command_line.hpp"

namespace nvccw::os {

HANDLE standard_handle(Stream stream) {
  constexpr std::array numbers{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  HANDLE handle = GetStdHandle(numbers.at(static_cast<size_t>(stream)));
  return handle == INVALID_HANDLE_VALUE ? nullptr : handle;
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(standard_handle(stream), &mode) != 0;
}

bool write_to(Stream stream, std::string_view bytes) {
  // The console of Windows 7 refuses larger writes.
  constexpr size_t piece = 16384;
  while (!bytes.empty()) {
    DWORD written = 0;
    const auto size = static_cast<DWORD>(std::min(bytes.size(), piece));
    if (WriteFile(standard_handle(stream), bytes.data(), size, &written, nullptr) == 0) {
      return false;
    }
    bytes.remove_prefix(written);
  }
  return true;
}

std::string quote_for_shell(std::string_view word) {
  return quote_windows_argument(word, " \t\n\v&|<>^()");
}

}  // namespace nvccw::os
