#include "driver/machine/header_gate.hpp"

#include <boost/algorithm/string/erase.hpp>

#include "driver/base/text.hpp"
#include "driver/machine/condition.hpp"

namespace nvccw {
namespace {

// Comments removed and continued lines joined.
std::string logical_lines(std::string_view header) {
  std::string joined(header);
  std::erase(joined, '\r');
  boost::algorithm::erase_all(joined, "\\\n");
  std::string code;
  for (size_t at = 0; at < joined.size(); ++at) {
    if (joined.compare(at, 2, "/*") == 0) {
      at = std::min(joined.find("*/", at + 2), joined.size()) + 1;
      code += ' ';
    } else if (joined.compare(at, 2, "//") == 0) {
      at = std::min(joined.find('\n', at), joined.size()) - 1;
    } else {
      code += joined[at];
    }
  }
  return code;
}

// The #if blocks that are open at one line.
class Branches {
 public:
  [[nodiscard]] bool active() const { return open_.empty() || open_.back().active; }

  void begin(bool condition) {
    const bool outer = active();
    open_.push_back({.active = outer && condition, .settled = !outer || condition});
  }

  void otherwise(bool condition) {
    if (open_.empty()) return;
    open_.back().active = !open_.back().settled && condition;
    open_.back().settled |= condition;
  }

  void end() {
    if (!open_.empty()) open_.pop_back();
  }

 private:
  struct Branch {
    bool active;
    bool settled;
  };
  std::vector<Branch> open_;
};

}  // namespace

std::string first_header_error(std::string_view header, const Macros& macros) {
  Branches branches;
  for (const auto& line : split_lines(logical_lines(header))) {
    if (!trim(line).starts_with('#')) continue;
    const std::string_view directive = trim(trim(line).substr(1));
    const std::string_view name =
        directive.substr(0, directive.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    const std::string rest(trim(directive.substr(name.size())));
    if (name == "if") branches.begin(condition_holds(rest, macros));
    if (name == "ifdef") branches.begin(macros.contains(rest));
    if (name == "ifndef") branches.begin(!macros.contains(rest));
    if (name == "elif") branches.otherwise(condition_holds(rest, macros));
    if (name == "else") branches.otherwise(true);
    if (name == "endif") branches.end();
    if (name == "error" && branches.active()) return rest.empty() ? "#error" : rest;
  }
  return {};
}

}  // namespace nvccw
