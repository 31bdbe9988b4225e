#include "driver/commands/dispatch.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "config/profile/values.hpp"
#include "driver/base/finding.hpp"
#include "driver/os/files.hpp"

namespace nvccw {
namespace {

void list_commands() {
  os::print("nvccw makes CUDA projects build on this machine.\n");

  std::optional<CommandGroup> group;
  for (const Subcommand& command : all_subcommands()) {
    if (command.group != group) os::print(fmt::format("\n{}:\n", title_of(command.group)));
    group = command.group;
    os::print(fmt::format("  {:<9}{}\n", command.name, command.summary));
  }

  os::print(
      "\nPut `nvccw run --` in front of a build command, as in: nvccw run --yes -- pip install .\n"
      "`nvccw help COMMAND` lists a command's options. Any other arguments go to nvcc.\n");
}

int print_help(const Machine& machine, const CommandInput& input) {
  if (input.operands.empty()) {
    list_commands();
    return 0;
  }

  const std::string& name = input.operands.front();
  if (!has(texts_of(all_subcommands(), &Subcommand::name), name))
    throw Failure({.code = "usage",
                   .summary = name + " is not a command",
                   .help = {{"list the commands", "nvccw help"}}});
  return run_subcommand(machine, {name, "--help"});
}

int print_version(const Machine& /*machine*/, const CommandInput& /*input*/) {
  os::print("nvccw " NVCCW_VERSION "\n");
  return 0;
}

// How many words at the start are the command's own options, with their values.
size_t count_own_words(const Subcommand& command, const Words& words) {
  size_t count = 0;
  while (count < words.size()) {
    const std::string name = words[count].substr(0, words[count].find('='));
    const auto option = std::ranges::find_if(
        command.options, [&](const auto& one) { return "--" + one.name == name; });
    // nvcc's arguments begin with a dash, but no program's name does.
    const bool is_misspelt =
        command.operand_name == "COMMAND" && name.starts_with('-') && name != "--";
    if (option == command.options.end() && name != "--help" && !is_misspelt) break;

    const bool value_follows =
        option != command.options.end() && !option->value_name.empty() && name == words[count];
    count += value_follows ? 2 : 1;
  }
  return std::min(count, words.size());
}

// Nothing after --help, which it answers.
std::optional<CommandInput> parse_command(const Subcommand& command, Words words) {
  CLI::App parser(command.summary, "nvccw " + command.name);
  parser.allow_windows_style_options(false);
  for (const CommandOption& option : command.options) {
    const std::string name = "--" + option.name;
    if (option.value_name.empty()) {
      parser.add_flag(name)->description(option.help);
      continue;
    }
    CLI::Option* valued =
        parser.add_option(name)->description(option.help)->type_name(option.value_name);
    if (!option.choices.empty()) valued->transform(CLI::IsMember(option.choices, CLI::ignore_case));
  }
  CommandInput input;
  std::string operand;
  if (command.operands == Operands::rest) {
    // These belong to another program, and CLI11 must not read them.
    const auto rest = words.begin() + static_cast<std::ptrdiff_t>(count_own_words(command, words));
    input.operands.assign(rest != words.end() && *rest == "--" ? rest + 1 : rest, words.end());
    words.erase(rest, words.end());
    parser.footer("Then: -- " + command.operand_name);
  } else if (command.operands == Operands::many) {
    parser.add_option(command.operand_name, input.operands);
  } else if (command.operands != Operands::none) {
    parser.add_option(command.operand_name, operand)->required(command.operands == Operands::one);
  }
  try {
    std::reverse(words.begin(), words.end());
    parser.parse(words);
  } catch (const CLI::CallForHelp&) {
    os::print(parser.help());
    return {};
  } catch (const CLI::ParseError& error) {
    throw Failure({.code = "usage",
                   .summary = error.what(),
                   .help = {{"list its options", "nvccw " + command.name + " --help"}}});
  }
  if (!operand.empty() || command.operands == Operands::one) input.operands = {operand};
  for (const CommandOption& option : command.options) {
    const CLI::Option* given = parser.get_option("--" + option.name);
    if (given->count() == 0) continue;
    input.options[option.name] = option.value_name.empty() ? "" : given->as<std::string>();
  }
  return input;
}

}  // namespace

std::vector<Subcommand> all_subcommands() {
  std::vector<Subcommand> commands = caller_commands();
  append(commands, diagnosis_commands());
  append(commands, provision_commands());
  append(commands, report_commands());
  commands.push_back({.name = "help",
                      .summary = "List the commands, or the options of one",
                      .operands = Operands::optional_one,
                      .operand_name = "COMMAND",
                      .run = print_help});
  commands.push_back(
      {.name = "version", .summary = "Print nvccw's own version", .run = print_version});

  std::ranges::stable_sort(commands, {}, &Subcommand::group);
  return commands;
}

std::string_view title_of(CommandGroup group) {
  switch (group) {
    case CommandGroup::everyday:
      return "Start here";
    case CommandGroup::looking:
      return "Look closer";
    case CommandGroup::activating:
      return "Build with nothing in front";
    case CommandGroup::pinning:
      return "Give a project its own toolchain";
    case CommandGroup::own:
      return "About nvccw itself";
  }
  return {};
}

bool is_subcommand(std::string_view word) {
  if (word.empty() || word.find_first_of("-./@") != std::string_view::npos) return false;
  const Words names = texts_of(all_subcommands(), &Subcommand::name);
  if (has(names, word)) return true;
  const Helps help = suggest_spelling(word, names);
  if (help.empty() || os::path_exists(std::string(word))) return false;
  throw Failure({.code = "usage",
                 .summary = fmt::format("{} is neither a command nor a file", word),
                 .help = help});
}

int run_subcommand(const Machine& machine, const Words& arguments) {
  for (const Subcommand& command : all_subcommands()) {
    if (arguments.empty() || command.name != arguments.front()) continue;
    const auto input = parse_command(command, {arguments.begin() + 1, arguments.end()});
    return input ? command.run(machine, *input) : 0;
  }
  list_commands();
  return 1;
}

}  // namespace nvccw
