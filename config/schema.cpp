#include "config/schema.hpp"

#include <algorithm>
#include <array>

#include "driver/base/text.hpp"

namespace nvccw {
namespace {

constexpr auto key_rows = std::to_array<Key>({
    {"toolkit", KeyType::version_or_path, "The CUDA toolkit: a version or a path", R"("12.4")"},
    {"host", KeyType::name_or_path, "The host compiler: a name or a path", R"("gcc-12")"},
    {"sdk", KeyType::version, "The Windows SDK", R"("10.0.22621")"},
    {"arch", KeyType::architectures, "GPU architectures for commands that name none",
     R"(["sm_80", "sm_90"])"},
    {"include", KeyType::folders, "Folders searched for headers after the command's own",
     R"(["third_party/include"])"},
    {"libdevice", KeyType::folder, "The folder that holds libdevice", R"("/opt/nvvm/libdevice")"},
    {"flags", KeyType::flags, "nvcc options added to every compile", R"(["-lineinfo"])"},
    {"strict", KeyType::boolean, "Never replace a compiler that the caller names", "true"},
    {"launcher", KeyType::program, "A compiler cache to run nvcc through", R"("sccache")"},
    {"threads", KeyType::count, "Architectures to compile side by side; 0 for one per core", "0"},
    {"skip_repairs", KeyType::repair_names, "Repairs to turn off", R"(["host-flags"])"},
    {"arch_map", KeyType::architecture_map, "Architectures to build in place of others",
     R"({ sm_35 = "sm_75" })"},
    {"drop_removed_arch", KeyType::boolean,
     "Leave out architectures that the toolkit no longer has", "true"},
    {"ptx_fallback", KeyType::boolean, "Build PTX for an architecture newer than the toolkit",
     "true"},
});

}  // namespace

std::span<const Key> profile_keys() { return key_rows; }

const Key* find_key(std::string_view name) {
  std::string plain = to_lower(name);
  std::replace(plain.begin(), plain.end(), '-', '_');
  for (const Key& key : key_rows) {
    if (key.name == plain) return &key;
  }
  return nullptr;
}

bool takes_list(KeyType type) {
  return has(std::array{KeyType::architectures, KeyType::folders, KeyType::flags,
                        KeyType::repair_names, KeyType::architecture_map},
             type);
}

}  // namespace nvccw
