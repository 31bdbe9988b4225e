#include "config/profile/call_profile.hpp"

#include "config/profile/profile_file.hpp"
#include "driver/os/platform.hpp"
#include "tests/unit/support.hpp"

namespace nvccw::testing {
namespace {

// A project that pins CUDA 12.4, and folders around it from which nvcc is called.
struct Calls : Tree {
  fs::path pinned = add("project/nvccw.toml", "toolkit = '12.4'\nthreads = 2");
  Words variables{"HOME=" + root().string(), "LOCALAPPDATA=" + root().string()};

  void set(const std::string& name, const fs::path& value) {
    variables.push_back(name + "=" + value.string());
  }

  [[nodiscard]] Profile profile(const char* folder, const Words& arguments,
                                const char* called = "nvcc") const {
    return profile_for_call({.arguments = {called},
                             .environment = os::Environment(variables),
                             .working_folder = root() / folder},
                            arguments);
  }

  [[nodiscard]] std::string toolkit(const char* folder, const Words& arguments) const {
    return profile(folder, arguments).toolkit.text();
  }
};

}  // namespace

TEST_CASE("out of tree, every source and the link of its objects have the project's profile") {
  Calls calls;
  CHECK(calls.toolkit("build", {"-c", "../project/a.cpp", "-o", "sub/a.o"}) == "12.4");
  calls.add("build/sub/a.o");
  CHECK(calls.toolkit("build", {"other.o", "sub/a.o"}) == "12.4");
  CHECK(calls.toolkit("build/sub", {"libparts.a"}) == "12.4");

  CHECK(calls.toolkit("build", {"other.o"}).empty());
  CHECK(calls.toolkit("build", {"mine.cu", "../project/libtheirs.so"}).empty());
  CHECK(calls.toolkit("build/sub", {"-c", "mine.cu"}).empty());

  SUBCASE("so has a source that make generates") {
    calls.set("MAKELEVEL", "1");
    CHECK(calls.toolkit("build/sub", {"-c", "generated.cu"}) == "12.4");
  }
  SUBCASE("until the object is made from another source") {
    CHECK(calls.toolkit("build", {"-c", "a.cu", "-o", "sub/a.o"}).empty());
    CHECK(calls.toolkit("build", {"sub/a.o"}).empty());
  }
}

TEST_CASE("the shell's project reaches a temp folder, and no other project") {
  Calls calls;
  calls.add("temp/copy/k.cu");
  calls.add("clone/.git/HEAD");
  calls.set("TMPDIR", calls.root() / "temp");
  calls.set("PWD", calls.root() / "project");
  if (!os::is_windows) CHECK(calls.toolkit("temp/copy", {"k.cu"}) == "12.4");
  CHECK(calls.toolkit("clone", {"k.cu"}).empty());

  const fs::path of_folder = calls.add("cuda/bin/nvcc");
  calls.set("NVCCW_SHELL_PROJECT", calls.pinned);
  calls.set("NVCCW_UNPINNED_NVCC", of_folder);
  CHECK(calls.toolkit("clone", {"k.cu"}) == of_folder.string());
  CHECK_FALSE(calls.profile("clone", {"k.cu"}).threads);
  CHECK(calls.profile("clone", {"k.cu"}, "/facade/bin/nvcc").toolkit.empty());
  CHECK(calls.toolkit("build", {"k.o"}).empty());
}

TEST_CASE("of a checkout that others can change, only a release is followed" *
          doctest::skip(os::is_windows)) {
  const Calls calls;
  fs::permissions(calls.pinned.parent_path(), fs::all_all);
  CHECK(calls.toolkit("project", {"k.cu"}) == "12.4");
  CHECK_FALSE(calls.profile("project", {"k.cu"}).threads);

  SUBCASE("a lock stops the build") { calls.add("project/nvccw.lock"); }
  SUBCASE("a path stops the build") { calls.add("project/nvccw.toml", "toolkit = './cuda'"); }
  CHECK(failure_of([&] { return calls.toolkit("project", {"k.cu"}); }).code == "profile-untrusted");
}

TEST_CASE("libraries are added to a profile, whose other text stays") {
  const auto extended = [](const char* text, const char* profile = "") {
    return with_more_libraries(parse_profile_file("nvccw.toml", text, {}), profile, {"nccl"}, {})
        .text;
  };
  CHECK(extended("threads = 2\r\n") == "threads = 2\r\nlibraries = [\"nccl\"]\r\n");
  CHECK(extended("[profiles.a]\n") == "libraries = [\"nccl\"]\n[profiles.a]\n");
  CHECK(extended("Libraries = ['npp'] # why") == "Libraries = [\"nccl\", 'npp'] # why");
  CHECK(extended("\xEF\xBB\xBFlibraries = 'npp'") == "\xEF\xBB\xBFlibraries = 'nccl, npp'");
  CHECK(extended("libraries = []\n[profiles.a]\nlibraries = []", "a") ==
        "libraries = []\n[profiles.a]\nlibraries = [\"nccl\"]");
}

}  // namespace nvccw::testing
