#include "driver/machine/python.hpp"
#include "driver/machine/python_packages.hpp"
#include "driver/machine/torch_settings.hpp"
#include "tests/unit/support.hpp"

namespace nvccw::testing {
namespace {

// Environments that are told apart by the CUDA release of their torch.
struct Pythons : Tree {
  Words variables{"HOME=" + root().string()};

  fs::path with_torch(const fs::path& name, const std::string& cuda) const {
    add(name / "pyvenv.cfg");
    add(name / "lib/python3.12/site-packages/torch/version.py", "cuda = '" + cuda + "'");
    return root() / name;
  }

  [[nodiscard]] std::string cuda(const Words& command = {}, const char* folder = "p") const {
    const os::ProcessState state{.environment = os::Environment(variables),
                                 .working_folder = root() / folder};
    const auto torch = find_python(Machine(state), command).torch;
    return torch ? torch->cuda.text() : "none";
  }
};

}  // namespace

TEST_CASE("python: a virtual environment may share its base's torch") {
  const Pythons pythons;
  const std::string home = "home = " + (pythons.with_torch("base", "12.6") / "bin").string() + "\n";
  pythons.add("p/.venv/pyvenv.cfg", home + "include-system-site-packages = false\n");
  CHECK(pythons.cuda() == "none");
  pythons.add("p/.venv/pyvenv.cfg", home + "include-system-site-packages = true\n");
  CHECK(pythons.cuda() == "12.6");
}

TEST_CASE("python: uv's environment is the one that uv takes") {
  Pythons pythons;
  pythons.with_torch("p/.venv", "12.1");
  pythons.with_torch("p/other", "12.2");
  pythons.variables.push_back("CONDA_PREFIX=" + pythons.with_torch("conda", "12.3").string());
  CHECK(pythons.cuda({"uv", "sync"}) == "12.1");
  CHECK(pythons.cuda({"uv", "pip", "install", "."}) == "12.3");
  CHECK(pythons.cuda({"uv", "pip", "install", "-p", "other", "."}) == "12.2");

  pythons.variables.emplace_back("CONDA_DEFAULT_ENV=base");
  pythons.variables.emplace_back("UV_PROJECT_ENVIRONMENT=other");
  pythons.add("p/pyproject.toml");
  CHECK(pythons.cuda({"uv", "pip", "install", "."}) == "12.1");
  CHECK(pythons.cuda({"uv", "sync"}, "p/src") == "12.2");
}

TEST_CASE("python: a .venv outside the repository is not the project's") {
  const Pythons pythons;
  pythons.with_torch("p/.venv", "12.1");
  CHECK(pythons.cuda({}, "p/clone") == "12.1");
  pythons.add("p/clone/.git/HEAD");
  CHECK(pythons.cuda({}, "p/clone") == "none");
}

TEST_CASE("python: a package is not known by a part of its folder's name") {
  const Tree tree;
  for (const std::string name : {"flash-attn-2.8", "torch_scatter-2.1+cu12", "pip", "~orch-2.9"})
    tree.add(name + ".dist-info/RECORD");

  Words found;
  for (const PythonPackage& package : all_packages_in({tree.root()}))
    found.push_back(package.name + " " + package.version);
  std::ranges::sort(found);
  CHECK(found == Words{"flash-attn 2.8", "torch-scatter 2.1+cu12"});
}

TEST_CASE("python: torch gets a family as its members") {
  const Toolkit toolkit{.architectures = {"sm_86", "sm_100f", "sm_100a", "sm_101a", "sm_103a",
                                          "sm_120f", "sm_120a", "sm_121a"}};
  CHECK(torch_architecture_list({"sm_86", "sm_120f"}, toolkit) == "8.6;12.0a;12.1a+PTX");
  CHECK(torch_architecture_list({"sm_100f"}, toolkit) == "10.0a;10.3a+PTX");
}

TEST_CASE("python: torch's own bounds on compilers are read from its source") {
  const std::string source =
      "\nCUDA_GCC_VERSIONS = {\n  '12.9': ((6, 0, 0), (15, 0)),\n}\n"
      "\nCUDA_CLANG_VERSIONS = {\n  '12.9': (LOWEST, (19, 0)),\n  '13.0': ((7, 0), (21, 0)),\n}\n";
  CHECK(first_refused_by_torch(source, "clang++-19", {{12, 9, 86}}) == 19);
  CHECK(first_refused_by_torch(source, "g++", {{12, 9}}) == 15);
  CHECK_FALSE(first_refused_by_torch(source, "g++", {{13, 0}}));
}

}  // namespace nvccw::testing
