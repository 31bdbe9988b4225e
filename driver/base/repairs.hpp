#pragma once

#include <map>
#include <string>
#include <vector>

#include <array>
#include <optional>
#include "driver/base/json.hpp"
#include "driver/base/path.hpp"
#include "driver/base/text.hpp"
#include "driver/base/version.hpp"

namespace nvccw {

enum class Repair {
#define NVCCW_REPAIR(identifier, ...) identifier,
#include "driver/repairs/table.def"
};

struct RepairName {
  Repair repair;
  std::string_view name;
  std::string_view summary;
};

inline constexpr auto all_repairs = std::to_array<RepairName>({
#define NVCCW_REPAIR(identifier, name, summary, ...) {Repair::identifier, name, summary},
#include "driver/repairs/table.def"
});

inline std::string_view name_of(Repair repair) {
  return all_repairs.at(static_cast<size_t>(repair)).name;
}
std::optional<Repair> repair_named(std::string_view name);

inline void to_json(Json& json, Repair repair) { json = name_of(repair); }
// Throws a Json::exception for a name that no repair has.
void from_json(const Json& json, Repair& repair);

// The CUDA releases that something accepts. An empty end is open, and an end that is a major
// version alone takes in all of its releases.
struct ReleaseRange {
  Version oldest;
  Version newest;
  std::string why;  // who asks, as a clause: "the project uses cudaThreadExit"

  [[nodiscard]] bool admits(const Version& release) const;
  [[nodiscard]] bool overlaps(const ReleaseRange& other) const;
  // "CUDA 12.8 or later"
  [[nodiscard]] std::string text() const;

  bool operator==(const ReleaseRange& other) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ReleaseRange, oldest, newest, why)

// cl reads flags from these, before and after its arguments. Two cures for one of them add up.
inline constexpr std::array<const char*, 2> cl_variables{"CL", "_CL_"};

// A repair of a whole build, with its value.
struct Cure {
  Repair repair = Repair::other_toolkit;
  std::string value;     // a library, a port, a file, or the value of `variable`
  std::string variable;  // for PATH, the value is a folder that goes at its end
  // For other_toolkit. Without a range, the build has found no whole toolkit.
  std::optional<ReleaseRange> releases;

  bool operator==(const Cure& other) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cure, repair, value, variable, releases)

// What would get a build past a failure. Help lines, `nvccw fix` and the next round of `nvccw run`
// all read this.
struct Cures : std::vector<Cure> {
  using std::vector<Cure>::vector;

  // Of two values for one variable the first counts.
  void add(const Cure& cure);
  void add_each(Repair repair, const Words& values);
  void merge(const Cures& other);
  void remove(Repair repair);

  [[nodiscard]] Cures of(Repair repair) const;
  [[nodiscard]] bool has(Repair repair) const { return !of(repair).empty(); }
  [[nodiscard]] Words values(Repair repair) const;
  [[nodiscard]] bool lacks_toolkit() const {
    return nvccw::has(*this, Cure{Repair::other_toolkit});
  }
  // The toolkit has to be in each of these.
  [[nodiscard]] std::vector<ReleaseRange> releases() const;
  void remove_releases();
  // Without PATH.
  [[nodiscard]] std::map<std::string, std::string> variables() const;
};

inline Cure cure_by_toolkit(const ReleaseRange& range) {
  return {.repair = Repair::other_toolkit, .releases = range};
}

// All in which a round differs from the command as given.
struct Changes {
  Cures cures;
  fs::path toolkit;                // the root of the toolkit that nvccw has moved the build to
  Version release;                 // of that toolkit
  std::vector<fs::path> replaced;  // the roots of the toolkits with which rounds have failed

  [[nodiscard]] bool empty() const { return cures.empty() && toolkit.empty(); }
  bool operator==(const Changes& other) const = default;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Changes, cures, toolkit, release, replaced)

}  // namespace nvccw
