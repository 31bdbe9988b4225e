#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <tuple>

#include "driver/base/path.hpp"
#include "driver/base/text.hpp"
#include "driver/base/version.hpp"

// The bytes of plain structs, member by member, for the build that wrote them to read. A warm call
// reads one such record, and going through a JSON tree took a sixth of the call's time.
namespace nvccw {

// Lets a struct be part of a record. It does not compile when a member is left out.
#define NVCCW_RECORD(Type, ...)                           \
  template <typename T>                                   \
    requires std::is_same_v<std::remove_const_t<T>, Type> \
  auto record_members(T& whole) {                         \
    auto& [__VA_ARGS__] = whole;                          \
    return std::tie(__VA_ARGS__);                         \
  }

NVCCW_RECORD(Version, parts)

class RecordWriter {
 public:
  template <typename T>
  void write(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (std::is_aggregate_v<T>) {
      std::apply([this](auto&... members) { (this->write(members), ...); }, record_members(value));
    } else {
      write(value.size());
      for (const auto& item : value) write(item);
    }
  }
  template <typename Key, typename Value>
  void write(const std::pair<Key, Value>& entry) {
    write(entry.first);
    write(entry.second);
  }
  template <typename T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  void write(const std::string& text) {
    write(text.size());
    bytes += text;
  }
  void write(const fs::path& path) { write(path.string()); }

  std::string bytes;
};

// Throws std::out_of_range for bytes that end too soon.
class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

  template <typename T>
  T next() {
    T value{};
    read(value);
    return value;
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view take(size_t size) {
    const std::string_view all = rest_;
    rest_ = rest_.substr(size);
    return all.substr(0, size);
  }

  template <typename T>
  void read(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const std::string_view bytes = take(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
    } else {
      std::apply([this](auto&... members) { (this->read(members), ...); }, record_members(value));
    }
  }
  template <typename T>
  void read(std::vector<T>& items) {
    items.resize(next<size_t>());
    for (auto& item : items) read(item);
  }
  template <typename Key, typename Value>
  void read(std::map<Key, Value>& entries) {
    for (auto left = next<size_t>(); left > 0; --left) read(entries[next<Key>()]);
  }
  template <typename T>
  void read(std::optional<T>& value) {
    if (next<bool>()) read(value.emplace());
  }
  void read(std::string& text) { text = take(next<size_t>()); }
  void read(fs::path& path) { path = next<std::string>(); }

  std::string_view rest_;
};

template <typename T>
std::string to_record(const T& value) {
  RecordWriter writer;
  writer.write(value);
  return std::move(writer.bytes);
}

}  // namespace nvccw
