#include <fmt/format.h>

#include <array>

#include "driver/os/files.hpp"
#include "driver/os/windows/win32.hpp"

namespace nvccw::os {
namespace {

std::uint64_t joined(DWORD high, DWORD low) { return (std::uint64_t{high} << 32U) | low; }

// Windows counts tenths of a microsecond since 1601.
Moment moment_of(const FILETIME& time) {
  constexpr Moment ticks_until_1970 = 116'444'736'000'000'000;
  const auto ticks = static_cast<Moment>(joined(time.dwHighDateTime, time.dwLowDateTime));
  return (ticks - ticks_until_1970) * 100;
}

// A program from the Store, such as its Python, is in PATH as a reparse point that only
// CreateProcess follows. Boost does not count that as a regular file.
bool is_alias_of_app(const fs::path& path) {
  constexpr DWORD app_execution_link = 0x8000001B;
  if (GetFileAttributesW(path.c_str()) == INVALID_FILE_ATTRIBUTES) return false;

  WIN32_FIND_DATAW entry{};
  HANDLE listing = FindFirstFileW(path.c_str(), &entry);
  if (listing == INVALID_HANDLE_VALUE) return false;

  FindClose(listing);
  return (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         entry.dwReserved0 == app_execution_link;
}

}  // namespace

bool is_executable(const fs::path& path) {
  constexpr std::array<std::string_view, 4> endings{".exe", ".com", ".bat", ".cmd"};
  if (!has(endings, to_lower(path.extension().string()))) return false;
  return is_file(path) || is_alias_of_app(path);
}

std::string file_identity(const fs::path& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) return {};
  return fmt::format("{:x}.{:x}", facts.nFileIndexHigh, facts.nFileIndexLow);
}

Moment file_clock(const fs::path& /*place*/) {
  FILETIME time{};
  GetSystemTimeAsFileTime(&time);
  return moment_of(time);
}

std::optional<FileStamp> stamp_of(const fs::path& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0 ||
      (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    return {};

  return FileStamp{joined(facts.nFileSizeHigh, facts.nFileSizeLow),
                   moment_of(facts.ftLastWriteTime)};
}

std::string file_version(const fs::path& path) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!file || GetFileInformationByHandle(file.get(), &facts) == 0) return {};
  return fmt::format("{:x}.{:x} {:x}.{:x} {:x}.{:x}", facts.nFileIndexHigh, facts.nFileIndexLow,
                     facts.nFileSizeHigh, facts.nFileSizeLow, facts.ftLastWriteTime.dwHighDateTime,
                     facts.ftLastWriteTime.dwLowDateTime);
}

}  // namespace nvccw::os
