// The library that nvccw preloads into make, and into no other program. It changes what make sees,
// so that no file of the project and no variable has to change, and make's recipes see all as it
// is.
//
// A stale file, and one with GPU code of a replaced toolkit, is shown as missing: make remakes it,
// or stops for want of a rule. Any other object that nvccw has not seen being made for this toolkit
// is shown as older than every source: make remakes it if a rule says how. The names of both kinds
// go to the round's file `doubted`.
//
// make also gives up on a missing program without trying to start it. A toolkit's program is shown
// as present, and its start then goes to nvccw.

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <span>
#include <utility>

#include "preload/built_content.hpp"
#include "preload/file_date.hpp"
#include "preload/strings.hpp"

namespace nvccw::preload {
namespace {

using Kind = ViewRow::Kind;

constexpr std::int64_t second = 1'000'000'000;

std::span<const ViewRow> view;
const char* last_spare = nullptr;

// nvccw has put this library last in the list. make's children must not inherit it.
void leave_environment() {
  const std::string_view list = value_in(environ, "LD_PRELOAD");
  if (list.ends_with(make_library_name) && list.rfind(':') != std::string_view::npos)
    const_cast<char&>(list[list.rfind(':')]) = '\0';
}

// Empty where that fails. It closes the file.
std::string_view map_file(int file) {
  const auto size = static_cast<size_t>(lseek(file, 0, SEEK_END));
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (bytes == MAP_FAILED) return {};
  return {static_cast<const char*>(bytes), size};
}

[[gnu::constructor]] void start_up() {
  leave_environment();

  const int file = open_in_round(view_name, O_RDONLY);
  const std::string_view bytes = map_file(file);
  view = {reinterpret_cast<const ViewRow*>(bytes.data()), bytes.size() / sizeof(ViewRow)};
}

template <typename Test>
const ViewRow* find_row(Kind kind, const Test& passes) {
  const auto found = std::ranges::find_if(
      view, [&](const ViewRow& row) { return row.kind == kind && passes(row); });
  return found == view.end() ? nullptr : &*found;
}

const ViewRow* find_row(Kind kind) {
  return find_row(kind, [](const ViewRow&) { return true; });
}

bool is_of_replaced_toolkit(const CodeOrigin& origin) {
  const auto has_made_it = [&](const ViewRow& row) {
    return origin.may_be({static_cast<int>(row.first), static_cast<int>(row.second)});
  };
  return find_row(Kind::replaced_toolkit, has_made_it) != nullptr &&
         find_row(Kind::chosen_toolkit, has_made_it) == nullptr;
}

// A Makefile names the libraries of toolkits and of torch by full paths, and they take gigabytes.
bool may_be_own(const char* path) {
  PathBuffer folder{};
  return *path != '/' || (getcwd(folder.data(), folder.size()) != nullptr &&
                          std::string_view(path).starts_with(folder.data()));
}

enum class Doubt { none, old, missing };

// libtool's targets are small texts, which stand for the objects and libraries in .libs.
bool is_libtool_target(const char* path) {
  if (const std::string_view name = path; !name.ends_with(".lo") && !name.ends_with(".la"))
    return false;

  const std::string_view bytes = map_file(open(path, O_RDONLY | O_CLOEXEC));
  const bool has_heading =
      bytes.starts_with("# ") && bytes.find(" - a libtool ") != std::string_view::npos;
  munmap(const_cast<char*>(bytes.data()), bytes.size());
  return has_heading;
}

// A program that has nothing of CUDA may be a prebuilt generator, whose true date must count. A
// library, or a program that loads the runtime, may have been compiled and linked in one step.
Doubt doubt_about(const char* path, bool is_before_first_period) {
  if (is_libtool_target(path)) return is_before_first_period ? Doubt::old : Doubt::none;

  const std::string_view bytes = map_file(open(path, O_RDONLY | O_CLOEXEC));
  const Content content = content_of(bytes);
  const bool is_compiled = content == Content::object || content == Content::device_code;

  const bool is_own = content != Content::other && may_be_own(path);

  CodeOrigin origin;
  if (is_compiled || is_own) origin = origin_of_code(bytes);
  const bool may_have_own_code =
      is_own && (origin.major != 0 || std::strstr(path, ".so") != nullptr ||
                 bytes.find("libcudart.so") != std::string_view::npos);
  munmap(const_cast<char*>(bytes.data()), bytes.size());

  if (is_of_replaced_toolkit(origin)) return Doubt::missing;
  return is_compiled || (may_have_own_code && is_before_first_period) ? Doubt::old : Doubt::none;
}

void note_doubted(const char* path) {
  PathBuffer folder{};
  PathBuffer whole;
  if (*path != '/' && getcwd(folder.data(), folder.size()) == nullptr) return;
  if (joined(whole, {folder.data(), *path == '/' ? "" : "/", path}) == nullptr) return;

  const int file = open_in_round(doubted_name, O_WRONLY | O_APPEND);
  if (file < 0) return;
  [[maybe_unused]] const auto written = write(file, whole.data(), std::strlen(whole.data()) + 1);
  close(file);
}

// make must take what this round remakes for newer than a file that is dated in the future. So such
// files are shown in the millisecond before the round, into which a day's dates fit in their order.
std::int64_t date_before_round(std::int64_t date) {
  std::int64_t began = 0;
  for (const ViewRow& row : view) {
    if (row.kind == Kind::fitting_period) began = std::max(began, row.first);
  }
  constexpr std::int64_t room = second / 1000;
  return began - room + std::min((date - began) / (second / 10), room - 1);
}

int stat_for_make(const char* path, void* facts) {
  // From release 4.4 on, make asks next whether the program is a folder.
  if (path == std::exchange(last_spare, nullptr)) path = "/proc/self/exe";
  if (syscall(SYS_newfstatat, AT_FDCWD, path, facts, 0) != 0) return -1;

  auto& status = *static_cast<struct stat*>(facts);
  if (view.empty() || !S_ISREG(status.st_mode)) return 0;
  const std::int64_t time = date_of(status);
  const auto show = [&](std::int64_t other) { status.st_mtim = {other / second, other % second}; };
  const auto has_stamp = [&](const ViewRow& row) {
    return row.first == status.st_size && row.second == time;
  };
  const auto holds_time = [&](const ViewRow& row) {
    return row.first <= time && time <= row.second;
  };

  const ViewRow* first_period = find_row(Kind::doubts_before);
  const std::int64_t given_time = nanoseconds_of(status.st_mtim);
  if (first_period != nullptr && given_time != time) show(date_before_round(given_time));

  Doubt doubt = Doubt::none;
  if (find_row(Kind::stale_file, has_stamp) != nullptr ||
      (find_row(Kind::after_stale_file, holds_time) != nullptr && is_libtool_target(path))) {
    doubt = Doubt::missing;
  } else if (const ViewRow* source = find_row(Kind::source_to_renew, has_stamp)) {
    show(source->shown);
  } else if (first_period != nullptr && find_row(Kind::fitting_period, holds_time) == nullptr) {
    doubt = doubt_about(path, time < first_period->first);
  }
  if (doubt == Doubt::none) return 0;

  // The first hour of 1970 keeps such files in their order.
  note_doubted(path);
  show(time / 1'000'000);
  errno = ENOENT;
  return doubt == Doubt::missing ? -1 : 0;
}

int access_for_make(const char* path, int mode) {
  if (faccessat(AT_FDCWD, path, mode, AT_EACCESS) == 0) return 0;
  if (errno != ENOENT || mode != X_OK || !has_spare(path, value_in(environ, tools_variable)))
    return -1;
  last_spare = path;
  return 0;
}

}  // namespace
}  // namespace nvccw::preload

using namespace nvccw::preload;

// NOLINTBEGIN(bugprone-reserved-identifier): a make that was built before glibc 2.33 calls these
#pragma GCC visibility push(default)
extern "C" {

int eaccess(const char* path, int mode) noexcept { return access_for_make(path, mode); }

int stat(const char* path, struct stat* facts) noexcept { return stat_for_make(path, facts); }

int stat64(const char* path, struct stat64* facts) noexcept { return stat_for_make(path, facts); }

int __xstat(int /*version*/, const char* path, struct stat* facts) noexcept {
  return stat_for_make(path, facts);
}

int __xstat64(int /*version*/, const char* path, struct stat64* facts) noexcept {
  return stat_for_make(path, facts);
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
