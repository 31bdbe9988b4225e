#include "driver/repairs/repair.hpp"

#include "driver/repairs/host_flags.hpp"
#include "driver/repairs/msvc_repairs.hpp"
#include "driver/repairs/temp_folder.hpp"

namespace nvccw {

std::vector<Repair> all_repairs() {
  std::vector<Repair> repairs{
      {"layout", "Shows nvcc the parts of its toolkit that are not where it looks"},
      {"other-toolkit", "Builds device code with another toolkit that has the architecture"},
      {"math-overlay", "Hides glibc's math declarations that clash with the toolkit's"},
      {"c-driver", "Links with g++ where -ccbin names gcc"},
      {"newer-linker", "Links with the displaced compiler where its C++ library is newer"},
      {"native-arch", "Spells out -arch=native where nvcc cannot"},
      {"driver-ptx", "Adds machine code for a GPU whose driver cannot read the PTX"},
      {"cache-stamp", "Shows a ccache in front of nvccw what nvccw adds"},
      {"host-flags", "Passes gcc's flags to the host compiler", pass_host_flags},
      {"linker-flags", "Passes -Wl flags to the linker, in order", pass_linker_flags},
      {"versioned-library", "Passes inputs such as libz.so.1 to the linker",
       pass_versioned_libraries},
      {"empty-archive", "Leaves out archives with no members", drop_empty_archives},
      {"temp-folder", "Replaces a temp folder in which nvcc cannot work", replace_temp_folder},
      {"shared-temp", "Gives nvcc its own temp folder beside other containers",
       leave_shared_temp_folder},
  };
  append(repairs, msvc_repairs());
  return repairs;
}

}  // namespace nvccw
