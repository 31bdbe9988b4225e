#include "config/knowledge/knowledge.hpp"
#include "driver/repairs/ports/build_ports.hpp"
#include "driver/repairs/ports/port_headers.hpp"
#include "driver/repairs/ports/port_search.hpp"
#include "tests/unit/fakes.hpp"
#include "tests/unit/support.hpp"

namespace nvccw {
namespace {

Words ports_called_for(std::string_view log) {
  Words names;
  for (const auto& [name, missing] : diagnosis_of(log).ports) names.push_back(name);
  return names;
}

PortTarget ported_nvcc(const std::string& command, std::vector<int> gpus = {},
                       std::vector<int> built = {75, 80, 86, 89, 90, 100, 110, 120}) {
  PortTarget target = port_target(parse_invocation(split(command, " "), {}), {});
  target.headers = {};
  target.support = {std::move(built), std::move(gpus), Version::parse("13.0")};
  return target;
}

PortTarget ported_host(const std::string& command, const fs::path& headers = {},
                       Tool tool = Tool::gnu) {
  PortTarget target = port_target(parse_invocation(Tool::gnu, split(command, " ")), {});
  target.tool = tool;
  target.headers = {{headers}};
  return target;
}

// "sm_75 compute_75", or "refused" where the port does not apply.
std::string code_after(const std::string& port, const PortTarget& target) {
  Draft draft{.targets = target.groups};
  if (apply_ports(target, {{port, {}}}, draft).choice.empty()) return "refused";

  Words code;
  for (const TargetGroup& group : draft.targets) {
    for (const auto& [source, each] : group.targets)
      code.push_back(each.text() + (source.number == each.number ? "" : "<" + source.text()));
  }
  return join(code, " ");
}

std::string flags_after(const std::string& port, const PortTarget& target) {
  Draft draft;
  apply_ports(target, {{port, {}}}, draft);

  Words words;
  for (size_t i = 0; i < target.flags.size(); ++i)
    append(words, draft.replaced.contains(i) ? draft.replaced.at(i) : Words{target.flags[i]});
  append(words, draft.after);
  return join(words, " ");
}

bool go_on(PortSearch& search, std::string_view log) {
  return search.learn(diagnosis_of(log)) || search.retreat();
}

void add_new_torch(const testing::Tree& tree) {
  tree.add("ATen/ATen.h", "#error C++20 or later compatible compiler is required to use ATen.\n");
  tree.add("ATen/Dispatch.h");
  tree.add("c10/util/Exception.h");
  tree.add("c10/util/logging_is_not_google_glog.h");
}

TEST_CASE("ports: a symbol counts without its version") {
  const Diagnosis symptoms =
      diagnosis_of("ld: k.o: undefined reference to symbol '__cxa_guard_acquire@@CXXABI_1.3'\n");
  CHECK(symptoms.ports.contains("cxx-runtime"));
}

TEST_CASE("ports: every row is complete, and names only files that are built in") {
  for (const Port& port : port_table()) {
    CAPTURE(port.name);
    CHECK(find_port(port.name) == &port);
    for (const auto& text : {port.old, port.removed, port.does, port.source}) CHECK(!text.empty());
    for (const PortOverlay& overlay : port.overlay) {
      for (const auto& file : overlay.add) CHECK_NOTHROW(knowledge_text("ports/" + file));
    }
  }
}

TEST_CASE("ports: each compiler's words for a removed name call for its port") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"k.cu(3): error: identifier \"cudaThreadExit\" is undefined", "cuda-thread"},
      {"m.c:3:4: warning: implicit declaration of function ‘cudaThreadExit’", "cuda-thread"},
      {"m.c:(.text+0x1): undefined reference to `cudaThreadSynchronize'", "cuda-thread"},
      {"a.cpp(9): error C3861: 'AT_CHECK': identifier not found", "torch-checks"},
      {"a.cpp:1:10: fatal error: THC/THC.h: No such file or directory", "torch-thc"},
      {"a.cpp:1:10: fatal error: 'TH/TH.h' file not found", "torch-thc"},
      {"a.cpp(1): fatal error C1083: Cannot open include file: 'THC/THC.h': No such", "torch-thc"},
      {"k.cu(1): error: surface is not a template", "texture-references"},
      {"b.c:4:5: error: invalid use of undefined type ‘const struct textureReference’",
       "texture-references"},
      {"a.cu(4): error: namespace \"cub\" has no member \"Sum\"", "cccl-names"},
      {"a.cpp:4:1: error: no member named 'sort' in namespace 'thrust'", "cccl-includes"},
      {"a.cpp(4): error C2039: 'clockRate': is not a member of 'cudaDeviceProp'", "device-fields"},
      {"a.cpp:4:1: error: ‘unique_ptr’ in namespace ‘std’ does not name a template type",
       "standard-headers"},
      {"k.cu:(.text+0x1): undefined reference to `__cxa_guard_acquire'", "cxx-runtime"},
  };
  for (const auto& each : cases) {
    // Any missing header names this one, which then looks at the command.
    Words ports = ports_called_for(each.first + "\n");
    std::erase(ports, "torch-include-folders");
    CHECK(ports == Words{each.second});
  }
}

