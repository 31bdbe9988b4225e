#include "driver/explain/packages.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "driver/explain/toml_rows.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

const toml::table& package_table() {
  static const toml::table table = toml_rows::file("packages.toml");
  return table;
}

// An empty table when no row fits.
template <typename Fits>
const toml::table& first_package_row(std::string_view key, Fits fits) {
  static const toml::table none;
  for (const auto& row : *package_table()[key].as_array()) {
    if (fits(*row.as_table())) return *row.as_table();
  }
  return none;
}

// A derivative takes the row of the first distribution that it resembles.
const toml::table& row_for_system(std::string_view key, const Distribution& system) {
  for (const auto& id : system.ids) {
    const toml::table& found = first_package_row(key, [&](const toml::table& row) {
      const Version release = Version::parse(toml_rows::text(row, "release"));
      return has(toml_rows::words(row, "ids"), id) &&
             Version::parse(system.release).starts_with(release);
    });
    if (!found.empty()) return found;
  }
  return first_package_row(key, [](const toml::table& /*row*/) { return false; });
}

std::string command_in(const toml::table& row, std::string_view key, const Facts& facts) {
  return fill_in(toml_rows::text(row, key), facts).value_or("");
}

}  // namespace

Distribution Distribution::from_os_release(std::string_view content) {
  const std::string lines = "\n" + std::string(content);
  const auto values = [&](const std::string& key) {
    return split(between(lines, "\n" + key + "=", "\n"), " \"'\r");
  };
  Distribution system{.ids = values("ID"), .release = join(values("VERSION_ID"), "")};
  append(system.ids, values("ID_LIKE"));
  return system;
}

Distribution Distribution::of_this_machine() {
  return from_os_release(os::read_file("/etc/os-release").value_or(""));
}

std::string gcc_install_command(const Distribution& system, std::optional<VersionRange> accepted) {
  const toml::table& manager = row_for_system("managers", system);
  const toml::table& offer = row_for_system("compilers", system);
  Facts facts{{"install", toml_rows::text(manager, "install")}};
  const int usual = offer["default"].value_or(0);
  if (!accepted || (usual >= accepted->oldest && usual <= accepted->newest)) {
    return command_in(manager, "default_gcc", facts);
  }
  const int newest = std::min(offer["newest"].value_or(0), accepted->newest);
  if (newest < std::max(offer["oldest"].value_or(1), accepted->oldest)) return {};
  facts["major"] = std::to_string(newest);
  return command_in(offer, "gcc", facts);
}

std::string visual_studio_name(int msc_version) {
  const toml::table& row = first_package_row("toolsets", [&](const toml::table& toolset) {
    return toolset["msc"].value_or(0) <= msc_version;
  });
  return row.empty() ? "an early Visual Studio" : "Visual Studio " + toml_rows::text(row, "year");
}

Words msvc_install_help(std::optional<VersionRange> accepted) {
  const toml::table& row = first_package_row("toolsets", [&](const toml::table& toolset) {
    return !accepted || toolset["last_msc"].value_or(0) <= accepted->newest;
  });
  Facts facts;
  for (const auto& [key, value] : row)
    facts[std::string(key.str())] = value.value_or(std::string());
  return fill_in_each(toml_rows::words(package_table(), "msvc_help"), facts);
}

void add_part_facts(Facts& facts) {
  const std::string part = fact(facts, "header") + fact(facts, "library") + fact(facts, "tool");
  if (part.empty()) return;
  const std::string lower = to_lower(part);
  const toml::table& row = first_package_row("parts", [&](const toml::table& package) {
    const Words names = toml_rows::words(package, "names");
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return contains(lower, name); });
  });
  facts["part"] = part;
  facts["conda_package"] = toml_rows::text(row, "conda");
  facts["nvidia_package"] = toml_rows::text(row, "nvidia");
  facts["wheel_extra"] = toml_rows::text(row, "wheel");
}

std::string part_install_command(const Distribution& system, const Toolkit& toolkit, Facts facts) {
  const toml::table& manager = row_for_system("managers", system);
  const std::string release = toolkit.version.release().text();
  facts["cuda"] = release;
  facts["dashed_release"] = boost::algorithm::replace_all_copy(release, ".", "-");
  facts["install"] = toml_rows::text(manager, "install");
  boost::algorithm::replace_last(facts["nvidia_package"], "-dev", manager["dev"].value_or("-dev"));
  for (fs::path folder = toolkit.root; folder.has_relative_path(); folder = folder.parent_path()) {
    facts["prefix"] = os::quote_for_shell(folder.string());
    if (folder.filename() == "site-packages")
      return command_in(package_table(), "wheel_part", facts);
    if (os::is_folder(folder / "conda-meta"))
      return command_in(package_table(), "conda_part", facts);
  }
  const std::string real_root = os::real_path(toolkit.root).generic_string();
  if (real_root.starts_with("/usr/local/cuda")) return command_in(manager, "nvidia_part", facts);
  const bool is_distributed = real_root.starts_with("/usr") || real_root == "/opt/cuda";
  return is_distributed ? command_in(manager, "own_toolkit", facts) : "";
}

}  // namespace nvccw
