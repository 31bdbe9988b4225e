#pragma once

#include <bitset>
#include <string_view>
#include <unordered_map>
#include <vector>

// What a name may stand for, as a set.
namespace nvccw::lean {

// Two bits for each namespace follow these three: for its classes, aliases and variables, and for
// its functions.
using Meanings = std::bitset<512>;

inline constexpr Meanings as_member{1U};  // of any class
inline constexpr Meanings as_namespace{2U};
inline constexpr Meanings as_other{4U};  // such as a template of std, which a library specialises

Meanings as_anything();
Meanings as_any_type();
Meanings as_any_function();

// A namespace is known by the last part of its name, and the global one by an empty name. Where two
// share their bits, more is kept and never less.
Meanings in_namespace(std::string_view name);

// Which namespaces a search in one of them goes on to, by using-directives and aliases.
class Searches {
 public:
  void add_namespace(std::string_view name) { leads_to_[name]; }
  void add_way(std::string_view from, std::string_view to) { leads_to_[from].push_back(to); }
  [[nodiscard]] bool is_namespace(std::string_view name) const { return leads_to_.contains(name); }

  // Empty for what is no namespace. Nothing may be added afterwards.
  const Meanings& from(std::string_view name);

 private:
  std::unordered_map<std::string_view, std::vector<std::string_view>> leads_to_;
  std::unordered_map<std::string_view, Meanings> known_;
};

}  // namespace nvccw::lean
