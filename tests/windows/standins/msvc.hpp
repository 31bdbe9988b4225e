#pragma once

#include "support.hpp"
#include "traditional_macros.hpp"

// shellapi.h needs windows.h first.
#include <shellapi.h>

// cl.exe and link.exe. A real clang preprocesses and compiles, with cl's macros and no headers but
// those of /I and INCLUDE; its errors are put into cl's words.
namespace standin {

// The loader ends a program that lacks a DLL, with this status and no message.
inline void require_dll() {
  if (search(setting("dll"), folder_of(own_path()) + ";" + variable("PATH")).empty()) {
    ExitProcess(0xC0000135);
  }
}

inline Texts words_in(const Text& text) {
  const Text line = "cl " + text;
  int count = 0;
  wchar_t** words = CommandLineToArgvW(std::wstring(line.begin(), line.end()).c_str(), &count);

  Texts all;
  for (int i = 1; i < count; ++i) all.emplace_back(words[i], words[i] + wcslen(words[i]));
  return all;
}

// Microsoft's "CL environment variables" allows 1,024 characters, and in /D a # for the =.
inline Texts words_of_variable(const Text& name) {
  const Text refusal = "cl : Command line error : the variable " + name;
  if (variable(name).size() > 1024) fail(refusal + " is too long", 2, STD_ERROR_HANDLE);

  Texts words = words_in(variable(name));
  for (auto& word : words) {
    if (!word.starts_with("/D") && !word.starts_with("-D")) continue;
    if (word.find('=') != Text::npos) fail(refusal + " has = in " + word, 2, STD_ERROR_HANDLE);
    if (const size_t sign = word.find('#'); sign != Text::npos) word[sign] = '=';
  }
  return words;
}

// The files' words come last, since the reach of /link ends with its file.
inline Texts with_response_files(Texts arguments) {
  std::ranges::stable_partition(arguments, [](const Text& word) { return !word.starts_with('@'); });
  Texts all;
  for (const auto& argument : arguments) {
    if (!argument.starts_with('@')) {
      all.push_back(argument);
      continue;
    }
    std::ranges::copy(words_in(read(argument.substr(1))), std::back_inserter(all));
  }
  return all;
}

struct ClCommand {
  Texts engine_flags;
  Texts sources;
  Texts link_arguments;
  Text phase;  // -E, -c, or empty to link
  Text output;
  bool traditional = true;
};

inline void read_cl_words(const Texts& arguments, ClCommand& command) {
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const Text option = word->starts_with('/') || word->starts_with('-') ? word->substr(1) : "";
    const auto operand = [&](size_t length) {
      return option.size() > length ? option.substr(length) : *++word;
    };
    if (option == "link") {
      command.link_arguments.insert(command.link_arguments.end(), word + 1, arguments.end());
      break;
    }
    if (option.empty()) {
      const bool is_linked = word->ends_with(".obj") || word->ends_with(".lib");
      (is_linked ? command.link_arguments : command.sources).push_back(*word);
    } else if (option.starts_with("Tp") && option.size() > 2) {
      command.sources.push_back(option.substr(2));
    } else if (option == "E" || option == "c") {
      command.phase = "-" + option;
    } else if (option.starts_with("Fo") || option.starts_with("Fe")) {
      command.output = operand(2);
    } else if (option.starts_with("FI")) {
      command.engine_flags.push_back("-include" + operand(2));
    } else if (option.find_first_of("DUI") == 0) {
      command.engine_flags.push_back("-" + option.substr(0, 1) + operand(1));
    } else if (option.starts_with("std:")) {
      command.engine_flags.push_back("-std=" + option.substr(4));
    } else if (option.starts_with("MD")) {
      command.engine_flags.emplace_back("-D_DLL");
    } else if (option.starts_with("Zc:preprocessor")) {
      command.traditional = option.ends_with('-');
    }
  }
}

inline Text in_cl_words(const Text& errors) {
  for (const auto& line : pieces(errors, "\r\n")) {
    if (line.find("error: ") == Text::npos) continue;
    const Text place = line.substr(0, line.find("): ")) + "): ";
    if (line.ends_with("file not found")) {
      return place + "fatal error C1083: Cannot open include file: '" + inside(line, "'", "'") +
             "': No such file or directory";
    }
    const Text name = "'" + inside(line, "'", "'") + "'";
    if (line.find("undeclared identifier") != Text::npos)
      return place + "error C2065: " + name + ": undeclared identifier";
    if (line.find("no member named") != Text::npos)
      return place + "error C2039: " + name + ": is not a member of '" +
             inside(line, "' in '", "'") + "'";
    return place + "fatal error C1189: #error:  " + inside(line, "error: ", "\n");
  }
  return errors;
}

