// Symbolic links need administrator rights or developer mode; junctions and hard links do not.
#include <boost/filesystem/exception.hpp>
#include <boost/filesystem/operations.hpp>

#include "driver/os/files.hpp"
#include "driver/os/windows/win32.hpp"

// This needs windows.h first.
#include <winioctl.h>

#include <array>

namespace nvccw::os {
namespace {

// The mount-point form of REPARSE_DATA_BUFFER, which only the driver kit declares.
struct JunctionData {
  DWORD tag = IO_REPARSE_TAG_MOUNT_POINT;
  WORD length = 0;  // of all that follows `reserved`
  WORD reserved = 0;
  WORD target_offset = 0;
  WORD target_length = 0;
  WORD label_offset = 0;
  WORD label_length = 0;
  std::array<wchar_t, 8000> names{};
};

// Turns the empty folder `link` into a junction, which cannot lead to a server.
bool make_junction(const fs::path& target, const fs::path& link) {
  const std::wstring label = fs::absolute(target).lexically_normal().make_preferred().native();
  const std::wstring device_path = L"\\??\\" + label;
  const std::wstring names = device_path + L'\0' + label + L'\0';
  JunctionData data;
  if (names.size() > data.names.size()) return false;
  names.copy(data.names.data(), names.size());
  const auto bytes = [](size_t letters) { return static_cast<WORD>(letters * sizeof(wchar_t)); };
  constexpr size_t header = offsetof(JunctionData, target_offset);
  data.target_length = bytes(device_path.size());
  data.label_offset = bytes(device_path.size() + 1);
  data.label_length = bytes(label.size());
  data.length = static_cast<WORD>(offsetof(JunctionData, names) - header + bytes(names.size()));
  const Handle folder =
      open_shared(link, GENERIC_WRITE, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
  DWORD returned = 0;
  return folder && GetDriveTypeW(fs::path(label).root_path().c_str()) == DRIVE_FIXED &&
         DeviceIoControl(folder.get(), FSCTL_SET_REPARSE_POINT, &data,
                         static_cast<DWORD>(header + data.length), nullptr, 0, &returned,
                         nullptr) != 0;
}

}  // namespace

void make_link(const fs::path& target, const fs::path& link) {
  if (!is_folder(target)) {
    boost::system::error_code refused;
    fs::create_hard_link(target, link, refused);
    if (refused) fs::copy_file(target, link);
    return;
  }
  if (!fs::create_directory(link)) {
    throw fs::filesystem_error("cannot make a link", link,
                               make_error_code(boost::system::errc::file_exists));
  }
  if (make_junction(target, link)) return;
  for (const auto& entry : list_folder(target)) make_link(entry, link / entry.filename());
}

}  // namespace nvccw::os
