import json
import shutil

import pytest

import rig

AWKWARD_FOLDER = "it's é ‘x’ (a) & b"
SHELLS = {
    "bash": (["bash", "-c"], 'eval "$(nvccw env --shell bash {})"'),
    "zsh": (["zsh", "-c"], 'eval "$(nvccw env --shell zsh {})"'),
    "fish": (["fish", "-c"], "nvccw env --shell fish {} | source"),
    "powershell": (
        ["pwsh", "-NoProfile", "-Command"],
        "nvccw env --shell powershell {} | Out-String | Invoke-Expression",
    ),
}
WATCHED = ["PATH", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDACXX", "NVCC"]


def facade(box, **variables):
    return json.loads(box.ok("nvccw", "env", "--json", **variables).out)["CUDA_HOME"]


@pytest.mark.parametrize("shell", SHELLS)
def test_activating_twice_is_once_and_can_be_undone(healthy, shell):
    start, activate = SHELLS[shell]
    if shell == "powershell":
        healthy.path.append(rig.conda("powershell", "powershell") / "bin")
        healthy.env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = 1
    healthy.env["XDG_DATA_HOME"] = healthy.root / AWKWARD_FOLDER
    healthy.env["CUDA_HOME"] = '/old $HOME `id` "q" \\'
    show = "/usr/bin/env; /bin/echo STEP"
    steps = [activate.format(""), activate.format(""), activate.format("--undo")]
    output = healthy.ok(*start, "; ".join([show, *(f"{step}; {show}" for step in steps)])).out
    before, once, twice, undone = (
        dict(line.split("=", 1) for line in part.splitlines() if "=" in line and line[0] != "_")
        for part in output.split("STEP\n")[:4]
    )
    root = once["CUDA_HOME"]
    assert AWKWARD_FOLDER in root
    assert [once[name] for name in WATCHED] == [
        f"{root}/bin:{before['PATH']}", root, root, root, f"{root}/bin/nvcc", f"{root}/bin/nvcc",
    ]  # fmt: skip
    assert twice == once
    assert undone == before


def test_pytorchs_check_is_turned_off_only_for_a_compiler_that_is_rejected(healthy):
    show = 'echo "${TORCH_DONT_CHECK_COMPILER_ABI-unset}"'
    activate = 'eval "$(nvccw env --shell sh {})"'.format
    steps = "; ".join([activate(""), show, activate("--undo"), show])

    def values(**variables):
        return healthy.ok("sh", "-c", steps, **variables).out.split()

    assert values() == values(CXX="no-such-compiler") == ["unset", "unset"]
    assert values(CXX=f"{rig.gxx(15)} -pthread") == ["1", "unset"]
    healthy.use_default_gcc(15)
    assert values(TORCH_DONT_CHECK_COMPILER_ABI=0) == ["1", "0"]
    assert values(CXX="/usr/bin/g++") == ["unset", "unset"]


@pytest.mark.parametrize("layout", ["conda", "wheel", "classic"])
def test_the_facade_is_a_classic_toolkit(box, layout):
    if layout == "wheel":
        box.env["VIRTUAL_ENV"] = rig.wheel_toolkit()
    elif layout == "conda":
        box.use_toolkit("12.4")
    else:
        box.env["CUDA_HOME"] = classic_toolkit(box)
    box.use_default_gcc(16).env["XDG_DATA_HOME"] = box.root / "my data"
    root = facade(box)
    assert f"#$ TOP={root}/bin/.." in box.fails(f"{root}/bin/nvcc", "-v", "nothing").err
    box.ok(f"{root}/bin/nvcc", "-c", "k.cu")
    box.write("main.cpp", "#include <cuda_runtime.h>\nint main() { cudaGetLastError(); }\n")
    box.ok("/usr/bin/g++", "main.cpp", "k.o", f"-I{root}/include", f"-L{root}/lib64", "-lcudart")
    for part in ["bin/ptxas", "bin/crt/link.stub", "nvvm/bin/cicc", "nvvm/libdevice", "lib/x64"]:
        assert (box.root / root / part).exists(), part


def classic_toolkit(box):
    """conda's files in the layout and with the nvcc.profile of NVIDIA's installer."""
    root = box.copy_toolkit("12.9")
    for name in ["include", "lib", "bin/nvcc.profile"]:
        rig.call("rm", "-rf", root / name)
    (root / "include").symlink_to("targets/x86_64-linux/include")
    (root / "lib64").symlink_to("targets/x86_64-linux/lib")
    (root / "bin/nvcc.profile").write_text(
        "TOP = $(_HERE_)/..\nCICC_PATH = $(TOP)/nvvm/bin\n"
        "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\nPATH += $(CICC_PATH):$(_HERE_):\n"
        'INCLUDES += "-I$(TOP)/$(_TARGET_DIR_)/include" $(_SPACE_)\n'
        'LIBRARIES =+ $(_SPACE_) "-L$(TOP)/$(_TARGET_DIR_)/lib$(_TARGET_SIZE_)"\n'
    )
    return root


def test_the_facade_survives_an_upgrade_and_names_a_toolkit_that_has_gone(box):
    toolkit = box.copy_toolkit("12.4")
    box.env["CUDA_HOME"] = toolkit
    (box.bin / "nvccw").unlink()
    for release in ["old", "new"]:
        shutil.copy(rig.BINARY, box.root / release)
    box.link("nvccw", box.root / "old")
    nvcc = f"{facade(box)}/bin/nvcc"
    (box.root / "old").unlink()
    (box.bin / "nvccw").unlink()
    box.link("nvccw", box.root / "new")
    assert "release 12.4" in box.ok(nvcc, "--version", CUDA_HOME=None).out
    shutil.rmtree(toolkit)
    message = box.fails(nvcc, "k.cu").err
    assert "[facade-toolkit-gone]" in message
    assert str(toolkit) in message


def test_many_activations_at_once_build_one_facade(healthy):
    script = "for i in $(seq 16); do nvccw run -- nvcc --version & done; wait"
    assert healthy.ok("sh", "-c", script).out.count("release 12.4") == 16
    assert len(list((healthy.home / ".local/share/nvccw/facades").glob("[!.]*"))) == 1


def test_the_profile_holds_in_any_folder_and_gains_no_trust(healthy):
    healthy.write("nvccw.toml", 'arch = "sm_86"')
    elsewhere = f"cd {healthy.temp} && nvcc --cubin {healthy.project}/k.cu"
    healthy.ok("nvccw", "run", "--", "sh", "-c", elsewhere)
    assert healthy.device_code(healthy.temp / "k.cubin") == {"sm_86"}
    edit = f"echo 'launcher = \"true\"' > nvccw.toml; {elsewhere}"
    assert "[profile-untrusted]" in healthy.fails("nvccw", "run", "sh", "-c", edit).err


def test_a_profile_for_another_toolkit_is_not_mixed_with_the_facades_headers(healthy):
    healthy.env["CUDA_HOME"] = rig.toolkit("12.9")
    switch = ["nvccw", "run", "sh", "-c"]
    assert "12.9" in healthy.ok(*switch, "NVCCW_TOOLKIT=12.9 nvcc --version").out
    mixed = "NVCCW_TOOLKIT=12.9 nvcc -I$CUDA_HOME/include -c k.cu"
    assert "[facade-differs]" in healthy.fails(*switch, mixed).err


def test_run_passes_arguments_and_status(healthy):
    result = healthy.run(
        "nvccw", "run", "--", "sh", "-c", 'printf "[%s]" "$@"; exit 3', "sh", "", "--help"
    )
    assert (result.out, result.returncode) == ("[][--help]", 3)
    assert healthy.run("nvccw", "run", "absent").returncode == 127


@pytest.mark.parametrize(
    ("shell", "file", "original"),
    [
        ("bash", ".bashrc", b"alias a=b"),
        ("zsh", ".zshrc", b"# caf\xe9\n"),
        ("fish", ".config/fish/config.fish", None),
    ],
)
def test_setup_lasts_and_undo_restores(healthy, shell, file, original):
    startup = healthy.home / file
    if original:
        startup.symlink_to(healthy.write("dotfile", original))
        startup.chmod(0o600)
    healthy.env["SHELL"] = f"/usr/bin/{shell}"
    assert str(startup) in healthy.ok("nvccw", "setup").out
    assert healthy.ok("nvccw", "setup").out == "Nothing to change.\n"
    assert "/facades/cuda-12.4-" in healthy.ok(shell, "-ic", "which nvcc").out
    (healthy.bin / "nvccw").unlink()
    assert healthy.ok(shell, "-ic", "which nvcc").out.strip() == str(healthy.nvcc)
    healthy.ok(rig.BINARY, "setup", "--undo")
    assert (startup.read_bytes() if startup.exists() else None) == original
    if original:
        assert startup.is_symlink()
        assert startup.stat().st_mode & 0o777 == 0o600