inline int compile(const ClCommand& command) {
  Texts argv = pieces(
      "-x c++ -w -nostdinc -fms-extensions -fms-compatibility -fuse-line-directives "
      "-fcxx-exceptions -fdiagnostics-format=msvc -U__clang__ -std=c++14",
      " ");
  argv.insert(argv.end(),
              {command.phase, "-fms-compatibility-version=" + setting("version"),
               setting("target") == "x86" ? "--target=i686-pc-windows-msvc"
                                          : "--target=x86_64-pc-windows-msvc",
               command.traditional ? "-D_MSVC_TRADITIONAL=1" : "-D_MSVC_TRADITIONAL=0"});
  argv.insert(argv.end(), command.engine_flags.begin(), command.engine_flags.end());
  for (const auto& folder : pieces(variable("INCLUDE") + ";" + variable("EXTERNAL_INCLUDE"), ";")) {
    argv.push_back("-I" + folder);
  }
  // cl keeps the unused static through which nvcc's stub registers its kernels.
  if (command.phase == "-c")
    argv.insert(argv.end(), {"-fkeep-persistent-storage-variables", "-o", command.output});
  std::list<TempFile> copies;
  if (command.traditional) {
    const Texts files = files_for_traditional_macros(command.sources.at(0), command.engine_flags);
    std::ranges::copy(flags_for_traditional_macros(files, copies), std::back_inserter(argv));
  }
  argv.push_back(command.sources.at(0));
  const DWORD stream = command.phase == "-E" ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE;
  say(name_of(command.sources[0]) + "\r\n", stream);
  const TempFile errors(".errors");
  const TempFile options(".options");
  write(options.path, command_line(argv));
  const Texts engine{setting("engine"), "clang", "--rsp-quoting=windows", "@" + options.path};
  if (run(engine, {}, errors.path) == 0) return 0;
  // Under Visual Studio, cl's messages go to a pipe that this variable names.
  if (variable("VS_UNICODE_OUTPUT").empty()) say(in_cl_words(read(errors.path)) + "\r\n", stream);
  return 2;
}

inline int cl(const Texts& arguments) {
  require_dll();
  if (arguments.empty() && !variable("VS_UNICODE_OUTPUT").empty()) return 0;
  if (arguments.empty()) {
    fail("Microsoft (R) C/C++ Optimizing Compiler Version " + setting("version") + " for " +
             setting("target"),
         0, STD_ERROR_HANDLE);
  }
  if (!variable("TMP").empty() && !is_present(variable("TMP"))) {
    fail("cl : Command line error D8037 : cannot create temporary il file", 2, STD_ERROR_HANDLE);
  }
  ClCommand command;
  read_cl_words(words_of_variable("CL"), command);
  read_cl_words(with_response_files(arguments), command);
  read_cl_words(words_of_variable("_CL_"), command);
  if (!command.phase.empty()) return compile(command);

  Texts argv{folder_of(own_path()) + "\\link.exe"};
  for (const auto& source : command.sources) {
    ClCommand one = command;
    one.sources = {source};
    one.phase = "-c";
    one.output = stem_of(source) + ".obj";
    if (compile(one) != 0) return 2;
    argv.push_back(one.output);
  }
  argv.push_back("/OUT:" + (command.output.empty() ? stem_of(command.sources.at(0)) + ".exe"
                                                   : command.output));
  argv.insert(argv.end(), command.link_arguments.begin(), command.link_arguments.end());
  return run(argv) == 0 ? 0 : 2;
}

// An object that a test has written names the toolset that compiled it. It calls functions that
// the C++ library of an older toolset lacks.
inline void require_library_for(const Text& object, const Text& library) {
  if (!object.starts_with("compiled by ")) return;
  if (inside(library, "\\MSVC\\", "\\") >= inside(object, "compiled by ", "\n")) return;
  fail("a.obj : error LNK2019: unresolved external symbol __std_search_1", 1120);
}

// A stand-in library holds the name of its target. The output names the linker and the libraries,
// and then has the objects, in which CMake looks for what its test programs say.
inline int link(const Texts& arguments) {
  require_dll();
  Text output;
  Text folders = ".;";
  Texts libraries = pieces(setting("default_libraries"), " ");
  Texts objects;
  for (const auto& word : with_response_files(arguments)) {
    const bool is_option = word.starts_with('/') || word.starts_with('-');
    const Text option = is_option ? word.substr(1, word.find(':') - 1) : "";
    const Text value = word.substr(word.find(':') + 1);
    if (lstrcmpiA(option.c_str(), "out") == 0) output = value;
    if (lstrcmpiA(option.c_str(), "libpath") == 0) folders += value + ";";
    if (!is_option && word.ends_with(".lib")) libraries.push_back(word);
    if (!is_option && (word.ends_with(".obj") || word.ends_with(".o"))) objects.push_back(word);
  }

  // What #pragma comment(lib) has left in an object.
  for (const auto& object : objects) {
    const Text wanted = inside(read(object), "/DEFAULTLIB:", ".lib");
    if (!wanted.empty()) libraries.push_back(wanted + ".lib");
  }

  Text record = "linked by " + own_path() + "\n";
  for (const auto& library : libraries) {
    const Text file = search(library, folders + variable("LIB"));
    if (file.empty()) fail("LINK : fatal error LNK1104: cannot open file '" + library + "'", 1104);
    const Text content = read(file);
    if (!content.starts_with("!<arch>") && content != setting("target")) {
      fail(library + " : fatal error LNK1112: module machine type conflicts with target", 1112);
    }
    record += file + "\n";
  }
  if (search("rc.exe", variable("PATH")).empty()) {
    fail("LINK : fatal error LNK1158: cannot run 'rc.exe'", 1158);
  }
  for (const auto& object : objects) {
    require_library_for(read(object), search("libcmt.lib", folders + variable("LIB")));
    record += read(object);
  }
  return write(output, record) ? 0 : 1104;
}

}  // namespace standin
