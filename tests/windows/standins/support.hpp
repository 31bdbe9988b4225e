#pragma once

#include <windows.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <list>
#include <string>
#include <vector>

// Like the tools that they stand for, the stand-ins work in the system's code page.
namespace standin {

using Text = std::string;
using Texts = std::vector<Text>;

inline void say(const Text& text, DWORD stream = STD_OUTPUT_HANDLE) {
  DWORD written = 0;
  WriteFile(GetStdHandle(stream), text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

[[noreturn]] inline void fail(const Text& line, UINT code, DWORD stream = STD_OUTPUT_HANDLE) {
  say(line + "\r\n", stream);
  ExitProcess(code);
}

inline Text read(const Text& file) {
  std::ifstream in(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

inline bool write(const Text& file, const Text& content,
                  std::ios::openmode mode = std::ios::trunc) {
  return static_cast<bool>(std::ofstream(file, std::ios::binary | mode) << content);
}

inline bool is_present(const Text& path) {
  return GetFileAttributesA(path.c_str()) != INVALID_FILE_ATTRIBUTES;
}

inline Text variable(const Text& name) {
  Text value(32768, '\0');
  value.resize(GetEnvironmentVariableA(name.c_str(), value.data(), 32768));
  return value;
}

inline Texts pieces(const Text& text, const Text& separators) {
  Texts found;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != Text::npos;) {
    const size_t end = std::min(text.find_first_of(separators, at), text.size());
    found.push_back(text.substr(at, end - at));
    at = end;
  }
  return found;
}

inline Text inside(const Text& text, const Text& open, const Text& close) {
  const size_t start = text.find(open);
  if (start == Text::npos) return {};
  const Text rest = text.substr(start + open.size());
  return rest.substr(0, rest.find(close));
}

inline Text folder_of(const Text& path) { return path.substr(0, path.find_last_of("\\/")); }
inline Text name_of(const Text& path) { return path.substr(path.find_last_of("\\/") + 1); }
inline Text stem_of(const Text& path) { return name_of(path).substr(0, name_of(path).rfind('.')); }

inline Text own_path() {
  Text path(32768, '\0');
  path.resize(GetModuleFileNameA(nullptr, path.data(), 32768));
  return path;
}

// The tests append lines of key=value to each copy of the program.
inline Text setting(const Text& key, const Text& program = own_path()) {
  constexpr std::streamoff room = 2048;
  std::ifstream file(program, std::ios::binary);
  file.seekg(-room, std::ios::end);
  return inside({std::istreambuf_iterator<char>(file), {}}, "\n" + key + "=", "\n");
}

inline Text search(const Text& name, const Text& folders) {
  for (const auto& folder : pieces(folders, ";")) {
    if (is_present(folder + "\\" + name)) return folder + "\\" + name;
  }
  return {};
}

inline Text command_line(const Texts& words) {
  Text line;
  for (const auto& word : words) {
    line += '"';
    for (const char letter : word) line += letter == '"' ? Text("\\\"") : Text(1, letter);
    line += word.ends_with('\\') ? "\\\" " : "\" ";
  }
  return line;
}

// Each stream goes to the named file, or where ours does.
inline DWORD run_line(Text line, const Text& output = {}, const Text& errors = {}) {
  const auto stream = [](const Text& file, DWORD ours) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return file.empty() ? GetStdHandle(ours)
                        : CreateFileA(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited,
                                      CREATE_ALWAYS, 0, nullptr);
  };
  STARTUPINFOA startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = stream(output, STD_OUTPUT_HANDLE),
                       .hStdError = stream(errors, STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  DWORD code = 1;
  if (CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                     &started) != 0) {
    WaitForSingleObject(started.hProcess, INFINITE);
    GetExitCodeProcess(started.hProcess, &code);
  }
  if (!output.empty()) CloseHandle(startup.hStdOutput);
  if (!errors.empty()) CloseHandle(startup.hStdError);
  return code;
}

inline DWORD run(const Texts& argv, const Text& output = {}, const Text& errors = {}) {
  return run_line(command_line(argv), output, errors);
}

// A file in TEMP that is removed with this object.
struct TempFile {
  explicit TempFile(const Text& ending)
      : path(variable("TEMP") + "\\standin" + std::to_string(GetCurrentProcessId()) + ending) {}
  ~TempFile() { DeleteFileA(path.c_str()); }
  TempFile(const TempFile&) = delete;
  TempFile& operator=(const TempFile&) = delete;

  Text path;
};

}  // namespace standin