TEST_CASE("ports: a mistake of the user's own calls for none") {
  for (const char* log : {
           "k.cu(3): error: identifier \"cudaThreadSyncronize\" is undefined\n",
           "k.cu(3): error: identifier \"clockRate\" is undefined\n",
           "k.cu(3): error: class \"Timer\" has no member \"clockRate\"\n",
           "k.cu(3): error: namespace \"thrust\" has no member \"srot\"\n",
           "a.cpp:3:1: error: too few arguments to function ‘void f(int)’\n",
           "m.c:3:4: error: implicit declaration of function ‘f’ "
           "[-Werror=implicit-function-declaration]\n",
           "m.c:3:4: warning: implicit declaration of function ‘f’ "
           "[-Wimplicit-function-declaration]\n",
           "m.c:(.text+0x1): undefined reference to `std::cout'\n",
       }) {
    CAPTURE(log);
    CHECK(ports_called_for(log).empty());
  }
}

TEST_CASE("ports: removed architectures go, and every GPU that had code keeps some") {
  const auto code = [](const std::string& flags, const std::vector<int>& gpus = {}) {
    return code_after("removed-architectures", ported_nvcc(flags + " k.cu", gpus));
  };
  const std::string old_ptx = "-gencode=arch=compute_37,code=compute_37 ";
  const std::string sm_75 = "-gencode=arch=compute_75,code=sm_75 ";

  CHECK(code("-arch=sm_35") == "sm_75 compute_75");
  CHECK(code("-arch=sm_35", {89}) == "sm_89<compute_75 compute_75");
  CHECK(code("-arch=sm_35", {86, 120}) == "sm_86<compute_75 sm_120<compute_75 compute_75");
  CHECK(code("-arch=sm_35", {130}) == "compute_75");
  CHECK(code("-arch=sm_35 -cubin", {86, 120}) == "sm_86<compute_75");
  CHECK(code("-gencode=arch=compute_50,code=sm_50 " + sm_75) == "sm_75");
  CHECK(code(old_ptx + sm_75) == "compute_75 sm_75");
  CHECK(code(old_ptx + sm_75, {90}) == "sm_90<compute_75 compute_75 sm_75");
  CHECK(code(old_ptx + "-gencode=arch=compute_90,code=sm_90") == "compute_75 sm_90");
  CHECK(code("-gencode=arch=compute_70,code=sm_70 -gencode=arch=compute_80,code=sm_80") ==
        "sm_75 sm_80");
  CHECK(code("-gencode=arch=compute_101,code=sm_101 " + sm_75) == "sm_110 sm_75");

  // Only another toolkit builds for these GPUs.
  CHECK(code("-arch=sm_61 " + sm_75, {61, 86}) == "refused");
  CHECK(code(old_ptx + sm_75, {61, 86}) == "refused");
  CHECK(code("-gencode=arch=compute_35,code=sm_35", {61}) == "refused");

  // These are misspelt or too new.
  CHECK(code("-arch=sm_68") == "refused");
  CHECK(code_after("removed-architectures", ported_nvcc("-arch=sm_101 k.cu", {}, {50, 90})) ==
        "refused");
}

