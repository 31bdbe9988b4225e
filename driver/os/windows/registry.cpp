#include "driver/os/registry.hpp"

#include <array>

#include "driver/os/windows/win32.hpp"

namespace nvccw::os {

std::string registry_value(const std::string& key, const std::string& name) {
  // Visual Studio's and the SDK's installers are 32-bit programs.
  const std::array<std::pair<HKEY, REGSAM>, 3> views{{{HKEY_LOCAL_MACHINE, KEY_WOW64_32KEY},
                                                      {HKEY_LOCAL_MACHINE, KEY_WOW64_64KEY},
                                                      {HKEY_CURRENT_USER, 0}}};
  for (const auto& [hive, view] : views) {
    HKEY opened = nullptr;
    if (RegOpenKeyExW(hive, widen("SOFTWARE\\" + key).c_str(), 0, KEY_QUERY_VALUE | view,
                      &opened) != ERROR_SUCCESS) {
      continue;
    }
    std::array<wchar_t, 4096> text{};
    DWORD size = sizeof text;
    const LSTATUS status = RegGetValueW(opened, nullptr, widen(name).c_str(), RRF_RT_REG_SZ,
                                        nullptr, text.data(), &size);
    RegCloseKey(opened);
    if (status == ERROR_SUCCESS && text[0] != L'\0') return narrow(text.data());
  }
  return {};
}

}  // namespace nvccw::os
