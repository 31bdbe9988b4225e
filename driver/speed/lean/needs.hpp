#pragma once

#include <set>
#include <unordered_set>

#include "driver/speed/lean/declarations.hpp"

namespace nvccw::lean {

using NameSet = std::unordered_set<std::string_view>;
using NameIn = std::pair<std::string_view, std::string_view>;  // a scope, and a name in it

// What the libraries declare, by name.
struct LibraryNames {
  // Each with the namespaces that have one.
  std::unordered_map<std::string_view, Meanings> classes;
  std::unordered_map<std::string_view, Meanings> imported;  // classes, by a using-declaration
  std::unordered_map<std::string_view, Meanings> others;    // aliases, variables and other imports

  std::set<NameIn> nested;  // classes in classes
  NameSet converting;       // the classes that another type may turn into unasked
};

// The mentions without which nothing can reach a declaration that stands in a namespace.
std::vector<Need> needs_of(const Code& code, const Head& head, const Declaration& declaration,
                           const LibraryNames& names, Searches& searches);

}  // namespace nvccw::lean
