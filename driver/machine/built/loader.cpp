#include "driver/machine/built/loader.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "config/knowledge/knowledge.hpp"
#include "config/knowledge/library_table.hpp"
#include "driver/os/files.hpp"
#include "driver/os/folders.hpp"

namespace nvccw {
namespace {

struct LoadingTable {
  Words torch_libraries;
  Words torch_loads_first;
  Words numpy_loads_first;
  Words torch_symbols;
  Words driver_libraries;
  Words runtime_libraries;
  Words cuda_symbols;
  Words virtual_libraries;
};
NVCCW_KNOWLEDGE(LoadingTable, torch_libraries, torch_loads_first, numpy_loads_first, torch_symbols,
                driver_libraries, runtime_libraries, cuda_symbols, virtual_libraries)

const LoadingTable& loading_table() { return knowledge_in<LoadingTable>("loading.toml"); }

// Windows ignores the letter case of a DLL's name.
std::string key_of(const std::string& library) {
  return os::is_windows ? to_lower(library) : library;
}

std::vector<fs::path> folders_in_run_path(std::string list, const std::vector<fs::path>& origins) {
  boost::replace_all(list, "${ORIGIN}", "$ORIGIN");

  std::vector<fs::path> folders;
  for (const auto& entry : split(list, ":")) {
    for (const auto& origin : origins) {
      // The folder in which a wheel would be installed does not exist yet, and has no "..".
      const fs::path folder = boost::replace_all_copy(entry, "$ORIGIN", origin.string());
      add_once(folders, os::is_folder(origin) ? folder : folder.lexically_normal());
    }
  }
  return folders;
}

// Whether a Python file beside the module, or in one of its packages, widens the search for DLLs.
bool has_added_dll_folders(const fs::path& module) {
  const auto adds_some = [](const fs::path& file) {
    return contains(os::read_file(file).value_or(""), "add_dll_directory");
  };
  fs::path folder = os::real_path(module).parent_path();
  std::vector<fs::path> files = os::expand_pattern(folder / "*.py");
  for (; folder.has_relative_path(); folder = folder.parent_path())
    files.push_back(folder / "__init__.py");
  return std::ranges::any_of(files, adds_some);
}

// "cudaMalloc" and "cuInit", and not "cuserid" or a project's "cuda_forward".
bool is_cuda_symbol(const std::string& symbol) {
  return std::ranges::any_of(loading_table().cuda_symbols, [&](const std::string& prefix) {
    return symbol.starts_with(prefix) && symbol.size() > prefix.size() &&
           std::isupper(static_cast<unsigned char>(symbol[prefix.size()])) != 0;
  });
}

}  // namespace

bool uses_torch(const Binary& binary) {
  const auto is_torchs = [](const Import& import) {
    return starts_with_any(import.symbol, loading_table().torch_symbols);
  };
  return std::ranges::any_of(binary.libraries, is_torch_library) ||
         std::ranges::any_of(binary.imports, is_torchs);
}

bool is_torch_library(const std::string& name) {
  return fits_any(to_lower(name), loading_table().torch_libraries);
}

bool is_driver_library(const std::string& name) {
  return fits_any(to_lower(name), loading_table().driver_libraries);
}

bool is_cuda_library(const fs::path& file) {
  const std::string name = file.filename().string();
  return library_holding(name) != nullptr || fits_any(name, loading_table().runtime_libraries);
}

Loader::Loader(const os::Environment& environment, PythonEnvironment python)
    : environment_(environment), python_(std::move(python)) {
  if (os::is_windows) {
    system_folders_ = {fs::path(environment.get("SystemRoot")) / "System32"};
    return;
  }
  system_folders_ = os::system_library_folders();
  append(system_folders_, {"/lib64", "/lib"});

  // The loader knows the folders of ld.so.conf only through this, which has each path as plain
  // text.
  for (const auto& text : split(os::read_file("/etc/ld.so.cache").value_or(""), {"\0", 1})) {
    const size_t start = text.find('/');
    if (start != std::string::npos && contains(text, ".so")) cached_.insert(text.substr(start));
  }
}

// Null for a file that the loader would pass over. One that cannot be read here may still load.
const Binary* Loader::links_of(const fs::path& file) {
  if (!links_.contains(file)) {
    try {
      links_[file] = os::is_file(file) ? read_binary(file, Reading::links) : std::nullopt;
    } catch (const DamagedFile&) {
      const bool is_32_bit = os::read_file(file, 5) == "\177ELF\1";
      links_[file] =
          Binary{.is_linked = !is_32_bit, .processor = std::string(os::native_processor)};
    }
  }
  const std::optional<Binary>& binary = links_[file];
  return binary && binary->is_linked && binary->processor == os::native_processor ? &*binary
                                                                                  : nullptr;
}

// Null where they cannot be read.
const std::unordered_set<std::string>* Loader::exports_of(const fs::path& file) {
  if (!exports_.contains(file)) {
    try {
      Words names = read_binary(file, Reading::links_and_exports).value_or(Binary{}).exports;
      exports_[file].emplace(std::move_iterator(names.begin()), std::move_iterator(names.end()));
    } catch (const DamagedFile&) {
      exports_[file].reset();
    }
  }
  const auto& names = exports_[file];
  return names ? &*names : nullptr;
}

std::vector<fs::path> Loader::search_path(const std::string& name, const Loaded& asker,
                                          const Loaded& root) const {
  if (contains(name, "/")) return {""};

  std::vector<fs::path> folders;
  if (os::is_windows) {
    folders = root.origins;
    append(folders, system_folders_);
    append(folders, root.inherited);
    return folders;
  }

  if (asker.binary->run_path.empty()) {
    folders = folders_in_run_path(asker.binary->rpath, asker.origins);
    append(folders, asker.inherited);
  }
  append(folders, environment_.folders("LD_LIBRARY_PATH"));
  append(folders, folders_in_run_path(asker.binary->run_path, asker.origins));
  for (const auto& file : cached_) {
    if (file.string().ends_with("/" + name)) folders.push_back(file.parent_path());
  }
  append(folders, system_folders_);
  return folders;
}

// Breadth first. Returns `root` and all that it needs.
std::vector<Loader::Loaded> Loader::load_all(const Loaded& root, Process& process,
                                             Loading& loading) {
  std::vector<Loaded> queue{root};
  std::set<std::string> asked{root.binary->own_name};

  for (size_t next = 0; next < queue.size(); ++next) {
    const Loaded asker = queue[next];
    std::vector<fs::path> inherited = folders_in_run_path(asker.binary->rpath, asker.origins);
    if (!asker.binary->run_path.empty()) inherited.clear();
    append(inherited, asker.inherited);

    for (const auto& name : asker.binary->libraries) {
      const std::string key = key_of(name);
      if (!asked.insert(key).second || fits_any(key, loading_table().virtual_libraries)) continue;

      for (const auto& folder :
           process.contains(key) ? std::vector<fs::path>{} : search_path(name, asker, root)) {
        if (process.contains(key)) break;
        if (const Binary* binary = links_of(folder / name))
          process[key] = {folder / name, binary, {(folder / name).parent_path()}, inherited};
      }

      if (process.contains(key)) {
        queue.push_back(process.at(key));
      } else {
        loading.missing_libraries.push_back(name);
      }
    }
  }
  return queue;
}

// A library that is loaded already serves every later file that asks for its name.
Loader::Process Loader::process_of_python(Loaded& module, bool imports_torch) {
  std::vector<fs::path> files{os::real_path(interpreter_of(python_))};
  if (imports_torch && python_.torch) {
    const fs::path folder = python_.torch->folder / "lib";
    for (const auto& name : loading_table().torch_loads_first) files.push_back(folder / name);
  }

  for (const auto& folder : python_.package_folders) {
    for (const auto& pattern : loading_table().numpy_loads_first)
      append(files, os::expand_pattern(folder / pattern));
  }

  // Python does not search PATH for a module's DLLs. torch adds its own folder, and a toolkit's
  // only if it has no runtime itself. Source: _load_dll_libraries in torch/__init__.py.
  if (os::is_windows) {
    const fs::path toolkit = environment_.get("CUDA_PATH");
    module.inherited = {python_.prefix, python_.prefix / "Library/bin"};
    if (python_.torch) module.inherited.push_back(python_.torch->folder / "lib");

    const bool torch_adds_toolkit =
        imports_torch && python_.torch &&
        os::expand_pattern(python_.torch->folder / "lib/cudart64*.dll").empty();
    if (torch_adds_toolkit || has_added_dll_folders(module.path))
      append(module.inherited, {toolkit / "bin", toolkit / "bin/x64"});
  }

  Process process;
  for (const auto& file : files) {
    const Binary* binary = links_of(file);
    if (binary == nullptr) continue;

    const Loaded loaded{file, binary, {file.parent_path()}, module.inherited};
    process[key_of(file.filename().string())] = loaded;
    Loading not_the_modules;
    load_all(loaded, process, not_the_modules);
    if (file == files.front())
      append(module.inherited, folders_in_run_path(binary->rpath, loaded.origins));
  }
  return process;
}

void Loader::check_symbols(const Binary& symbols, const Process& process, Loading& loading) {
  for (const Import& import : symbols.imports) {
    const bool is_torchs = is_torch_library(import.library) ||
                           starts_with_any(import.symbol, loading_table().torch_symbols);
    const bool is_modules_own = loading.is_python_module && import.symbol.starts_with("_Z");
    if (!is_torchs && !is_modules_own && !is_cuda_symbol(import.symbol)) continue;

    const auto may_have_it = [&](const auto& each) {
      if (!import.library.empty() && each.first != key_of(import.library)) return false;
      const auto* names = exports_of(each.second.path);
      return names == nullptr || names->contains(import.symbol);
    };
    const auto has_it_in_torch = [&](const auto& each) {
      return is_torch_library(each.first) && may_have_it(each);
    };
    if ((is_torchs && std::ranges::any_of(process, has_it_in_torch)) ||
        std::ranges::any_of(process, may_have_it))
      continue;
    (is_torchs ? loading.open_torch_symbols : loading.open_symbols).push_back(import.symbol);
  }
}

Loading Loader::load(const fs::path& file, const fs::path& other_origin) {
  const Binary binary = read_binary(file, Reading::links_and_exports).value_or(Binary{});
  const auto starts_module = [](const std::string& name) { return name.starts_with("PyInit_"); };
  Loading loading{.uses_torch = uses_torch(binary),
                  .is_python_module = std::ranges::any_of(binary.exports, starts_module)};

  Loaded root{file, &binary, {os::real_path(file).parent_path()}};
  if (!other_origin.empty()) root.origins.push_back(other_origin);

  // A program of libtorch has to find that by itself.
  Process process;
  if (loading.is_python_module || (loading.uses_torch && contains(file.filename().string(), "."))) {
    process = process_of_python(root, loading.uses_torch);
  } else if (os::is_windows) {
    root.inherited = environment_.folders("PATH");
  }

  for (const Loaded& loaded : load_all(root, process, loading)) {
    if (loaded.binary != &binary) loading.libraries.push_back(loaded.path);

    for (const auto& [library, versions] : loaded.binary->wanted_versions) {
      if (!process.contains(library) || process.at(library).binary->versions.empty()) continue;
      for (const auto& version : versions) {
        if (!has(process.at(library).binary->versions, version))
          add_once(loading.missing_versions, version + " of " + process.at(library).path.string());
      }
    }
  }

  // A library that is missing might have any symbol. The driver's has none of torch's.
  if (std::ranges::all_of(loading.missing_libraries, is_driver_library))
    check_symbols(binary, process, loading);
  if (!loading.missing_libraries.empty()) loading.open_symbols.clear();
  return loading;
}

}  // namespace nvccw
