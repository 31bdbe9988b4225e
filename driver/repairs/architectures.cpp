#include "driver/repairs/architectures.hpp"

#include <fmt/format.h>

#include "driver/invocation/architecture.hpp"

namespace nvccw {
namespace {

// Machine code runs on later GPUs of its major version, unless it is for one GPU alone.
bool runs_on(const Architecture& code, int capability) {
  if (code.kind != "sm") return false;
  if (code.suffix == "a") return code.number == capability;
  return code.number / 10 == capability / 10 && code.number <= capability;
}

class ArchitecturePlanner {
 public:
  ArchitecturePlanner(const Situation& situation, Draft& draft)
      : invocation_(situation.invocation),
        profile_(situation.profile),
        toolchain_(situation.toolchain),
        draft_(draft) {}

  void plan() {
    const auto& arguments = invocation_.arguments;
    const bool is_named = std::any_of(arguments.begin(), arguments.end(), names_architecture);
    if (!(is_named ? take_from_command() : take_from_profile())) return;
    apply_map();
    drop_removed();
    fall_back_to_ptx();
    if (!is_named && builds_one_architecture()) keep_one();
    add_code_for_old_driver();
    if (!is_changed_) return;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const bool stays = leaves_native_ && arguments[i].value == "native";
      if (names_architecture(arguments[i]) && !stays) draft_.replaced[i] = {};
    }
    append(draft_.before, target_flags(targets_));
  }

 private:
  void record(std::string subject, std::string text) {
    draft_.reasons.push_back({std::move(subject), std::move(text)});
    is_changed_ = true;
  }

  [[nodiscard]] bool toolkit_has(const std::string& name) const {
    return has(toolchain_.toolkit.architectures, name);
  }

  [[nodiscard]] int newest_number() const {
    int newest = 0;
    for (const auto& name : toolchain_.toolkit.architectures) {
      if (const auto known = Architecture::parse(name)) newest = std::max(newest, known->number);
    }
    return newest;
  }

  [[nodiscard]] bool builds_one_architecture() const {
    const Phase phase = invocation_.phase();
    return phase == Phase::text ||
           (phase == Phase::device_code && invocation_.last("fatbin") == nullptr);
  }

  [[nodiscard]] GpuTargets native_targets() const {
    GpuTargets targets;
    for (const Gpu& gpu : toolchain_.gpu.gpus) {
      add_once(targets, {{"compute", gpu.capability}, {"sm", gpu.capability}});
    }
    return targets;
  }

  void require_native_support() const {
    if (toolkit_has("native") || !toolchain_.gpu.gpus.empty()) return;
    throw Failure({.code = "no-gpu",
                   .summary = "the architecture is native, and no GPU was found",
                   .notes = {"nvidia-smi is absent or lists none"},
                   .help = {"name the architecture, as in -arch=sm_75 or arch = \"sm_75\""}});
  }

  bool take_from_command() {
    const auto named = command_targets(invocation_);
    if (!named) return false;
    targets_ = *named;
    const Argument* shorthand = invocation_.last(Role::architecture);
    if (shorthand == nullptr || shorthand->value != "native") return true;
    leaves_native_ = true;
    if (!profile_.allows_repair("native-arch")) return true;
    require_native_support();
    GpuTargets local = native_targets();
    const bool is_too_many = builds_one_architecture() && local.size() > 1;
    const bool is_too_new = profile_.flag("ptx_fallback") && !local.empty() &&
                            local.front().code.number > newest_number();
    if (toolkit_has("native") && !is_too_many && !is_too_new) return true;
    if (is_too_many) local.resize(1);
    for (const auto& target : local) add_once(targets_, target);
    leaves_native_ = false;
    record("native-arch", fmt::format("native is {} here{}", join(target_names(local), ", "),
                                      is_too_many ? ", the first of several GPUs" : ""));
    return true;
  }

  bool take_from_profile() {
    const Words names = profile_.list("arch");
    if (names.empty()) return take_default();
    record("profile",
           fmt::format("arch = {} ({})", profile_.text("arch"), profile_.origin("arch")));
    std::optional<Architecture> highest;
    for (const auto& name : names) {
      if (const auto architecture = Architecture::parse(name)) {
        add_once(targets_, {architecture->as("compute"), *architecture});
        if (!highest || architecture->number > highest->number) highest = architecture;
      } else if (name == "native") {
        require_native_support();
        for (const auto& target : native_targets()) add_once(targets_, target);
      }
    }
    if (highest) add_once(targets_, {highest->as("compute"), highest->as("compute")});
    if (invocation_.last("dlink-time-opt") != nullptr && highest &&
        targets_ != shorthand_targets(*highest)) {
      use_link_time_code();
    }
    // all, all-major, or native with no GPU in sight, are for nvcc to read.
    if (targets_.empty() && (names[0] == "native" || !builds_one_architecture())) {
      draft_.before.push_back("-arch=" + names[0]);
    }
    return !targets_.empty();
  }

  // nvcc refuses -dlto beside -gencode in a compile, and wants code=lto_NN instead.
  void use_link_time_code() {
    if (invocation_.phase() != Phase::object || invocation_.last(Role::device_link) != nullptr)
      return;
    for (auto& target : targets_) {
      if (!target.is_ptx()) target.code.kind = "lto";
    }
    for (size_t i = 0; i < invocation_.arguments.size(); ++i) {
      if (invocation_.arguments[i].is("dlink-time-opt")) draft_.replaced[i] = {};
    }
  }

  bool take_default() {
    const Candidate* chosen = toolchain_.host.chosen();
    const auto source = Architecture::parse(chosen == nullptr ? "" : chosen->default_architecture);
    if (source) targets_ = shorthand_targets(source->as("sm"));
    return source.has_value();
  }

