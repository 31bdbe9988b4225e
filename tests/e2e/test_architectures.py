"""Real toolkits. The GPUs come from a stand-in for nvidia-smi; tests/gpu has the real thing."""

import pytest

import rig


def built(box, *arguments, **variables):
    box.ok("nvccw", *arguments, "k.cu", "-o", "out", **variables)
    return box.device_code("out")


def test_native_in_the_profile_with_several_gpus(healthy):
    healthy.use_gpus("7.5", "8.6").env["NVCCW_ARCH"] = "native"
    assert built(healthy, "--fatbin") == {"sm_75", "sm_86"}
    assert built(healthy, "--cubin") == {"sm_86"}
    assert built(healthy, "--cubin", CUDA_VISIBLE_DEVICES="GPU-0") == {"sm_75"}


def test_native_with_several_gpus_and_one_output(box):
    root = box.copy_toolkit("12.4")
    (root / "bin/__nvcc_device_query").unlink()
    box.script(root / "bin/__nvcc_device_query", "printf 86,75")
    box.path.insert(1, root / "bin")
    box.use_gpus("7.5", "8.6")
    assert "multiple GPU" in box.fails("nvcc", "--cubin", "-arch=native", "k.cu").err
    assert built(box, "--cubin", "-arch=native") == {"sm_86"}
    assert box.repairs("-c", "-arch=native", "k.cu") == set()


def test_gpu_facts_are_cached(healthy):
    healthy.use_gpus("8.6").env["NVCCW_ARCH"] = "native"
    healthy.plan("-c", "k.cu")
    queries = (healthy.root / "gpu-queries").read_text()
    healthy.plan("k.cu")
    assert (healthy.root / "gpu-queries").read_text() == queries


@pytest.mark.parametrize(
    ("usual", "other", "arch"), [("13.0", "12.4", "sm_61"), ("12.4", "13.0", "sm_120")]
)
def test_another_toolkit_for_device_code_alone(box, usual, other, arch):
    box.use_toolkit(usual).env["CUDA_HOME"] = rig.toolkit(other)
    box.fails(box.nvcc, "--cubin", "-arch", arch, "k.cu")
    box.ok("nvccw", "--ptx", "-arch", arch, "k.cu")
    assert f".target {arch}" in (box.project / "k.ptx").read_text()
    box.ok("nvccw", "--cubin", "-arch", arch, "k.cu")
    box.ok("nvccw", "--preprocess", "-arch", arch, "k.cu")
    for stays in [["-c"], ["--cubin", "-rdc=true"]]:
        box.fails("nvccw", *stays, "-arch", arch, "k.cu")
    box.fails("nvccw", "--cubin", "-arch", arch, "k.cu", NVCCW_TOOLKIT=usual)
    assert box.plan("--cubin", "-arch=sm_80", "k.cu")["program"] == str(box.nvcc)


def test_machine_code_for_a_driver_that_cannot_read_the_ptx(healthy):
    healthy.use_gpus("8.6", cuda="12.2")
    assert built(healthy, "-c") == {"sm_52", "compute_52", "sm_86"}
    assert built(healthy, "-c", "-arch=compute_70") == {"compute_70", "sm_86"}
    for left in [["-c", "-arch=sm_80"], ["-dc"], ["--cubin"], ["-c", "-arch=sm_90"], ["-arch=all"]]:
        assert healthy.repairs(*left, "k.cu") == set()
    assert healthy.repairs("-c", "k.cu", NVCCW_SKIP_REPAIRS="driver-ptx") == set()


@pytest.mark.parametrize("driver", ["12.4", "13.0", "11.8"])
def test_nothing_is_added_for_a_driver_that_is_new_enough_or_of_another_major(healthy, driver):
    assert healthy.use_gpus("8.6", cuda=driver).repairs("-c", "k.cu") == set()


def test_requests_in_the_profile(healthy):
    old = ["-gencode", "arch=compute_35,code=sm_35", "-gencode=arch=compute_80,code=[sm_80]"]
    healthy.fails("nvccw", "-c", *old, "k.cu")
    assert built(healthy, "-c", *old, NVCCW_DROP_REMOVED_ARCH="true") == {"sm_80"}
    assert built(healthy, "-c", *old, NVCCW_ARCH_MAP="35=70") == {"sm_70", "sm_80"}
    healthy.fails("nvccw", "-c", "-arch=sm_35", "k.cu", NVCCW_DROP_REMOVED_ARCH="true")
    healthy.fails("nvccw", "-c", "-arch=sm_120", "k.cu")
    assert built(healthy, "-c", "-arch=sm_120", NVCCW_PTX_FALLBACK="true") == {"compute_90"}


def test_link_time_optimisation_with_several_architectures_in_the_profile(healthy):
    healthy.env["NVCCW_ARCH"] = "70,80"
    healthy.ok("nvccw", "-dc", "-dlto", "app.cu")
    healthy.ok("nvccw", "-dlto", "app.o")
    assert {"sm_70", "sm_80"} <= healthy.device_code("a.out")


def test_native_on_a_stand_in_for_a_toolkit_older_than_11_6(box):
    real = rig.toolkit("12.4") / "bin/nvcc"
    box.script(
        "nvcc",
        'case "$*" in\n'
        f"  --help) {real} --help | sed \"s/'native',//\" ;;\n"
        "  *=native*) echo \"nvcc fatal   : Value 'native' is not defined\" >&2; exit 1 ;;\n"
        f'  *) exec {real} "$@" ;;\nesac',
    )
    box.fails("nvcc", "--fatbin", "-arch=native", "k.cu")
    assert "[no-gpu]" in box.fails("nvccw", "--fatbin", "-arch=native", "k.cu").err
    box.use_gpus("7.5", "8.6")
    assert built(box, "--fatbin", "-arch=native") == {"sm_75", "sm_86"}


def test_threads_give_the_same_device_code(healthy):
    command = ["--fatbin", "-arch=all-major", "k.cu", "-o"]
    assert "--threads=2" in healthy.plan(*command, "x", NVCCW_THREADS=2)["argv"]
    assert "--threads=2" not in healthy.plan("--dryrun", *command, "x", NVCCW_THREADS=2)["argv"]
    healthy.ok(healthy.nvcc, *command, "serial")
    healthy.ok("nvccw", *command, "parallel", NVCCW_THREADS=2)
    assert (healthy.project / "serial").read_bytes() == (healthy.project / "parallel").read_bytes()
