#include "config/knowledge/port_table.hpp"

#include <fmt/format.h>

#include "config/knowledge/diagnostic_rows.hpp"
#include "config/knowledge/knowledge.hpp"
#include "driver/base/repairs.hpp"

namespace nvccw {

NVCCW_KNOWLEDGE(HeaderGate, header, has, lacks, absent)
NVCCW_KNOWLEDGE(PortOverlay, before, after, supplies, outermost, only_c_headers, add, include)

// `new` can be no member's name.
static void from_json(const Json& json, FlagChange& change) {
  change = {json.value("inside", ""), json.value("old", Words{}), json.value("new", Words{})};
}
static void to_json(Json& json, const FlagChange& change) {
  json = {{"inside", change.inside}, {"old", change.old_words}, {"new", change.new_words}};
}

NVCCW_KNOWLEDGE(Port, name, old, removed, does, source, variant_of, family, one_by_one,
                dates_source, tools, languages, unless, unless_uses, when, names, symbols, match,
                mentions, uses, dated_by, overlay, includes, dialect, asked_in, default_dialect,
                flags, replace, link_source, links_runtime)
NVCCW_KNOWLEDGE(SilentChange, change, edit, source, after, uses, dated_by, port)

namespace {

struct PortFile {
  std::map<std::string, Words> lists;
  std::vector<Port> ports;
  std::vector<SilentChange> silent_changes;
};

void expand_lists(Words& words, const std::map<std::string, Words>& lists) {
  Words expanded;
  for (const auto& word : words) {
    append(expanded, word.starts_with('@') ? lists.at(word.substr(1)) : Words{word});
  }
  words = std::move(expanded);
}

PortFile load_ports() {
  const auto json = load_knowledge<Json>("ports.toml");
  PortFile file{json.at("lists"), json.at("port"), json.at("silent_change")};
  file.lists.merge(load_diagnostic_lists());

  for (Port& port : file.ports) {
    for (Words* words :
         {&port.names, &port.symbols, &port.match, &port.uses, &port.dated_by, &port.unless_uses})
      expand_lists(*words, file.lists);
    for (PortOverlay& overlay : port.overlay) {
      expand_lists(overlay.before, file.lists);
      expand_lists(overlay.after, file.lists);
    }
    for (auto& [header, names] : port.includes) {
      expand_lists(names, file.lists);
      append(port.names, names);
    }
  }
  for (SilentChange& change : file.silent_changes) {
    expand_lists(change.uses, file.lists);
    expand_lists(change.dated_by, file.lists);
  }
  return file;
}

const PortFile& port_file() {
  static const PortFile file = load_ports();
  return file;
}

}  // namespace

void merge_choices(PortChoice& choice, const PortChoice& more) {
  for (const auto& [port, names] : more) {
    Words& all = choice[port];
    for (const auto& name : names) add_once(all, name);
  }
}

const std::vector<Port>& port_table() { return port_file().ports; }

const Port* find_port(std::string_view name) { return find_by(port_table(), &Port::name, name); }

const Words& port_list(const std::string& name) { return port_file().lists.at(name); }

const std::vector<SilentChange>& silent_changes() { return port_file().silent_changes; }

Words port_names() { return texts_of(port_table(), &Port::name); }

Words repair_and_port_names() {
  Words names = texts_of(all_repairs, &RepairName::name);
  append(names, port_names());
  return names;
}

std::string ports_as_markdown() {
  std::string table =
      "| Repair | For | Gone with | What it does | Source |\n|---|---|---|---|---|\n";
  for (const Port& port : port_table()) {
    table += fmt::format("| `{}` | {} | {} | {} | {} |\n", port.name, port.old, port.removed,
                         port.does, port.source);
  }
  return table;
}

}  // namespace nvccw