  static Words target_names(const GpuTargets& targets) {
    Words names;
    for (const auto& target : targets) add_once(names, target.code.text());
    return names;
  }

  // Replaces each target by `change`'s answer, and says whether any changed.
  template <typename Change>
  GpuTargets rewrite(Change change) {
    GpuTargets affected;
    GpuTargets rewritten;
    for (const auto& target : targets_) {
      const GpuTarget next = change(target);
      if (next != target) affected.push_back(target);
      add_once(rewritten, next);
    }
    targets_ = std::move(rewritten);
    return affected;
  }

  void apply_map() {
    const Words pairs = profile_.list("arch_map");
    const auto mapped = [&](const Architecture& from) {
      for (const auto& pair : pairs) {
        const auto to = Architecture::parse(pair.substr(pair.find('=') + 1));
        if (to && Architecture::parse(pair.substr(0, pair.find('='))).value_or(*to).as(from.kind) ==
                      from) {
          return to->as(from.kind);
        }
      }
      return from;
    };
    const GpuTargets affected = rewrite([&](const GpuTarget& target) {
      const Architecture code = mapped(target.code);
      const Architecture source = mapped(target.source);
      return GpuTarget{source.number > code.number ? code.as("compute") : source, code};
    });
    if (affected.empty()) return;
    record("profile", fmt::format("arch_map replaces {} ({})", join(target_names(affected), ", "),
                                  profile_.origin("arch_map")));
  }

  void drop_removed() {
    if (!profile_.flag("drop_removed_arch")) return;
    GpuTargets kept;
    GpuTargets dropped;
    for (const auto& target : targets_) {
      const auto is_removed = [&](const Architecture& one) {
        return one.number < newest_number() && !toolkit_has(one.as("compute").text()) &&
               !toolkit_has(one.text());
      };
      if (is_removed(target.code)) {
        dropped.push_back(target);
      } else {
        add_once(kept, is_removed(target.source) ? GpuTarget{target.code.as("compute"), target.code}
                                                 : target);
      }
    }
    // With none left nvcc would build its default, which nobody asked for.
    if (kept == targets_ || kept.empty()) return;
    targets_ = kept;
    record("profile", fmt::format("drop_removed_arch leaves out what {} no longer has: {}",
                                  toolchain_.toolkit.name(), join(target_names(dropped), ", ")));
  }

  void fall_back_to_ptx() {
    if (!profile_.flag("ptx_fallback") || invocation_.last("cubin") != nullptr) return;
    const Architecture newest{"compute", newest_number()};
    if (newest.number == 0) return;
    const GpuTargets affected = rewrite([&](const GpuTarget& target) {
      return target.code.number > newest.number ? GpuTarget{newest, newest} : target;
    });
    if (affected.empty()) return;
    record("profile", fmt::format("ptx_fallback builds {} for {}", newest.text(),
                                  join(target_names(affected), ", ")));
  }

  // Such output holds one architecture: the best for the first GPU, or else the first named.
  void keep_one() {
    if (!is_changed_ || targets_.empty()) return;
    const auto& gpus = toolchain_.gpu.gpus;
    std::optional<GpuTarget> best;
    for (const auto& target : targets_) {
      if (!gpus.empty() && runs_on(target.code, gpus.front().capability) &&
          (!best || target.code.number > best->code.number)) {
        best = target;
      }
    }
    const GpuTarget kept = best.value_or(targets_.front());
    targets_ =
        kept.source == kept.code.as("compute") ? shorthand_targets(kept.code) : GpuTargets{kept};
  }

  [[nodiscard]] bool compiles_whole_program() const {
    const Argument* language = invocation_.last("x");
    const bool has_source = (language != nullptr && language->value == "cu") ||
                            std::any_of(invocation_.arguments.begin(), invocation_.arguments.end(),
                                        [](const auto& one) {
                                          return one.is_input() && one.words[0].ends_with(".cu");
                                        });
    const Phase phase = invocation_.phase();
    return has_source && (phase == Phase::object || phase == Phase::link) &&
           !invocation_.is_relocatable();
  }

  // A driver runs the machine code of a later minor release, but cannot read its PTX.
  void add_code_for_old_driver() {
    const Version& driver = toolchain_.gpu.cuda;
    const Version release = toolchain_.toolkit.version.release();
    if (driver.part(0) != release.part(0) || driver.release() >= release || leaves_native_ ||
        !profile_.allows_repair("driver-ptx") || !compiles_whole_program()) {
      return;
    }
    for (const Gpu& gpu : toolchain_.gpu.gpus) {
      const Architecture code{"sm", gpu.capability};
      std::optional<Architecture> source;
      bool is_served = false;
      for (const auto& target : targets_) {
        is_served = is_served || runs_on(target.code, gpu.capability);
        const bool is_readable = target.code.suffix.empty()
                                     ? target.code.number <= gpu.capability
                                     : runs_on(target.code.as("sm"), gpu.capability);
        if (target.is_ptx() && is_readable && (!source || target.code.number > source->number)) {
          source = target.source;
        }
      }
      if (is_served || !source || !toolkit_has(code.text())) continue;
      targets_.push_back({*source, {"sm", gpu.capability, source->suffix}});
      record("driver-ptx",
             fmt::format("the driver reads PTX up to CUDA {}, so {} code is added for the {}",
                         driver.text(), code.text(), gpu.name));
    }
  }

  const Invocation& invocation_;
  const Profile& profile_;
  const Toolchain& toolchain_;
  Draft& draft_;
  GpuTargets targets_;
  bool leaves_native_ = false;
  bool is_changed_ = false;
};

}  // namespace

void plan_architectures(const Situation& situation, Draft& draft) {
  ArchitecturePlanner(situation, draft).plan();
}

}  // namespace nvccw
