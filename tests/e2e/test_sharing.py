"""Compiles share memory and cores. The machine's figures are stand-ins: see small_machine.py."""

import os
import signal
import subprocess

import pytest

import rig
from processes import ends, start
from small_machine import SmallMachine, until
from steps import gencodes

WARNS = "__global__ void k(float* x) { int unused; *x = STORED; }\n"


@pytest.fixture
def machine(healthy):
    small = SmallMachine(healthy)
    yield small
    small.close()


@pytest.fixture
def jobs(machine):
    return machine.use_stand_in_steps()


def test_with_ample_memory_nothing_waits(jobs):
    for number in range(8):
        jobs.start(f"job{number}")
    until(lambda: len(jobs.starts()) == 8)


def test_one_always_runs_and_the_next_waits_for_it(jobs):
    jobs.set_available(150)
    first, second = jobs.start_and_wait("first"), jobs.start("second")
    until(lambda: jobs.waiting() == 1 and jobs.watched() == 1)
    assert jobs.starts() == ["first"]

    assert jobs.finish("first", first) == jobs.finish("second", second) == (0, "")


def test_the_profile_turns_it_off(jobs):
    jobs.set_available(10)
    for name in ["first", "second"]:
        jobs.start_and_wait(name, NVCCW_SHARE_MEMORY="false")
    assert jobs.seats() == []


@pytest.mark.parametrize("fate", ["killed", "stopped", "its step stopped"])
def test_a_process_that_does_not_go_on_holds_nobody_up(jobs, fate):
    jobs.set_available(150)
    first = jobs.start_and_wait("first")
    victim = jobs.step_of("first") if "step" in fate else first.pid
    os.kill(victim, signal.SIGKILL if fate == "killed" else signal.SIGSTOP)

    jobs.start_and_wait("second")
    os.kill(jobs.step_of("first"), signal.SIGCONT)


def start_two(jobs):
    started = jobs.start_and_wait("first"), jobs.start_and_wait("second")
    until(lambda: jobs.watched() == 2)
    return started


def test_the_later_one_gives_way_and_leaves_no_trace(jobs):
    first, second = start_two(jobs)
    jobs.set_available(50)
    assert ends(jobs.step_of("second"))
    until(lambda: jobs.waiting() == 1)

    assert jobs.finish("first", first) == jobs.finish("second", second) == (0, "")
    assert jobs.starts() == ["first", "second", "second"]


@pytest.mark.slow
def test_real_nvcc_gives_way_with_the_same_result(jobs):
    box = jobs.box
    box.write("slow.cu", "#warning once\n#include <cub/block/block_scan.cuh>\n" + WARNS)
    command = ["--cubin", "-DSTORED=1", "slow.cu", "-o"]
    bare = box.ok(box.nvcc, *command, "bare")

    first = jobs.start_and_wait("first")
    until(lambda: jobs.watched() == 1)
    jobs.set_available(700)
    real = start(box, *jobs.enter, box.root / "nvccw", *command, "wrapped", stderr=subprocess.PIPE)
    until(lambda: [state for state, _ in jobs.seats()] == ["running", "running"])
    jobs.set_available(50)
    until(lambda: jobs.waiting() == 1 or real.poll() is not None)
    assert jobs.waiting() == 1 and not list(box.temp.iterdir())

    jobs.finish("first", first)
    assert real.communicate()[1] == bare.stderr and real.returncode == 0
    assert (box.project / "wrapped").read_bytes() == (box.project / "bare").read_bytes()


def test_one_that_the_kernel_killed_runs_again(jobs):
    first, second = start_two(jobs)
    jobs.set_kills(1)
    os.kill(jobs.step_of("first"), signal.SIGKILL)

    assert jobs.finish("second", second) == (0, "")
    until(lambda: jobs.starts().count("first") == 2)
    assert jobs.finish("first", first) == (0, "")


def test_one_that_the_user_killed_does_not(jobs):
    first, _ = start_two(jobs)
    os.kill(jobs.step_of("first"), signal.SIGKILL)
    assert jobs.finish("none", first)[0] == 137 and len(jobs.starts()) == 2


