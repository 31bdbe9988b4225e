#pragma once

#include "support.hpp"

// cl's traditional preprocessor hands __VA_ARGS__ to another macro as one argument ("MSVC new
// preprocessor overview", under "Macro arguments are unpacked"). clang unpacks it even in its mode
// for Microsoft's code, so it is shown files in which a macro keeps those arguments together.
namespace standin {

inline const Text packing_definition = "-DSTANDIN_PACKED(...)=__VA_ARGS__";

// Deeper brackets are left alone, since cl does unpack in EXPAND(OTHER(__VA_ARGS__)).
inline Text with_packed_arguments(const Text& text) {
  const Text name = "__VA_ARGS__";
  Text packed;
  int depth = 0;
  char last = '\n';  // apart from blanks
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 1 && last != '#' && text.compare(at, name.size(), name) == 0) {
      packed += "STANDIN_PACKED(" + name + ")";
      at += name.size() - 1;
      continue;
    }

    if (letter == '(') ++depth;
    if (letter == ')') --depth;
    if (letter == '\n' && last != '\\') depth = 0;
    if (letter != ' ' && letter != '\r') last = letter;
    packed += letter;
  }
  return packed;
}

// The source, and the headers of nvccw's ports. NVIDIA's are known to suit cl.
inline Texts files_for_traditional_macros(const Text& source, const Texts& flags) {
  Texts files{source};
  for (const auto& flag : flags) {
    if (!flag.starts_with("-I")) continue;

    const Text folder = flag.substr(2) + "\\nvccw_ports\\";
    WIN32_FIND_DATAA entry{};
    HANDLE listing = FindFirstFileA((folder + "*.h").c_str(), &entry);
    if (listing == INVALID_HANDLE_VALUE) continue;
    do {
      files.push_back(folder + entry.cFileName);
    } while (FindNextFileA(listing, &entry) != 0);
    FindClose(listing);
  }
  return files;
}

// Returns clang's flags. The files that they name last as long as `copies`.
inline Texts flags_for_traditional_macros(const Texts& files, std::list<TempFile>& copies) {
  Texts flags{packing_definition};
  for (const auto& file : files) {
    const Text text = read(file);
    const Text packed = with_packed_arguments(text);
    if (packed == text) continue;

    const Text& copy = copies.emplace_back("." + std::to_string(copies.size())).path;
    write(copy, packed);
    flags.insert(flags.end(), {"-Xclang", "-remap-file", "-Xclang", Text(file).append(";" + copy)});
  }
  return flags;
}

}  // namespace standin
