#pragma once

#include "driver/diagnose/diagnosis.hpp"
#include "driver/repairs/ports/port_target.hpp"
#include "driver/store/content_folders.hpp"

namespace nvccw {

// The kind of stored folder, and the folder in one that holds the files of config/ports/.
inline constexpr const char* ports_folder_kind = "ports";
inline constexpr const char* port_files_folder = "nvccw_ports";

// An include folder that goes before all others. Each header in it includes the real one of its
// name, so nothing is read before the source's own macros, or unless the source asks for it.
FolderContent port_headers(const PortChoice& choice, const InstalledHeaders& installed,
                           os::System system);

// The same for commands of cl that nvccw cannot see. No header names a path, so cl finds the real
// ones by its own search.
struct HeadersForCl {
  FolderContent first;  // before a command's include folders: those around the real headers
  FolderContent last;   // after them: those that stand in for missing ones
};
HeadersForCl port_headers_for_cl(const PortChoice& choice, const InstalledHeaders& installed);

}  // namespace nvccw
