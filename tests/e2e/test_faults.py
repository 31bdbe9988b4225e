"""Whatever happens to nvccw's own files and helpers, the compile goes through."""

import os
import shutil
import subprocess

import pytest

import rig
from processes import read_fifo, start

QUICK = ["-E", "k.cu", "-o", "k.ii"]


@pytest.fixture
def counted(box):
    """A rejected default compiler, and an assembler that records each trial of its substitute."""
    box.use_own_cache().use_default_gcc(15)
    box.path.insert(1, rig.toolkit_copy("12.4", "still") / "bin")
    box.log = box.write("trials", "")
    box.log.chmod(0o666)
    box.program(
        "as",
        f'case "$*" in *trial.out*) echo trial >> {box.log}\n'
        '  [ -z "$HOLD" ] || { echo $$ > "$HOLD"; exec sleep 600; } ;; esac\n'
        'exec /usr/bin/as "$@"',
    )
    box.trials = lambda: len(box.log.read_text().split())
    return box


def cache_entries(box):
    entries = [path for path in (box.home / ".cache/nvccw/answers").iterdir() if not path.suffix]
    assert entries
    return entries


def in_own_tmp(box, script, **variables):
    """The folder that stands in for a home is under /tmp, and other tests must not share it."""
    stand_in = f"/tmp/nvccw-user-{os.getuid()}"
    arrange = f"mkdir -p -m 700 {stand_in}; mount -t tmpfs -o mode=700 none {stand_in}"
    return box.ok("unshare", "-m", "sh", "-ec", f"{arrange}; {script}", **variables)


def test_many_cold_calls_run_one_trial(counted):
    calls = [start(counted, "nvccw", "-E", "k.cu", stdout=subprocess.DEVNULL) for _ in range(16)]
    assert [call.wait() for call in calls] == [0] * 16
    assert counted.trials() == 1


def test_a_killed_holder_of_the_lock_blocks_nobody(counted):
    os.mkfifo(counted.root / "held")
    holder = start(counted, "nvccw", *QUICK, variables={"HOLD": counted.root / "held"})
    sleeper = int(read_fifo(counted.root / "held"))
    waiter = start(counted, "nvccw", *QUICK)
    holder.kill()
    assert waiter.wait(timeout=300) == 0
    subprocess.run(["kill", str(sleeper)], check=False)


@pytest.mark.slow
def test_damaged_caches(counted):
    counted.ok("nvccw", *QUICK)
    for damage in [lambda data: data[: len(data) // 2], lambda data: data[:40] + bytes(99)]:
        for entry in cache_entries(counted):
            entry.write_bytes(damage(entry.read_bytes()))
        assert counted.ok("nvccw", *QUICK).err == ""
    assert counted.trials() == 3


def test_entries_of_another_build_or_that_others_can_write_are_not_believed(counted):
    counted.ok("nvccw", *QUICK)
    counted.ok(shutil.copy(rig.BINARY, counted.root / "nvccw"), *QUICK)
    assert counted.trials() == 2
    for entry in cache_entries(counted):
        entry.chmod(0o666)
    counted.ok("nvccw", *QUICK)
    assert counted.trials() == 3


@pytest.mark.parametrize(
    "arrange",
    [
        "unset HOME",
        "mount --bind -o ro $HOME $HOME",
        "mount -t tmpfs -o size=4k,mode=700 none $HOME; head -c 4096 /dev/zero > $HOME/full",
        "mkdir -p -m 777 $HOME/.cache",
    ],
    ids=["no home", "read-only", "full", "writable by all"],
)
@pytest.mark.matrix
def test_without_a_usable_cache_the_trial_is_still_paid_once(counted, arrange):
    command = f"nvccw {' '.join(QUICK)}"
    twice = f"{arrange}; {command}; cp trials first; {command}"
    in_own_tmp(counted, twice)
    assert counted.trials() == len((counted.project / "first").read_text().split()) > 0


def test_machines_that_share_a_home_do_not_share_verdicts(healthy):
    healthy.use_own_cache()
    assert healthy.host_of("-c", "k.cu") is None
    other_gcc = rig.gxx(15).with_name("x86_64-conda-linux-gnu-gcc")
    script = healthy.script("other", f'exec {other_gcc} "$@"')
    other = f"hostname other; mount --bind {script} /usr/bin/gcc; nvccw plan -c k.cu"
    assert "accepts gcc up to 13" in healthy.ok("unshare", "-mu", "sh", "-ec", other).out
    assert healthy.host_of("-c", "k.cu") is None


@pytest.mark.slow
def test_an_empty_environment(healthy):
    place = f"mount -t tmpfs none /usr/local; ln -s {rig.toolkit('12.4')} /usr/local/cuda"
    in_own_tmp(healthy, f"{place}; env -i {rig.BINARY} app.cu -o app")
    assert healthy.ok("./app").out == "it runs\n"


def test_a_deleted_working_folder(rejected):
    project = rejected.project
    script = (
        f"mkdir gone; cd gone; rmdir ../gone; nvccw --cubin {project}/k.cu -o {project}/k.cubin"
    )
    rejected.ok("sh", "-ec", script)
    assert rejected.device_code("k.cubin") == {"sm_52"}


@pytest.mark.slow
def test_candidates_that_hang_or_crash_are_passed_over(rejected):
    rejected.env["CUDAHOSTCXX"] = rejected.script("g++-13", "exec sleep 600")
    crashing = rejected.script("crashing-g++", "kill -SEGV $$")
    plan = rejected.ok("nvccw", "plan", "-ccbin", crashing, *QUICK).out
    assert "it does not answer" in plan
    assert "it crashes with signal 11" in plan
    rejected.ok("nvccw", "-ccbin", crashing, *QUICK)


def test_a_trial_on_a_full_disk_is_no_verdict(healthy):
    healthy.use_own_cache()
    full = "mount -t tmpfs -o size=64k none $TMPDIR; nvccw plan -c k.cu"
    assert "no verdict" in healthy.ok("unshare", "-m", "sh", "-ec", full).out
    assert "passes the trial" in healthy.ok("nvccw", "plan", "-c", "k.cu").out


def test_options_files_that_never_end_are_refused(healthy):
    healthy.write("a.rsp", "-optf b.rsp")
    healthy.write("b.rsp", "--options-file=a.rsp")
    healthy.write("huge.rsp", "-g " * 6_000_000)
    assert "includes itself" in healthy.fails("nvccw", "-optf", "a.rsp").err
    assert "16 MiB" in healthy.fails("nvccw", "-optf", "huge.rsp").err


@pytest.mark.slow
def test_100000_arguments(healthy):
    kinds = ["-fa{}", "-Id{}", "x{}.o", "-Wl,{}", "-DM{}"]
    words = [kinds[n % 5].format(n) for n in range(100_000)]
    assert (
        len(
            healthy.plan("-c", *words[:1], "-optf", healthy.write("many.rsp", " ".join(words[1:])))[
                "argv"
            ]
        )
        > 40_000
    )


def test_a_kernel_without_the_newer_system_calls(rejected):
    """Such as that of RHEL 7, which clusters still run."""
    calls = "pidfd_open,close_range,clone3,statx,faccessat2"
    old_kernel = [
        "strace",
        "-fo",
        "/dev/null",
        f"--trace={calls}",
        f"--inject={calls}:error=ENOSYS",
    ]
    rejected.env["ASAN_OPTIONS"] = "detect_leaks=0"  # which cannot be done under strace
    rejected.use_own_cache().ok(*old_kernel, "--seccomp-bpf", "nvccw", "--cubin", "k.cu")
    assert rejected.device_code("k.cubin") == {"sm_52"}
