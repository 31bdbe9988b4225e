#pragma once

#include "driver/speed/lean/head.hpp"
#include "driver/speed/lean/meanings.hpp"

// The declarations that a program can do without, and the names that would make it need each.
namespace nvccw::lean {

// A name, in any of these meanings.
struct Need {
  std::string_view name;
  Meanings meanings;
};

struct Declaration {
  Span tokens;
  std::vector<Need> needs;           // it can have an effect only where all of these are mentioned
  std::vector<Need> implies;         // what it uses without a mention, such as virtual functions
  std::vector<Declaration> members;  // those that a class can do without, in order

  Names namespaces;            // where its names are looked up; empty for anywhere
  Names functions;             // a class's own
  std::vector<size_t> locals;  // the tokens that declare its parameters, or an enum's values
};

struct Declarations {
  Declaration whole;  // the text as one that needs nothing; its members are those of the libraries
  Searches searches;
};

Declarations read_declarations(const Code& code);

}  // namespace nvccw::lean