TEST_CASE("ports: lock-step warps stay where the toolkit has them, and never go in silence") {
  const auto code = [](const std::string& port, const std::string& flags,
                       const std::vector<int>& built) {
    return code_after(port, ported_nvcc(flags + " k.cu", {86}, built));
  };
  const std::string exact = "removed-architectures";
  const std::string inexact = "inexact-architectures";

  CHECK(code(exact, "-arch=sm_35", {50, 60, 86}) == "sm_86<compute_50 compute_50");
  CHECK(code(exact, "-arch=compute_35 -code=sm_86", {50, 60, 86}) == "sm_86<compute_50");
  CHECK(code(exact, "-gencode=arch=compute_60,code=sm_60", {50, 60, 86}) ==
        "sm_60 sm_86<compute_60");
  CHECK(code(exact, "-arch=compute_60 -code=sm_86", {75, 86}) == "refused");
  CHECK(code(inexact, "-arch=compute_60 -code=sm_86", {75, 86}) == "sm_86<compute_75");
  CHECK(code(inexact, "-arch=sm_35", {75, 86}) == "refused");
}

TEST_CASE("ports: a toolkit with lock-step warps comes before the port that gives them up") {
  FailedBuild build{
      .diagnosis = diagnosis_of("nvcc fatal   : Unsupported gpu architecture 'compute_60'\n"),
      .compiles = {ported_nvcc("-arch=compute_60 -code=sm_86 k.cu", {86})}};
  CHECK(has(ports_for_build(build).values(Repair::ports), "inexact-architectures"));

  build.can_have_toolkit = [](const ReleaseRange&) { return true; };
  const Cures cures = ports_for_build(build);
  CHECK(cures.values(Repair::ports) == Words{"removed-architectures"});
  REQUIRE(cures.releases().size() == 1);
  CHECK(cures.releases().front().newest.text() == "12.9");
}

TEST_CASE("ports: a dialect is the build's to choose, and then every file has it") {
  const std::string too_old = "a.h:9:2: error: #error Thrust requires at least C++17.\n";
  const PortTarget target = ported_host("-std=c++14 -c a.cpp");

  PortSearch alone(target, {"torch-checks"}, {});
  CHECK(!go_on(alone, too_old + "a.h:12:1: error: ‘optional’ is not a member of ‘std’\n"));
  CHECK(ports_for_build({.diagnosis = diagnosis_of(too_old)}).values(Repair::ports) ==
        Words{"cccl-dialect"});

  PortSearch with_build(target, {"torch-dialect-20"}, {});
  CHECK(!go_on(with_build, "a.cpp:9:1: error: expected ‘;’\n"));
  CHECK(with_build.choice() == PortChoice{{"torch-dialect-20", {}}});
  CHECK(PortSearch(target, {"torch-dialect-20"},
                   testing::profile_with({{Key::skip_ports, {"torch-dialect"}}}).closed_ports())
            .choice()
            .empty());

  const PortTarget c_file =
      port_target(parse_invocation(Tool::gnu, {"-c", "a.c"}), {}, {}, {}, "g++");
  CHECK(PortSearch(c_file, {"old-cxx"}, {}).choice().contains("old-cxx"));
}

