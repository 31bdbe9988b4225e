import json
import os

import pytest

import rig


def settings(box, **options):
    found = json.loads(box.ok("nvccw", "config", "--json", **options).out)["settings"]
    return {key: setting["values"] for key, setting in found.items()}


def test_layers_and_their_origins(box):
    user = box.write(box.home / ".config/nvccw/nvccw.toml", 'arch = "sm_70"\nstrict = true\n')
    project = box.write("nvccw.toml", '\narch = "sm_80"\n[profiles.old]\narch = "sm_60"\n')
    deep = box.write("a/b/k.cu", "").parent
    shown = box.ok("nvccw", "config", cwd=deep).out
    assert f"arch = sm_80  # {project}:2" in shown
    assert f"strict = true  # {user}:2" in shown
    assert settings(box, NVCCW_PROFILE="Old")["arch"] == ["sm_60"]
    assert settings(box, NVCCW_PROFILE="old", NVCCW_ARCH="86,90")["arch"] == ["sm_86", "sm_90"]
    other = box.write("other.toml", "threads = 2")
    assert settings(box, NVCCW_CONFIG=other)["arch"] == ["sm_70"]
    assert "did you mean old?" in box.fails("nvccw", "config", NVCCW_PROFILE="odl").err


def test_the_system_layer_is_the_weakest(box):
    box.write("nvccw.toml", "threads = 2")
    plant = (
        "mount -t tmpfs none /etc; mkdir /etc/nvccw; "
        "printf 'threads = 1\\nstrict = true' > /etc/nvccw/nvccw.toml; nvccw config"
    )
    shown = box.ok("unshare", "-m", "sh", "-ec", plant).out
    assert "threads = 2" in shown
    assert "strict = true  # /etc/nvccw/nvccw.toml:2" in shown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\ufefftoolkit = 12.10\r\narch = "SM_86"\r\n', {"toolkit": ["12.10"], "arch": ["sm_86"]}),
        (
            'arch = [86, 8.9, "9.0a", "Compute_75"]',
            {"arch": ["sm_86", "sm_89", "sm_90a", "compute_75"]},
        ),
        ('Toolkit = "CUDA 12"\nHOST = "GCC-12"', {"toolkit": ["12"], "host": ["gcc-12"]}),
        (
            'flags = "-O2 -g"\narch-map = { sm_35 = 75 }',
            {"flags": ["-O2", "-g"], "arch_map": ["sm_35=sm_75"]},
        ),
    ],
)
def test_files_as_people_write_them(box, text, expected):
    box.write("nvccw.toml", text)
    assert settings(box) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\ntolkit = "12"', ["nvccw.toml:2", "did you mean toolkit?"]),
        ("strict = 3", ["nvccw.toml:1", "wrong type", "strict = true"]),
        ('\n\ninclude = ["hedaers"]', ["nvccw.toml:3", "does not exist", "/headers?"]),
        ('arch = "natve"', ["did you mean native?"]),
        ('skip_repairs = ["hostflags"]', ["did you mean host-flags?"]),
        ('toolkit = "C:\\Program Files\\CUDA"', ["backslash", "single quotes"]),
        ('toolkit = "C:\\tools\\new"', ["backslash", "single quotes"]),
        ("host = gcc-12", ["needs quotes"]),
        ('flags = ["-maxrregcount"]', ["without its value"]),
        ("[profiles.x]\nhots = 1", ["nvccw.toml:2", "did you mean host?"]),
        ('arch = "sm_80"'.encode("utf-16"), ["UTF-16"]),
        ("#" * 300_000, ["at most 256 KiB"]),
        ("a." * 50_000 + "a = 1", ["more than 64 parts"]),
    ],
    ids=range(13),
)
def test_mistakes_are_named(box, text, expected):
    box.write("headers/a.h", "")
    box.write("nvccw.toml", text)
    message = box.fails("nvccw", "k.cu").err
    assert "[profile-invalid]" in message
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    "line",
    [
        'host = "/usr/bin/g++"',
        'toolkit = "."',
        'launcher = "ccache"',
        'flags = ["-Xcompiler", "-fplugin=x.so"]',
        'flags = ["-DX=`id`"]',
        'flags = ["--options-file", "k.cu"]',
        'include = ["a`id`"]',
    ],
)
def test_keys_that_can_run_a_program_need_trust(box, line):
    box.write("a`id`/a.h", "")
    profile = box.write("nvccw.toml", line)
    assert f"nvccw trust {profile}" in box.fails("nvccw", "config").err
    box.ok("nvccw", "config", NVCCW_CONFIG=profile)
    box.ok("nvccw", "trust")
    box.ok("nvccw", "config")
    box.write("nvccw.toml", line + "\n# edited")
    assert "[profile-untrusted]" in box.fails("nvccw", "config").err
    box.ok("nvccw", "trust", profile)
    box.ok("nvccw", "trust", "--revoke")
    box.fails("nvccw", "config")


