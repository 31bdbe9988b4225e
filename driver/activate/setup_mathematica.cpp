#include <fmt/format.h>
#include <boost/locale/encoding_utf.hpp>
#include "config/profile/load_profile.hpp"
#include "driver/activate/marked_block.hpp"
#include "driver/activate/setup.hpp"
#include "driver/command/architecture.hpp"
#include "driver/machine/gpu.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"
#include "driver/os/platform.hpp"
#include "driver/store/content_folders.hpp"
#include "driver/toolchain/toolchain.hpp"
#include "driver/toolchain/toolkit_lookup.hpp"
#include "shims/facade.hpp"
#include "shims/toolkit_view.hpp"

namespace nvccw {
namespace {

// Only an option that is still Automatic is set: any other value is the user's.
constexpr std::string_view definitions = R"wl(
nvccw`setup::gone = "`1` has gone, so CUDALink keeps its own settings. Run nvccw setup mathematica again.";
nvccw`setup::unknown = "This CUDALink does not have the option `1`, so nvccw could not set it.";
nvccw`offer[nvccw`names_, nvccw`option_ -> nvccw`value_] :=
  With[{nvccw`takers = Select[Symbol /@ nvccw`names,
      (nvccw`option /. Options[#]) =!= nvccw`option &]},
    If[nvccw`takers === {}, Message[nvccw`setup::unknown, nvccw`option]];
    Scan[If[(nvccw`option /. Options[#]) === Automatic, SetOptions[#, nvccw`option -> nvccw`value]] &,
      nvccw`takers]];
nvccw`driver = {"CUDALink`NVCCCompiler`NVCCCompiler"};
nvccw`compilers = Join[nvccw`driver, {"CUDALink`CUDAFunctionLoad",
  "CUDALink`Private`CompileCUDAKernel", "CUDALink`Private`iCompileCUDAKernel"}];)wl";

// CUDALink's contexts load each other, so only the outermost call applies the settings.
constexpr std::string_view after_each_load = R"wl(
nvccw`load[nvccw`loader_, nvccw`context_] := Block[{nvccw`loading = True},
  With[{nvccw`result = nvccw`loader[nvccw`context]}, nvccw`apply[]; nvccw`result]];
Unprotect[Needs, Get];
Needs[nvccw`context : ("CUDALink`" | "CUDALink`NVCCCompiler`")] /; !TrueQ[nvccw`loading] :=
  nvccw`load[Needs, nvccw`context];
Get[nvccw`context : ("CUDALink`" | "CUDALink`NVCCCompiler`")] /; !TrueQ[nvccw`loading] :=
  nvccw`load[Get, nvccw`context];
Protect[Needs, Get];
If[MemberQ[$Packages, "CUDALink`"], nvccw`apply[]];)wl";

// In ASCII, since init.m is read in the system's encoding.
std::string wolfram_string(const fs::path& path) {
  std::string text = "\"";
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(path.string())) {
    if (unit == '"' || unit == '\\') text += '\\';
    text += unit >= ' ' && unit <= '~' ? std::string(1, static_cast<char>(unit))
                                       : fmt::format("\\:{:04x}", static_cast<unsigned>(unit));
  }
  return text + "\"";
}

// `nvcc` is in a facade. An empty architecture leaves CUDALink's own.
Words apply_function(const fs::path& nvcc, const fs::path& host_installation, bool is_visual_studio,
                     const std::string& architecture) {
  const std::string host = wolfram_string(host_installation);
  Words lines{
      "nvccw`nvcc = " + wolfram_string(nvcc) + ";",
      "nvccw`apply[] := If[!FileExistsQ[nvccw`nvcc], Message[nvccw`setup::gone, nvccw`nvcc],"};

  // Its check of the target system looks at the Visual Studio that it finds by itself.
  if (is_visual_studio) {
    lines.push_back(
        "  CCompilerDriver`VisualStudioCompiler`VisualStudioCompiler[\"ResolveInstallation\"]"
        "[Automatic] = " +
        host + ";");
  }
  if (!architecture.empty()) {
    lines.push_back(
        fmt::format(R"(  nvccw`offer[nvccw`driver, "CUDAArchitecture" -> "{}"];)", architecture));
  }

  lines.push_back(fmt::format(R"(  nvccw`offer[nvccw`compilers, "CompilerInstallation" -> {}];)",
                              wolfram_string(nvcc.parent_path())));
  lines.push_back(
      fmt::format(R"(  nvccw`offer[nvccw`compilers, "XCompilerInstallation" -> {}]];)", host));
  return lines;
}

constexpr CommentSyntax wolfram_comment{"(*", " *)", true};

// $UserBaseDirectory, which is named Wolfram from version 14.1 on.
std::vector<fs::path> wolfram_init_files(const os::Environment& environment) {
  const fs::path base = os::is_windows ? environment.get("APPDATA") : os::home_folder(environment);
  const std::string dot = os::is_windows ? "" : ".";
  std::vector<fs::path> files;
  for (const fs::path& folder : {fs::path(environment.get("WOLFRAM_USERBASE")),
                                 fs::path(environment.get("MATHEMATICA_USERBASE")),
                                 base / (dot + "Wolfram"), base / (dot + "Mathematica")}) {
    if (folder.is_absolute() && os::is_folder(folder))
      add_once(files, folder / "Kernel" / "init.m");
  }
  return files;
}

// The resolver's best toolkit that has a compiler. Mathematica would take a paclet's by itself.
Toolchain working_pair(const Machine& machine) {
  const Profile profile = load_profile(machine.state);

  // Without any toolkit, or the profile's, the lookup's own failure says the most.
  look_up_toolkit(machine, profile);

  ToolkitQuestion question = toolkit_question(machine, profile);
  question.torch.reset();
  question.torch_release = {};
  if (!question.pinned) {
    std::ranges::stable_partition(question.installed, [](const Toolkit& one) {
      return contains(one.nvcc.string(), "CUDAResources");
    });
  }

  // CUDALink links nothing, so the trial is to say whether a toolkit lacks too much.
  for (Toolkit& toolkit : question.installed) toolkit.missing.clear();

  Words tried;
  Resolution resolution = resolve_toolkit(question);
  for (; resolution.toolkit; resolution = resolve_toolkit(question)) {
    const Toolkit& toolkit = *resolution.toolkit;
    Toolchain pair = toolchain_for(machine, profile, toolkit);
    if (pair.host.chosen() != nullptr) return pair;

    tried.push_back("tried " + toolkit.describe());
    question.failed.push_back(toolkit.nvcc);
  }

  for (const ReleaseRange& bound : resolution.bounds)
    tried.push_back(fmt::format("{}, which needs {}", bound.why, bound.text()));
  throw Failure({.code = "setup-failed",
                 .summary = "no toolkit that suits has a host compiler that works with it",
                 .notes = tried,
                 .help = {{"see what to install", "nvccw doctor"}}});
}

// CUDALink wants a folder with a gcc in it, or the root of a Visual Studio.
fs::path compiler_installation(const Machine& machine, const HostCompiler& compiler) {
  if (compiler.family == Family::msvc) return visual_studio_root(compiler);
  const fs::path driver = cxx_driver_for(compiler.program);
  return publish_folder(machine.environment(), "hosts", "gcc",
                        {.links = {{"gcc", driver}, {"g++", driver}}});
}

// CUDAFunctionLoad names the GPU's architecture. Other callers of CUDALink's compiler get sm_50,
// which CUDA 13 refuses. The GPU's own then takes its place, or without one the toolkit's oldest.
std::string architecture_for_cudalink(const Machine& machine, const Toolkit& toolkit) {
  const std::vector<int> built = toolkit.gpus();
  if (built.empty() || built.front() <= 50) return {};

  for (const Gpu& gpu : find_gpus(machine).gpus) {
    std::string name = fmt::format("sm_{}", gpu.capability);
    if (toolkit.builds(name)) return name;
  }
  return fmt::format("sm_{}", built.front());
}

// Wolfram Language for init.m, which gives CUDALink its defaults whenever it is loaded.
// The block does not load CUDALink. That would replace the user's $Epilog in every kernel, and a
// later Needs would then no longer put CUDALink's other contexts in $ContextPath. Every name is in
// the context nvccw`, so that none of the user's is touched.
// The lines name a facade, so it is built even where they are only printed.
Words wolfram_settings(const Machine& machine) {
  // They hold in every notebook, wherever this command is run.
  os::ProcessState anywhere = machine.state;
  anywhere.working_folder.clear();
  const Toolchain pair = working_pair(Machine(anywhere));

  const HostCompiler& compiler = pair.host.chosen()->compiler;
  const fs::path nvcc = nvcc_in_view(publish_facade(machine, pair.toolkit));

  Words lines{"(* " + pair.toolkit.name() + " with " + compiler.name() + " *)"};
  append(lines, split(definitions, "\n"));
  append(lines, apply_function(nvcc, compiler_installation(machine, compiler),
                               compiler.family == Family::msvc,
                               architecture_for_cudalink(machine, pair.toolkit)));
  append(lines, split(after_each_load, "\n"));
  return lines;
}

}  // namespace

std::string setup_mathematica(const Machine& machine, SetupAction action) {
  if (action == SetupAction::print) return join(wolfram_settings(machine), "\n") + "\n";
  const auto files = wolfram_init_files(machine.environment());
  std::string report;
  if (action == SetupAction::undo) {
    for (const auto& file : files) report += remove_block_from(file, wolfram_comment);
    return report;
  }
  if (files.empty()) {
    throw Failure({.code = "setup-failed",
                   .summary = "Mathematica has no folder for this user",
                   .help = {{"start it once, or set WOLFRAM_USERBASE to its $UserBaseDirectory"},
                            {"or see the settings", "nvccw setup mathematica --print"}}});
  }
  const Words lines = wolfram_settings(machine);
  for (const auto& file : files) report += add_block_to(file, lines, wolfram_comment);
  return report.empty() ? ""
                        : report +
                              "They take effect in a new kernel. FunctionCompile and GPUArray keep "
                              "their own settings.\n";
}

}  // namespace nvccw
