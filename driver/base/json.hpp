#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "driver/base/path.hpp"
#include "driver/base/version.hpp"

namespace nlohmann {

template <>
struct adl_serializer<boost::filesystem::path> {
  static void to_json(json& out, const boost::filesystem::path& path) { out = path.string(); }
  static void from_json(const json& in, boost::filesystem::path& path) {
    path = in.get_ref<const std::string&>();
  }
};

template <typename T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json(nullptr);
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

}  // namespace nlohmann

namespace nvccw {

using Json = nlohmann::json;

inline void to_json(Json& out, const Version& version) { out = version.text(); }
inline void from_json(const Json& in, Version& version) {
  version = Version::parse(in.get_ref<const std::string&>());
}

// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace nvccw
