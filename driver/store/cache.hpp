#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/base/record.hpp"
#include "driver/os/process.hpp"
#include "driver/os/reads.hpp"

namespace nvccw {

inline constexpr std::chrono::seconds keep_for_good = std::chrono::hours(24 * 30);
// For a failure: what was missing for it cannot be watched.
inline constexpr std::chrono::seconds keep_briefly = std::chrono::minutes(10);

// Remembered answers. Each holds only as long as all that was read to find it: see os/reads.hpp.
// Any entry may be damaged or gone at any time.
class Cache {
 public:
  // Of several processes that ask for a costly answer at once, one computes and the others wait.
  enum class Cost { low, high };

  explicit Cache(const os::ProcessState& state);

  // The stored answer to the question `key`, or else `compute`'s.
  template <typename Compute>
  auto remember(std::string_view kind, const Words& key, const Compute& compute,
                Cost cost = Cost::low) const {
    const std::string record =
        remember_record(name_for(kind, key), [&] { return to_record(compute()); }, cost);
    return RecordReader(record).next<decltype(compute())>();
  }

  // A mark says only that something has happened lately.
  void set_mark(std::string_view kind, const Words& key,
                std::chrono::seconds lifetime = keep_briefly) const;
  [[nodiscard]] bool has_mark(std::string_view kind, const Words& key) const;

 private:
  [[nodiscard]] std::string name_for(std::string_view kind, const Words& key) const;
  [[nodiscard]] std::optional<std::string> look_up(const std::string& name) const;
  void store(const std::string& name, const os::Inputs& inputs, const std::string& value) const;
  std::string remember_record(const std::string& name, const std::function<std::string()>& compute,
                              Cost cost) const;

  const os::Environment& environment_;
  std::vector<fs::path> folders_;
  std::string build_;
  // Shared by all of this process's waits, since a holder may be stopped for good.
  mutable std::chrono::milliseconds patience_ = std::chrono::seconds(8);
};

}  // namespace nvccw
