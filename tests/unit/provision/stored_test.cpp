#include "driver/provision/stored.hpp"

#include "driver/os/platform.hpp"
#include "driver/provision/noted_cures.hpp"
#include "tests/unit/support.hpp"

namespace nvccw::testing {

// On Windows the three have fixed names of their own.
TEST_CASE("clean takes only what nvccw made, where cache, data and settings share a folder" *
          doctest::skip(os::is_windows)) {
  const Tree tree;
  const std::string root = tree.root().string();
  const os::Environment environment({"XDG_CACHE_HOME=" + root, "XDG_DATA_HOME=" + root});

  std::vector<fs::path> kept;
  for (const char* name :
       {"nvccw.toml", "notes/mine", "trust/record", "facades/mine/nvccw-facade",
        "stamps/ccache-0123456789ab/stamp.h", "locked/cuda-12.4-1/conda-meta/nvccw-finished"})
    kept.push_back(tree.add(fs::path("nvccw") / name));

  tree.add("nvccw/toolkits/cuda-13.0.unfinished");
  const std::vector<fs::path> removed{
      tree.add("nvccw/answers/one"), tree.add("nvccw/toolkits/cuda-13.0/half"),
      tree.add("nvccw/facades/cuda-12.4-0123456789ab/nvccw-facade", root + "/gone/nvcc")};

  remove_stored(find_stored(environment, {}), {}, environment);
  for (const auto& file : kept) CHECK_MESSAGE(os::is_file(file), file.string());
  for (const auto& file : removed) CHECK_MESSAGE(!os::path_exists(file), file.string());
}

TEST_CASE("a project's record keeps its installations for as long as its folder is there") {
  const Tree tree;
  const std::string root = tree.root().string();
  const os::Environment environment({"XDG_DATA_HOME=" + root, "LOCALAPPDATA=" + root});
  const fs::path data = os::user_data_folder(environment).lexically_relative(root);
  const fs::path project = tree.add("project/Makefile").parent_path();
  const fs::path toolkit = tree.add(data / "toolkits/a/nvcc").parent_path();
  const fs::path libraries = tree.add(data / "cuda-libraries/b/lib/x").parent_path();
  const Json record{
      {"folder", project}, {"toolkit", toolkit}, {"library_prefixes", Words{libraries.string()}}};
  tree.add(data / "projects/one", record.dump());

  CHECK(find_known_uses(environment).user_of(toolkit) == project);
  CHECK(find_known_uses(environment).user_of(libraries.parent_path()) == project);
  fs::remove_all(project);
  CHECK(find_known_uses(environment).user_of(toolkit).empty());
}

TEST_CASE("what a build lacked is known all over its project, and in no other") {
  const Tree tree;
  tree.add("a/.git/HEAD");
  tree.add("a/inner/nvccw.toml");
  const std::string root = tree.root().string();
  const auto in = [&](const char* folder) {
    return os::ProcessState{
        .environment = os::Environment({"HOME=" + root, "LOCALAPPDATA=" + root}),
        .working_folder = tree.root() / folder};
  };

  for (const char* folder : {"a/build", "loose", ""})
    note_cures(in(folder), {{{Repair::supplied_libraries, "npp"}}});
  for (const char* folder : {"a", "a/src", "loose/below"})
    CHECK(noted_cures(in(folder)).cures.values(Repair::supplied_libraries) == Words{"npp"});
  for (const char* folder : {"b", "a/inner"}) CHECK(noted_cures(in(folder)).cures.empty());

  forget_cures(in("a/src"));
  CHECK(noted_cures(in("a/build")).cures.empty());
}

}  // namespace nvccw::testing
