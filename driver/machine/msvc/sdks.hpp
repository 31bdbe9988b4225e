#pragma once

#include "driver/machine/msvc/system_view.hpp"

namespace nvccw::msvc {

// One installed Windows SDK, for one target. Either of its halves can be absent, and is then empty.
struct Sdk {
  std::string name;  // "7.1A", "10.0.22621.0"
  fs::path root;
  // Windows itself
  std::vector<fs::path> includes;
  fs::path library;
  std::vector<fs::path> tools;
  // the Universal C runtime
  fs::path runtime_include;
  fs::path runtime_library;

  [[nodiscard]] bool has_windows() const { return !library.empty(); }
  [[nodiscard]] bool has_runtime() const { return !runtime_include.empty(); }
  // Whether "10.0.22621", "8.1", "7.1A" or "11" describes it.
  [[nodiscard]] bool answers_to(std::string_view wanted) const;
};

// Newest first.
std::vector<Sdk> find_sdks(const SystemView& view, const Target& target);

}  // namespace nvccw::msvc