def test_the_search_skips_folders_that_anyone_can_write(box):
    box.write("nvccw.toml", "threads = 1")
    shared = box.write("shared/nvccw.toml", "threads = 2").parent
    shared.chmod(0o1777)
    assert settings(box, cwd=shared) == {"threads": ["1"]}


def test_settings_reach_real_nvcc(healthy):
    healthy.write("third party,1/extra.h", "#define EXTRA FROM_FLAGS\n")
    healthy.write("use.cu", "#include <extra.h>\n__global__ void k(int* x) { *x = EXTRA; }\n")
    healthy.write(
        "nvccw.toml",
        'arch = ["sm_70", "sm_80"]\ninclude = ["third party,1"]\n'
        'flags = ["-DFROM_FLAGS=1", "-std=c++14"]\n',
    )
    assert healthy.ok("nvccw", "-c", "use.cu", "-std=c++17").err == ""
    assert healthy.device_code("use.o") == {"sm_70", "sm_80", "compute_80"}
    healthy.ok("nvccw", "--cubin", "use.cu")
    assert healthy.device_code("use.cubin") == {"sm_70"}
    healthy.ok("nvccw", "--cubin", "-arch=sm_90", "use.cu")
    assert healthy.device_code("use.cubin") == {"sm_90"}


def test_libdevice_key(healthy):
    folder = healthy.root / "own libdevice"
    rig.call("cp", "-r", rig.toolkit("12.4") / "nvvm/libdevice", folder)
    healthy.env["NVCCW_LIBDEVICE"] = folder
    steps = healthy.ok("nvccw", "--cubin", "-v", "k.cu").err
    named = steps.split("#$ NVVMIR_LIBRARY_DIR=")[1].splitlines()[0]
    assert folder.samefile(named)


def test_another_users_profile_has_no_effect_until_it_is_trusted(healthy):
    rig.require_root()
    os.chown(healthy.write("nvccw.toml", 'arch = "sm_90"'), 4242, 4242)
    assert "[profile-skipped]" in healthy.ok("nvccw", "--cubin", "k.cu").err
    assert healthy.device_code("k.cubin") == {"sm_52"}
    healthy.ok("nvccw", "trust", "nvccw.toml")
    assert healthy.ok("nvccw", "--cubin", "k.cu").err == ""
    assert healthy.device_code("k.cubin") == {"sm_90"}


def test_trust_does_not_follow_a_link_to_other_programs(box):
    for project in ["mine", "cloned"]:
        box.write(f"{project}/tools/cxx", "#!/bin/sh\n").chmod(0o755)
    trusted = box.write("mine/nvccw.toml", 'host = "tools/cxx"')
    box.ok("nvccw", "trust", trusted)
    (box.project / "cloned/nvccw.toml").symlink_to(trusted)
    assert "cloned/tools" not in box.run("nvccw", "config", cwd=box.project / "cloned").out


def test_doctor_runs_nothing_of_an_untrusted_project(box):
    box.use_toolkit("13.0").use_gpus("8.6").write("nvccw.toml", 'include = ["inc"]')
    box.write(
        "inc/cuda_runtime.h",
        "#include_next <cuda_runtime.h>\n#include <stdlib.h>\n"
        f'static int ran = system("touch {box.project}/ran");\n',
    )
    assert "13.0" in box.run("nvccw", "doctor").out
    assert not (box.project / "ran").exists()