TEST_CASE("ports: torch's dialect comes with its family where the log shows an earlier one") {
  const testing::Tree torch;
  add_new_torch(torch);
  const auto ports = [&](const std::string& flag) {
    const std::string log = "c++ -c a.cpp " + flag +
                            "\na.cpp:1:10: fatal error: THC/THC.h: No such file or directory\n";
    return ports_for_build({.diagnosis = diagnosis_of(log), .headers = {{torch.root()}}})
        .values(Repair::ports);
  };

  CHECK(ports("-std=c++14") == Words{"torch-dialect-20", "torch-thc"});
  CHECK(ports("-std=c++20") == Words{"torch-thc"});
}

TEST_CASE("ports: warp functions go through compute_60 only where the toolkit has it") {
  const std::vector<int> cuda_12{50, 60, 70, 86};
  const auto code = [&](const std::string& flags) {
    return code_after("warp-functions", ported_nvcc(flags + " k.cu", {86}, cuda_12));
  };

  CHECK(code("-arch=sm_86") == "sm_86<compute_60 compute_60");
  CHECK(code("-arch=native") == "sm_86<compute_60");
  CHECK(code("-arch=sm_86 -cubin") == "sm_86<compute_60");
  CHECK(code("-arch=sm_50") == "refused");
  CHECK(code_after("warp-functions", ported_nvcc("-arch=sm_86 k.cu")) == "refused");
}

TEST_CASE("ports: a dialect is raised to what torch asks for, and never lowered") {
  CHECK(ports_called_for("ATen.h:4:2: error: #error C++20 or later compatible compiler is required "
                         "to use ATen.\n") == Words{"torch-dialect-20"});
  const auto flags = [&](const std::string& command, Tool tool = Tool::gnu) {
    return flags_after("torch-dialect-20", ported_host(command, {}, tool));
  };

  CHECK(flags_after("gcc-14-dialect", ported_host("-c a.cpp")) == "-c a.cpp");
  CHECK(flags("-std=c++14 -c a.cpp") == "-std=c++14 -c a.cpp -std=c++20");
  CHECK(flags("-std=c++20 -std=gnu++0x -c a.cpp") ==
        "-std=c++20 -std=gnu++0x -c a.cpp -std=gnu++20");
  CHECK(flags("-std=c++23 -c a.cpp") == "-std=c++23 -c a.cpp");
  CHECK(flags("-std=c99 -c a.c") == "-std=c99 -c a.c");
  CHECK(flags("/std:c++14 a.cpp", Tool::cl) == "/std:c++14 a.cpp /std:c++20");

  CHECK(
      flags_after("cccl-dialect", ported_nvcc("--std c++11 -Xcompiler -fPIC,-std=gnu++11 k.cu")) ==
      "-Xcompiler=-fPIC,-std=c++17 k.cu -std=c++17 -Xcompiler=-std=gnu++17");
}

TEST_CASE("ports: flags that the command has chosen stand") {
  CHECK(flags_after("c-before-c23", ported_host("-c a.c")) == "-c a.c -std=gnu17");
  CHECK(flags_after("c-before-c23", ported_host("-std=c23 -c a.c")) == "-std=c23 -c a.c");
  CHECK(flags_after("old-c", ported_host("-Werror -c a.c")) == "-Werror -c a.c");
  CHECK(flags_after("old-c", ported_host("-c a.cpp")) == "-c a.cpp");
  CHECK(flags_after("cxx-runtime", ported_host("a.o -lcudart")) == "a.o -lcudart -lstdc++");
  CHECK(flags_after("cxx-runtime", ported_host("-nostdlib a.o")) == "-nostdlib a.o");
  CHECK(flags_after("removed-flags", ported_nvcc("-Xopencc -O2 -Xptxas -v,-abi=no -G0 k.cu")) ==
        "-Xptxas=-v,-abi=yes -G k.cu");
}

