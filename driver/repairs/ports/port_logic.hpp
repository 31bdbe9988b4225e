#pragma once

#include "driver/repairs/ports/port_edits.hpp"

// The ports that need more than their row of config/ports.toml has.
namespace nvccw {

inline const std::string exact_architectures_port = "removed-architectures";
inline const std::string inexact_architectures_port = "inexact-architectures";

struct PortedCommand {
  const Port& port;
  const PortTarget& target;
  Draft& draft;
  InstalledHeaders& headers;
  Words& names;  // the port's files see NVCCW_PORT_NEEDS_name for each
};

struct PortLogic {
  std::string_view name;
  // Returns what it has done to the command, or nothing.
  std::string (*edit)(const PortedCommand& command) = nullptr;
  // For a port that changes the whole build and no command: the variables that it sets.
  Cures (*set_variables)(const os::Environment& environment) = nullptr;
  // It is of no use where the headers of its `when` cannot be found.
  bool needs_open_gate = false;
  // The errors that call for it have many causes, so only a command that it changes is evidence.
  bool needs_command = false;
};

// One without functions for a port that is only a row.
PortLogic logic_of(const Port& port);

// CMake's arguments, without its name, with the script of the port cmake-minimum where that is on
// and they configure a folder. Throws an OwnFault when the script cannot be written.
Words ported_cmake_arguments(Words arguments, const Words& turned_on,
                             const os::Environment& environment);

}  // namespace nvccw
