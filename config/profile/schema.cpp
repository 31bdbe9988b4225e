#include "config/profile/schema.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace nvccw {
namespace {

// Each turns checked text into a member's own type.
void convert(const Words& values, Words& into) { into = values; }
void convert(const Words& values, std::string& into) { into = values.front(); }
void convert(const Words& values, fs::path& into) { into = values.front(); }
void convert(const Words& values, bool& into) { into = values.front() == "true"; }
void convert(const Words& values, std::optional<bool>& into) { into = values.front() == "true"; }
void convert(const Words& values, std::optional<ThreadChoice>& into) {
  into = {values.front() == "auto", leading_integer(values.front()).value_or(0)};
}
void convert(const Words& values, NameOrPath& into) { into = NameOrPath::parse(values.front()); }

void convert(const Words& values, std::vector<fs::path>& into) {
  into.assign(values.begin(), values.end());
}

void convert(const Words& values, ArchitectureChoice& into) {
  into = {.has_native = has(values, "native")};
  if (has(values, "all")) into.group = ArchitectureChoice::Group::all;
  if (has(values, "all-major")) into.group = ArchitectureChoice::Group::all_major;

  for (const auto& name : values) {
    if (const auto architecture = Architecture::parse(name)) into.named.push_back(*architecture);
  }
}

void convert(const Words& values, std::vector<MappedArchitecture>& into) {
  into.clear();
  for (const auto& pair : values) {
    const auto from = Architecture::parse(pair.substr(0, pair.find('=')));
    const auto to = Architecture::parse(pair.substr(pair.find('=') + 1));
    if (from && to) into.push_back({*from, *to});
  }
}

template <auto Member>
void store_in(Profile& profile, const Words& values) {
  convert(values, profile.*Member);
}

constexpr bool changes_output = true;

constexpr auto key_rows = std::to_array<KeyRow>({
    {Key::toolkit, "toolkit", KeyType::version_or_path, store_in<&Profile::toolkit>,
     "The CUDA toolkit: a version, newest, or a path", R"("12.4")"},
    {Key::host, "host", KeyType::name_or_path, store_in<&Profile::host>,
     "The host compiler: a name or a path", R"("gcc-12")", changes_output},
    {Key::sdk, "sdk", KeyType::version, store_in<&Profile::sdk>, "The Windows SDK",
     R"("10.0.22621")", changes_output},
    {Key::arch, "arch", KeyType::architectures, store_in<&Profile::arch>,
     "GPU architectures for commands that name none", R"(["sm_80", "sm_90"])", changes_output},
    {Key::include, "include", KeyType::folders, store_in<&Profile::include>,
     "Folders searched for headers after the command's own", R"(["third_party/include"])",
     changes_output},
    {Key::libdevice, "libdevice", KeyType::folder, store_in<&Profile::libdevice>,
     "The folder that holds libdevice", R"("/opt/nvvm/libdevice")", changes_output},
    {Key::flags, "flags", KeyType::flags, store_in<&Profile::flags>,
     "nvcc options added to every compile", R"(["-lineinfo"])", changes_output},
    {Key::strict, "strict", KeyType::boolean, store_in<&Profile::strict>,
     "Never replace a compiler that the caller names", "true"},
    {Key::launcher, "launcher", KeyType::program, store_in<&Profile::launcher>,
     "A compiler cache to run nvcc through", R"("sccache")"},
    {Key::threads, "threads", KeyType::count_or_auto, store_in<&Profile::threads>,
     "Architectures to compile side by side; auto uses the idle cores", R"("auto")"},
    {Key::skip_repairs, "skip_repairs", KeyType::repair_names, store_in<&Profile::skip_repairs>,
     "Repairs to turn off", R"(["host-flags"])"},
    {Key::arch_map, "arch_map", KeyType::architecture_map, store_in<&Profile::arch_map>,
     "Architectures to build in place of others", R"({ sm_35 = "sm_75" })", changes_output},
    {Key::drop_removed_arch, "drop_removed_arch", KeyType::boolean,
     store_in<&Profile::drop_removed_arch>,
     "Leave out architectures that the toolkit no longer has", "true", changes_output},
    {Key::ptx_fallback, "ptx_fallback", KeyType::boolean, store_in<&Profile::ptx_fallback>,
     "Build PTX for an architecture newer than the toolkit", "true", changes_output},
    {Key::libraries, "libraries", KeyType::library_names, store_in<&Profile::libraries>,
     "CUDA libraries that the project needs, for nvccw fix and nvccw lock",
     R"(["cublas", "nccl"])"},
    {Key::only_arch, "only_arch", KeyType::gpus, store_in<&Profile::only_arch>,
     "Keep of a command's architectures only the best for these GPUs", R"("native")",
     changes_output},
    {Key::share_memory, "share_memory", KeyType::boolean, store_in<&Profile::share_memory>,
     "Let compiles wait for each other where memory is short", "false"},
    {Key::add_arch, "add_arch", KeyType::gpus, store_in<&Profile::add_arch>,
     "Add code for these GPUs where none of a command's would run on them", R"("native")",
     changes_output},
    {Key::port, "port", KeyType::boolean, store_in<&Profile::port>,
     "Repair old code in every compile, or in none; unset, under nvccw run", "true"},
    {Key::skip_ports, "skip_ports", KeyType::port_names, store_in<&Profile::skip_ports>,
     "Repairs of old code to turn off, as skip_repairs does", R"(["old-c"])"},
});

}  // namespace

std::span<const KeyRow> profile_keys() { return key_rows; }

const KeyRow& key_row(Key key) { return *std::ranges::find(key_rows, key, &KeyRow::key); }

const KeyRow* find_key(std::string_view name) {
  std::string plain = to_lower(name);
  std::ranges::replace(plain, '-', '_');

  return find_by(key_rows, &KeyRow::name, plain);
}

std::string variable_for(const KeyRow& row) {
  std::string name = "NVCCW_";
  for (const unsigned char letter : row.name) name += static_cast<char>(std::toupper(letter));
  return name;
}

bool takes_list(KeyType type) {
  return has(std::array{KeyType::architectures, KeyType::folders, KeyType::flags,
                        KeyType::repair_names, KeyType::architecture_map, KeyType::gpus,
                        KeyType::library_names, KeyType::port_names},
             type);
}

}  // namespace nvccw