TEST_CASE("ports: headers that still have the thing close the gate") {
  const testing::Tree torch;
  add_new_torch(torch);
  const InstalledHeaders headers{{torch.root()}};

  CHECK(gate_of(*find_port("torch-thc"), headers) == Gate::open);
  CHECK(gate_of(*find_port("torch-checks"), headers) == Gate::open);
  CHECK(gate_of(*find_port("cuda-thread"), headers) == Gate::unknown);

  torch.add("THC/THC.h");
  torch.add("c10/util/Exception.h", "#define AT_CHECK(...)\n");
  CHECK(gate_of(*find_port("torch-thc"), headers) == Gate::closed);
  CHECK(gate_of(*find_port("torch-checks"), headers) == Gate::closed);
}

TEST_CASE("ports: for cl, which has no include_next, an overlay names the real header") {
  const testing::Tree torch;
  add_new_torch(torch);
  const FolderContent content = port_headers({{"torch-dispatch", {}}, {"torch-thc", {}}},
                                             {{torch.root()}}, os::System::windows);

  CHECK(contains(content.files.at("ATen/Dispatch.h"),
                 (torch.root() / "ATen/Dispatch.h").generic_string()));
  CHECK(!contains(content.files.at("THC/THC.h"), "include_next"));
  CHECK(!content.files.contains("ATen/cuda/CUDAApplyUtils.cuh"));
}

TEST_CASE("ports: one failure turns on a family, and a clash falls back to what was named") {
  const testing::Tree torch;
  add_new_torch(torch);
  const PortTarget target = ported_host("-std=c++20 -c a.cpp", torch.root());
  const std::string no_check = "a.cpp:3:1: error: ‘AT_CHECK’ was not declared in this scope\n";
  const std::string clash =
      "a.cpp:5:3: error: redefinition of ‘THCCeilDiv’\n"
      "/d/nvccw_ports/thc_device_utils.h:6:3: note: previously declared here\n";
  const std::string mistake = "a.cpp:9:1: error: expected ‘;’\n";

  SUBCASE("from the command as given") {
    PortSearch search(target, {}, {});
    CHECK(search.choice().empty());
    REQUIRE(go_on(search, no_check));
    CHECK(search.choice() ==
          PortChoice{{"torch-checks", {}}, {"torch-dispatch", {}}, {"torch-thc", {}}});

    REQUIRE(go_on(search, clash));
    CHECK(!search.has_telling_failure());
    CHECK(search.choice() == PortChoice{{"torch-checks", {}}});
    CHECK(!go_on(search, mistake));
    CHECK(search.has_telling_failure());
  }

  SUBCASE("a mistake is shown without the errors that the ports have cured") {
    PortSearch search(target, {"torch-checks"}, {});
    REQUIRE(go_on(search, mistake));
    CHECK(search.has_telling_failure());
    CHECK(search.choice().empty());
    CHECK(!go_on(search, no_check + mistake));
    CHECK(!search.has_telling_failure());
  }

  SUBCASE("a file that sees no torch gets nothing") {
    PortSearch search(ported_host("-c a.cpp"), {"torch-checks"}, {});
    CHECK(search.choice().empty());
    CHECK(!go_on(search, mistake));
  }
}

