#pragma once

#include "driver/base/repairs.hpp"
#include "driver/command/draft.hpp"
#include "driver/diagnose/diagnosis.hpp"
#include "driver/repairs/ports/port_target.hpp"

// Nothing sees the start of cl, but it reads flags from the variables CL and _CL_.
namespace nvccw {

// What gives every cl of a build these ports. Throws an OwnFault when their files cannot be
// written.
Cures ports_through_cl_variable(const PortTarget& target, const PortChoice& choice,
                                const os::Environment& environment);

// cl reads CL before its arguments, also when nvcc starts it. The build's overlays there would hide
// those of nvcc's own command.
void take_ports_out_of_cl_variable(const os::Environment& environment, Draft& draft);

}  // namespace nvccw
