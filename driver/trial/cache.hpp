#pragma once

#include <chrono>
#include <functional>

#include "driver/base/record.hpp"
#include "driver/os/process_state.hpp"

namespace nvccw {

inline constexpr std::chrono::seconds keep_for_good = std::chrono::hours(24 * 30);
inline constexpr std::chrono::seconds keep_briefly = std::chrono::minutes(10);
inline constexpr std::chrono::seconds do_not_keep{0};

// Answers that took a process to find. Any entry may be damaged or gone at any time.
class Cache {
 public:
  template <typename T>
  struct Entry {
    T value;
    std::vector<fs::path> watched;  // a change to any of these ends the entry
    std::chrono::seconds lifetime = keep_for_good;
  };

  explicit Cache(const os::ProcessState& state);

  // The stored answer for `key`, or else `compute`'s. Of several processes that ask at once, one
  // computes and the others wait for it.
  template <typename Compute>
  auto remember(std::string_view kind, Words key, const Compute& compute) const {
    const std::string record = remember_record(kind, std::move(key), [&]() -> Entry<std::string> {
      auto entry = compute();
      return {to_record(entry.value), std::move(entry.watched), entry.lifetime};
    });
    return RecordReader(record).next<decltype(compute().value)>();
  }

 private:
  std::string remember_record(std::string_view kind, Words key,
                              const std::function<Entry<std::string>()>& compute) const;

  std::vector<fs::path> folders_;
  std::string build_;
};

}  // namespace nvccw
