#include "driver/speed/lean/lean_text.hpp"

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "driver/speed/lean/lean_table.hpp"
#include "driver/speed/lean/mentions.hpp"

namespace nvccw {
namespace lean {
namespace {

bool is_pragma(std::string_view directive, const Words& kinds) {
  constexpr std::string_view start = "#pragma ";
  return directive.starts_with(start) && starts_with_any(directive.substr(start.size()), kinds);
}

// Starts from the text that must stay, and keeps each declaration that a name in kept text may
// stand for. So the overloads that a lookup would find stay together.
class Reach {
 public:
  Reach(const Code& code, Declarations& all)
      : code_(code), searches_(all.searches), ready_{{&all.whole, &all.whole}} {
    for (const std::string& name : lean_table().implicit_names) use(name, as_anything());
    for (const std::string_view directive : code.directives) {
      if (!is_pragma(directive, lean_table().pragmas_with_names)) continue;
      for (const std::string_view name : names_in(directive)) use(name, as_anything());
    }

    while (!ready_.empty()) {
      const Candidate next = ready_.back();
      ready_.pop_back();
      if (is_needed(next)) keep(*next.declaration, *next.outer);
    }
  }

  // Adds the members of a declaration that stays, and theirs, which nothing has reached.
  void add_unreached(const Declaration& parent, std::vector<Span>& unreached) const {
    for (const Declaration& member : parent.members) {
      if (kept_.contains(&member)) {
        add_unreached(member, unreached);
      } else {
        unreached.push_back(member.tokens);
      }
    }
  }

 private:
  struct Candidate {
    const Declaration* declaration;
    const Declaration* outer;  // a member's class; otherwise the same
  };

  struct Name {
    Meanings mentioned;
    std::vector<Candidate> waiting;
  };

  // One that is not needed yet waits for the first name that it lacks.
  bool is_needed(const Candidate& candidate) {
    for (const Need& need : candidate.declaration->needs) {
      Name& name = names_[need.name];
      if ((name.mentioned & need.meanings).any()) continue;
      name.waiting.push_back(candidate);
      return false;
    }
    return true;
  }

  void keep(const Declaration& declaration, const Declaration& outer) {
    const bool is_whole_text = kept_.empty();
    kept_.insert(&declaration);
    for (const Need& implied : declaration.implies) use(implied.name, implied.meanings);

    const Mentions mentions(code_, searches_, declaration, outer);
    size_t at = declaration.tokens.begin;
    for (const Declaration& member : declaration.members) {
      use_names_in({at, member.tokens.begin}, mentions);
      ready_.push_back({&member, is_whole_text ? &member : &declaration});
      at = member.tokens.end;
    }
    use_names_in({at, declaration.tokens.end}, mentions);
  }

  void use_names_in(Span tokens, const Mentions& mentions) {
    for (size_t at = tokens.begin; at < tokens.end; ++at) {
      if (code_.is_name(at)) use(code_[at], mentions.meanings_at(at));
    }
  }

  void use(std::string_view text, const Meanings& meanings) {
    Name& name = names_[text];
    if ((meanings & ~name.mentioned).none()) return;

    name.mentioned |= meanings;
    append(ready_, std::exchange(name.waiting, {}));
  }

  const Code& code_;
  Searches& searches_;
  std::unordered_map<std::string_view, Name> names_;
  std::vector<Candidate> ready_;  // to be considered, or considered again
  std::unordered_set<const Declaration*> kept_;
};

// Copies a text, and leaves of some parts only the newlines and the directives.
class Cutter {
 public:
  Cutter(std::string_view text, const Code& code)
      : rest_(text), code_(code), directive_(code.directives.begin()) {
    lean_.reserve(text.size());
  }

  // A cut begins right after the token before, since a pragma may stand between the two.
  void cut(Span tokens) {
    lean_ += take_until(end_of_token(tokens.begin - 1));

    const char* end = end_of_token(tokens.end - 1);
    for (; directive_ != code_.directives.end() && directive_->data() < end; ++directive_) {
      if (directive_->data() < rest_.data() ||
          is_pragma(*directive_, lean_table().pragmas_of_one_statement))
        continue;
      keep_newlines_until(&directive_->front());
      lean_ += take_until(directive_->data() + directive_->size());
    }
    keep_newlines_until(end);
    lean_ += ' ';
  }

  std::string finish() { return std::move(lean_ += rest_); }

 private:
  [[nodiscard]] const char* end_of_token(size_t at) const {
    if (code_[at].empty()) return rest_.data();
    return code_[at].data() + code_[at].size();
  }

  std::string_view take_until(const char* end) {
    const std::string_view taken = rest_.substr(0, static_cast<size_t>(end - rest_.data()));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void keep_newlines_until(const char* end) {
    lean_.append(static_cast<size_t>(std::ranges::count(take_until(end), '\n')), '\n');
  }

  std::string_view rest_;
  const Code& code_;
  std::vector<std::string_view>::const_iterator directive_;
  std::string lean_;
};

}  // namespace
}  // namespace lean

std::optional<std::string> lean_text(std::string_view preprocessed) {
  if (!contains(preprocessed, lean_table().sign)) return {};
  const auto code = lean::read_code(preprocessed);
  if (!code) return {};

  lean::Declarations all = lean::read_declarations(*code);
  std::vector<lean::Span> unreached;
  lean::Reach(*code, all).add_unreached(all.whole, unreached);

  lean::Cutter cutter(preprocessed, *code);
  for (const lean::Span tokens : unreached) cutter.cut(tokens);
  return cutter.finish();
}

}  // namespace nvccw
