#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/base/text.hpp"

// The rows of config/ports.toml, which explains each member. Its "@name" lists are expanded.
namespace nvccw {

struct HeaderGate {
  std::string header;
  std::string has;
  std::string lacks;
  std::string absent;
};

struct PortOverlay {
  Words before;
  Words after;
  Words supplies;
  bool outermost = false;
  bool only_c_headers = false;
  Words add;
  Words include;
};

struct FlagChange {
  std::string inside;
  Words old_words;
  Words new_words;
};

struct Port {
  std::string name;
  std::string old;
  std::string removed;
  std::string does;
  std::string source;

  std::string variant_of;
  std::string family;
  bool one_by_one = false;
  bool dates_source = false;
  Words tools{"nvcc", "gnu", "cl"};
  Words languages;
  Words unless;
  Words unless_uses;
  std::vector<HeaderGate> when;

  Words names;
  Words symbols;
  Words match;
  Words mentions;
  Words uses;
  Words dated_by;

  std::vector<PortOverlay> overlay;
  std::map<std::string, Words> includes;
  int dialect = 0;
  std::string asked_in;
  std::string default_dialect;
  Words flags;
  std::vector<FlagChange> replace;
  std::string link_source;
  bool links_runtime = false;

  // It can change a type's layout or meaning, so every file of a build gets it or none does.
  [[nodiscard]] bool is_for_all_files() const { return dialect != 0 || !default_dialect.empty(); }
};

struct SilentChange {
  std::string change;
  std::string edit;
  std::string source;
  Words after;
  Words uses;
  Words dated_by;
  std::string port;
};

// Ports by name, each with the missing names for which it is chosen.
using PortChoice = std::map<std::string, Words>;
void merge_choices(PortChoice& choice, const PortChoice& more);

const std::vector<Port>& port_table();
// Null for a name that no port has.
const Port* find_port(std::string_view name);

const std::vector<SilentChange>& silent_changes();

Words port_names();
Words repair_and_port_names();

// One of the named lists of config/ports.toml or config/diagnostics/lists.toml.
const Words& port_list(const std::string& name);

// What `nvccw explain --ports` prints.
std::string ports_as_markdown();

}  // namespace nvccw