TEST_CASE("ports: a build is offered only those that can cure it") {
  const std::string old_call = "k.cu(3): error: identifier \"cudaThreadExit\" is undefined\n";
  const std::string unported = "k.cu(1): error: identifier \"cusparseScsrsv_solve\" is undefined\n";
  const std::string old_gpu = "nvcc fatal   : Unsupported gpu architecture 'sm_61'\n";

  CHECK(ports_for_build({.diagnosis = diagnosis_of(old_call)}).values(Repair::ports) ==
        Words{"cuda-thread"});
  CHECK(ports_for_build({.diagnosis = diagnosis_of(old_call + unported)}).empty());
  CHECK(ports_for_build({.diagnosis = diagnosis_of(old_call), .skipped = {"cuda-thread"}}).empty());
  CHECK(ports_for_build({.diagnosis = diagnosis_of(old_gpu),
                         .compiles = {ported_nvcc("-arch=sm_61 k.cu", {86})}})
            .values(Repair::ports) == Words{"removed-architectures"});
  CHECK(ports_for_build({.diagnosis = diagnosis_of(old_gpu),
                         .compiles = {ported_nvcc("-arch=sm_61 k.cu", {61})}})
            .empty());

  const std::string unknown = "ValueError: Unknown CUDA arch (3.0) or GPU not supported\n";
  const os::Environment listed({"TORCH_CUDA_ARCH_LIST=3.0+PTX 5.0;8.6"});
  CHECK(ports_for_build({.diagnosis = diagnosis_of(unknown), .environment = listed})
            .variables()
            .at("TORCH_CUDA_ARCH_LIST") == "3.5+PTX;5.0;8.6");
  CHECK(ports_for_build({.diagnosis = diagnosis_of(unknown)}).empty());
}

fs::path folder_for_cl(const Cures& cures, const std::string& variable) {
  return std::string(between(cures.variables().at(variable), "/I\"", "\""));
}

TEST_CASE("ports: on Windows, cl gets the headers through its variable") {
  const testing::Tree torch;
  add_new_torch(torch);
  const os::Environment environment(
      {"XDG_DATA_HOME=" + torch.root().string(), "LOCALAPPDATA=" + torch.root().string()});

  const Cures cures = ports_for_build(
      {.diagnosis = diagnosis_of("a.cpp(9): error C3861: 'AT_CHECK': identifier not found\n"),
       .environment = environment,
       .headers = {{torch.root()}},
       .system = os::System::windows});
  CHECK(os::is_file(folder_for_cl(cures, "CL") / "c10/util/Exception.h"));

  // A header that torch has dropped comes last, since the project may have a copy of its own.
  CHECK(os::is_file(folder_for_cl(cures, "_CL_") / "THC/THC.h"));
  CHECK_FALSE(os::is_file(folder_for_cl(cures, "CL") / "THC/THC.h"));
}

TEST_CASE("ports: on Windows, cl gets one that a compile of nvcc has turned on") {
  const testing::Tree torch;
  add_new_torch(torch);
  const os::Environment environment(
      {"XDG_DATA_HOME=" + torch.root().string(), "LOCALAPPDATA=" + torch.root().string()});
  FailedBuild build{
      .diagnosis = diagnosis_of("a.cpp(9): error C3861: 'AT_CHECK': identifier not found\n"),
      .environment = environment,
      .headers = {{torch.root()}},
      .system = os::System::windows};
  build.turned_on = {"torch-checks"};

  CHECK(ports_for_build(build).variables().contains("CL"));
}

TEST_CASE("ports: on Windows, a later round's port joins the earlier ones") {
  const testing::Tree torch;
  add_new_torch(torch);
  torch.add("cuda_runtime_api.h");
  const Words folders{"XDG_DATA_HOME=" + torch.root().string(),
                      "LOCALAPPDATA=" + torch.root().string()};
  FailedBuild build{
      .diagnosis = diagnosis_of("a.cpp(9): error C3861: 'AT_CHECK': identifier not found\n"),
      .environment = os::Environment(folders),
      .headers = {{torch.root()}},
      .system = os::System::windows};
  Cures cures = ports_for_build(build);

  build.diagnosis = diagnosis_of("b.cpp(9): error C3861: 'cudaThreadExit': identifier not found\n");
  build.turned_on = cures.values(Repair::ports);
  cures.merge(ports_for_build(build));
  cures.merge({{Repair::build_variables, "/bigobj", "CL"}});

  CHECK(os::is_file(folder_for_cl(cures, "CL") / "cuda_runtime_api.h"));
  CHECK(os::is_file(folder_for_cl(cures, "_CL_") / "THC/THC.h"));
  CHECK(contains(cures.variables().at("CL"), "/bigobj"));
}

}  // namespace
}  // namespace nvccw