def test_one_that_cannot_fit_alone_is_explained(jobs):
    jobs.set_available(70)
    only = jobs.start_and_wait("only")
    until(lambda: jobs.watched() == 1)
    jobs.set_kills(1)
    os.kill(jobs.step_of("only"), signal.SIGKILL)

    status, said = jobs.finish("none", only)
    assert status == 137 and "[compile-too-large]" in said and len(jobs.starts()) == 1
    assert "the machine has 2.1 GB, of which 73 MB is available" in said


def threads_of(jobs, name, *before, **variables):
    rig.require(len(os.sched_getaffinity(0)) >= 2, "two cores")
    jobs.enter += before
    jobs.start_and_wait(name, *gencodes(80), NVCCW_THREADS="auto", **variables)
    return 2 if "--threads=2" in jobs.rows()[-1] else 1


def two_cores():
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]


def test_threads_take_idle_cores_and_leave_those_of_other_compiles(jobs):
    assert threads_of(jobs, "first", *two_cores()) == 2
    assert threads_of(jobs, "second") == 1


def test_threads_where_the_kernel_counts_no_time(jobs):
    jobs.is_on = False
    jobs.clock.join()
    jobs.overwrite("stat", "cpu0 0 0 0 0 0 0\n")
    assert threads_of(jobs, "job", *two_cores()) == 2


@pytest.mark.parametrize("limit", ["busy", "affinity", "memory", "quota"])
def test_threads_stay_within(jobs, limit):
    jobs.idle_share = 0 if limit == "busy" else 1
    jobs.set_available(400 if limit == "memory" else 64_000)
    quota = """mkdir /sys/fs/cgroup/cpu; echo 150000 100000 > /sys/fs/cgroup/cpu.max
        cp /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu; exec "$@" """
    before = {"affinity": ["taskset", "-c", min(os.sched_getaffinity(0))]}
    before["quota"] = ["sh", "-ec", quota, "sh"]
    assert threads_of(jobs, "job", *before.get(limit, [])) == 1


@pytest.mark.parametrize("tokens", [b"", b"+"])
def test_threads_take_a_token_of_the_jobserver_and_give_it_back(jobs, tokens):
    os.mkfifo(jobs.folder / "tokens")
    pipe = os.open(jobs.folder / "tokens", os.O_RDWR | os.O_NONBLOCK)
    os.write(pipe, tokens)

    flags = f" -j4 --jobserver-auth=fifo:{jobs.folder}/tokens"
    assert threads_of(jobs, "job", MAKEFLAGS=flags) == 1 + len(tokens)
    os.write(pipe, b"a")
    assert os.read(pipe, 9) == b"a"

    jobs.finish("job", jobs.jobs[-1])
    os.write(pipe, b"b")
    assert os.read(pipe, 9) == tokens + b"b"


@pytest.mark.parametrize("mark", ["", "+"], ids=["closed to the recipe", "open"])
def test_threads_under_real_make(jobs, mark):
    jobs.box.write("job.go", "")
    jobs.box.write("Makefile", f"all:\n\t{mark}{jobs.box.root}/nvccw -c -arch=sm_80 job.job.cu\n")
    assert jobs.box.ok(*jobs.enter, "make", "-j2", NVCCW_THREADS="auto").err == ""
    assert "--threads=2" in jobs.rows()[0]


@pytest.mark.parametrize("version", [*rig.TOOLKITS, "newest"])
@pytest.mark.matrix
def test_bytes_and_messages_are_those_of_a_serial_compile(box, version):
    machine = SmallMachine(box.use_toolkit(version))
    box.write("k.cu", WARNS)
    trace = ["strace", "-o", "trace", "-f", "--seccomp-bpf", "-e", "trace=execve"]
    box.env["ASAN_OPTIONS"] = "detect_leaks=0"  # which cannot be done under strace

    def outcome(value, *command):
        arguments = [
            "--fatbin",
            "-MD",
            "-MF",
            "k.d",
            *gencodes(75, 80),
            f"-DSTORED={value}",
            "k.cu",
        ]
        result = box.run(*machine.enter, *command, *arguments, NVCCW_THREADS="auto")
        files = [(box.project / name).read_bytes() for name in ["k.fatbin", "k.d"]]
        return result.returncode, result.out, result.err, files

    try:
        for value in ["1", "undeclared"]:
            assert outcome(value, box.nvcc) == outcome(value, *trace, "nvccw")
            assert "--threads=2" in (box.project / "trace").read_text()
    finally:
        machine.close()
