#pragma once

#include "driver/speed/lean/declarations.hpp"

namespace nvccw::lean {

// What the names within one declaration may stand for, by its place and the tokens beside each. In
// a project's own text, a name may stand for anything.
class Mentions {
 public:
  // `outer` is the class of a member, and otherwise the declaration itself.
  Mentions(const Code& code, Searches& searches, const Declaration& declaration,
           const Declaration& outer);

  [[nodiscard]] Meanings meanings_at(size_t at) const;

 private:
  [[nodiscard]] Meanings of_stranger(size_t at, size_t before) const;
  [[nodiscard]] Meanings of_unqualified(size_t at) const;
  [[nodiscard]] bool is_local(size_t at) const;

  const Code& code_;
  Searches& searches_;
  const Declaration& declaration_;
  const Declaration& outer_;
  Meanings nearby_;  // in the namespaces that an unqualified name is looked up in
};

}  // namespace nvccw::lean
