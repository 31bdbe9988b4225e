#include "driver/repairs/ports/port_headers.hpp"

#include <fmt/format.h>

#include <boost/filesystem/operations.hpp>

#include "config/knowledge/knowledge.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

// The lines around the real header.
struct Surroundings {
  std::string before;
  std::string after;
  std::string after_outermost;
  bool is_supplied = false;
};

std::string added_lines(const Port& port, const PortOverlay& overlay, const Words& names) {
  std::string lines;
  Words headers = overlay.include;
  for (const auto& file : overlay.add)
    headers.push_back(fmt::format("{}/{}", port_files_folder, file));

  for (const auto& name : names) {
    if (port.includes.empty())
      lines += fmt::format("#define NVCCW_PORT_NEEDS_{}\n", split(name, ":").back());
    for (const auto& [header, its_names] : port.includes) {
      const bool is_wanted = !overlay.only_c_headers || header.ends_with(".h");
      if (is_wanted && has(its_names, name)) add_once(headers, header);
    }
  }

  for (const auto& header : headers) lines += fmt::format("#include <{}>\n", header);
  return lines;
}

void add_overlays(const Port& port, const Words& names, const InstalledHeaders& installed,
                  std::map<std::string, Surroundings>& headers) {
  for (const PortOverlay& overlay : port.overlay) {
    const std::string lines = added_lines(port, overlay, port.one_by_one ? names : Words{});
    const auto add_after = [&](const std::string& header) {
      (overlay.outermost ? headers[header].after_outermost : headers[header].after) += lines;
    };

    for (const auto& header : overlay.before) headers[header].before += lines;
    for (const auto& pattern : overlay.after)
      std::ranges::for_each(installed.expand(pattern), add_after);
    for (const auto& header : overlay.supplies) {
      add_after(header);
      headers[header].is_supplied = true;
    }
  }
}

// cl has no #include_next. Nothing for a header that it would not find.
std::optional<std::string> real_include(const std::string& header, bool is_supplied,
                                        const InstalledHeaders& installed, bool has_include_next) {
  if (has_include_next) {
    std::string line = fmt::format("#include_next <{}>\n", header);
    if (!is_supplied) return line;
    return fmt::format("#if __has_include_next(<{}>)\n{}#endif\n", header, line);
  }

  const fs::path real = installed.find(header);
  if (!real.empty()) return fmt::format("#include \"{}\"\n", fs::absolute(real).generic_string());
  return is_supplied ? std::optional<std::string>("") : std::nullopt;
}

std::string overlay_text(const std::string& header, const Surroundings& around, std::string real) {
  // Headers of one library include each other, and the added ones need those to be complete.
  if (!around.after_outermost.empty()) {
    const std::string mark =
        contains(header, "/") ? "NVCCW_PORT_IN_LIBRARY" : "NVCCW_PORT_IN_SYSTEM";
    real = fmt::format(
        "#ifdef {0}\n{1}#else\n#define {0}\n{1}"
        "#ifdef __cplusplus\nextern \"C++\" {{\n{2}}}\n#endif\n#undef {0}\n#endif\n",
        mark, real, around.after_outermost);
  }

  return around.before + real + around.after;
}

std::map<std::string, Surroundings> surroundings_of(const PortChoice& choice,
                                                    const InstalledHeaders& installed) {
  std::map<std::string, Surroundings> headers;
  for (const Port& port : port_table()) {
    const auto chosen = choice.find(port.name);
    if (chosen != choice.end()) add_overlays(port, chosen->second, installed, headers);
  }
  return headers;
}

FolderContent files_of_ports() {
  constexpr std::string_view folder = "ports/";
  FolderContent content;
  for (const KnowledgeFile& file : knowledge_files()) {
    if (!file.name.starts_with(folder)) continue;
    content.files[fmt::format("{}/{}", port_files_folder, file.name.substr(folder.size()))] =
        file.text;
  }
  return content;
}

}  // namespace

FolderContent port_headers(const PortChoice& choice, const InstalledHeaders& installed,
                           os::System system) {
  const InstalledHeaders own = installed.without_libraries();
  FolderContent content = files_of_ports();
  for (const auto& [header, around] : surroundings_of(choice, installed)) {
    // Without the pragma, -pedantic warns of #include_next. With it, -MMD leaves out all that the
    // overlay includes, so a header of the project's own is named by its path.
    const bool is_library = system == os::System::posix && own.find(header).empty();
    const char* pragma = is_library ? "#pragma GCC system_header\n" : "";
    if (const auto real = real_include(header, around.is_supplied, installed, is_library))
      content.files[header] = pragma + overlay_text(header, around, *real);
  }
  return content;
}

HeadersForCl port_headers_for_cl(const PortChoice& choice, const InstalledHeaders& installed) {
  HeadersForCl headers{.first = files_of_ports()};
  for (const auto& [header, around] : surroundings_of(choice, installed)) {
    const auto has_it = [&name = header](const fs::path& one) { return os::is_file(one / name); };
    const auto folder = std::ranges::find_if(installed.folders, has_it);

    if (folder != installed.folders.end()) {
      // "../include/x.h" leads to the header from its own folder, and from the overlay's nowhere.
      const std::string real =
          fmt::format("#include <../{}/{}>\n", folder->filename().string(), header);
      headers.first.files[header] = overlay_text(header, around, real);
    } else if (around.is_supplied) {
      headers.last.files[header] = overlay_text(header, around, "");
    }
  }
  return headers;
}

}  // namespace nvccw
