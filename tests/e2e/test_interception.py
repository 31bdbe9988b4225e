"""The library that `nvccw run` preloads reaches every nvcc, and harms no other program."""

import sys

import pytest

import rig

RUN = ["nvccw", "run", "--"]
STARTS = r"""#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int count, char** words) {
  char* path = words[2];
  char* argv[] = {"nvcc", "-fPIC", "-E", "plain.c", 0};
  pid_t child;
  int status = 1;
#define IS(name) !strcmp(words[1], name)
  if (IS("execve")) execve(path, argv, environ);
  if (IS("execv")) execv(path, argv);
  if (IS("execvp")) execvp("nvcc", argv);
  if (IS("execvpe")) execvpe("nvcc", argv, environ);
  if (IS("execl")) execl(path, "nvcc", "-fPIC", "-E", "plain.c", NULL);
  if (IS("execle")) execle(path, "nvcc", "-fPIC", "-E", "plain.c", NULL, environ);
  if (IS("execveat")) execveat(open("/", O_PATH), path + 1, argv, environ, 0);
  if (IS("fexecve")) fexecve(open(path, O_RDONLY), argv, environ);
  if (IS("execlp")) execlp("nvcc", "nvcc", "-fPIC", "-E", "plain.c", NULL);
  if (IS("posix_spawn")) posix_spawn(&child, path, 0, 0, argv, environ);
  if (IS("posix_spawnp")) posix_spawnp(&child, "nvcc", 0, 0, argv, environ);
  if (IS("system")) return system("nvcc -fPIC -E plain.c") != 0;
  wait(&status);
  return status != 0;
}
"""
WAYS = [
    "execve",
    "execv",
    "execvp",
    "execvpe",
    "execl",
    "execle",
    "execveat",
    "fexecve",
    "execlp",
    "posix_spawn",
    "posix_spawnp",
    "system",
]


def same_as_bare(box, *command, inside=(), **variables):
    bare = box.ok(*inside, *command, **variables)
    watched = box.ok(*inside, *RUN, *command, **variables)
    assert (watched.out, watched.err) == (bare.out, bare.err)
    return bare.out


def test_every_way_to_start_nvcc_is_seen(healthy):
    healthy.write("plain.c", "int seen;\n")
    healthy.ok("gcc", healthy.write("starts.c", STARTS), "-o", "starts")
    for way in WAYS:
        assert "Unknown option" in healthy.fails("./starts", way, healthy.nvcc).err
        assert "int seen;" in healthy.ok(*RUN, "./starts", way, healthy.nvcc).out


def test_programs_that_cannot_take_the_library_say_nothing(healthy):
    healthy.write("plain.c", 'int puts(const char*);\nint main() { puts("it runs"); }\n')
    healthy.ok("gcc", "-static", "plain.c", "-o", "static")
    healthy.ok("gcc", "-fsanitize=address", "plain.c", "-o", "asan")
    healthy.write("options.c", 'const char* __asan_default_options() { return ""; }\n')
    healthy.ok("gcc", "-fsanitize=address", "plain.c", "options.c", "-o", "own-options")
    sanitizer = healthy.ok("gcc", "-print-file-name=libasan.so").out.strip()

    for program in ["./static", "./asan", "./own-options"]:
        assert same_as_bare(healthy, program) == "it runs\n"
        same_as_bare(healthy, "sh", "-c", f"{program}; env {program}")
    same_as_bare(healthy, "sh", "-c", f'LD_PRELOAD="$LD_PRELOAD {sanitizer}" /bin/true')


def test_a_32_bit_program_says_nothing(healthy):
    # Debian's libc6-i386 has this loader, and its C library is a program too.
    assert "GNU C Library" in same_as_bare(healthy, "sh", "-c", "/usr/lib32/libc.so.6; true")


def test_the_library_is_not_seen_where_it_would_be_copied(healthy):
    assert "libc.so" in same_as_bare(healthy, "sh", "-c", "ldd /bin/true | cut -d'(' -f1")
    assert same_as_bare(healthy, "env", "-i", "env") == ""


def test_the_users_own_preload_stays(healthy):
    healthy.write("mine.c", "int getuid() { return 4242; }\n")
    healthy.ok("gcc", "-shared", "-fPIC", "mine.c", "-o", "mine.so")
    own = healthy.project / "mine.so"
    healthy.env["ASAN_OPTIONS"] = "verify_asan_link_order=0"  # since the preload comes before it
    assert same_as_bare(healthy, "sh", "-c", "id -ru", LD_PRELOAD=own) == "4242\n"


def test_another_user_inside_the_build_gets_no_complaint(healthy):
    rig.require_root()
    same_as_bare(healthy, "setpriv", "--reuid=4242", "/bin/sh", "-c", "/bin/true")


@pytest.mark.parametrize("trouble", ["noexec", "space"])
def test_a_home_that_cannot_hold_the_library(healthy, trouble):
    home = healthy.root / ("a home" if trouble == "space" else "mounted")
    home.mkdir()
    mount = ["unshare", "-m", "sh", "-ec", 'mount -t tmpfs -o noexec,mode=700 none "$HOME"; "$@"']
    inside = [*mount, "sh"] if trouble == "noexec" else []

    same_as_bare(healthy, "sh", "-c", "/bin/echo quiet", inside=inside, HOME=home)
    healthy.ok(*inside, *RUN, "sh", "-c", f"{healthy.nvcc} -fPIC -E k.cu", HOME=home)


def test_a_server_that_outlives_the_run_is_left_alone(healthy):
    server = "read go < start; (nvcc -fPIC -E k.cu; env) > said 2>&1"
    healthy.ok("mkfifo", "start", "said")
    starter = f"import subprocess as s; s.Popen(['sh', '-c', '{server}'], stdout=-3, stderr=-3)"
    healthy.ok(*RUN, sys.executable, "-c", starter)

    said = healthy.ok("sh", "-c", "echo > start; cat said").out
    assert "Unknown option" in said and "preload" not in said and "ld.so" not in said


def test_a_folder_with_a_tools_name_is_passed_over(healthy):
    healthy.write("tools/gcc/notes", "")
    healthy.path.insert(0, healthy.project / "tools")
    start = "import subprocess; subprocess.check_call(['gcc', '--version'])"
    healthy.ok("nvccw", "run", "--timings", "--", sys.executable, "-c", start)


def test_ccache_finds_nvcc_in_its_own_path(healthy):
    folders = f"{rig.toolkit('12.9')}/bin:/usr/bin"
    assert "12.9" in same_as_bare(healthy, "ccache", "nvcc", "--version", CCACHE_PATH=folders)


def test_a_link_to_nvccw_in_path_still_leads_to_a_toolkits_root(healthy):
    healthy.link("nvcc", rig.BINARY)
    healthy.ok(*RUN, "sh", "-c", 'test -e "$(dirname "$(command -v nvcc)")/../include/cuda.h"')


def test_fast_leaves_the_version_as_it_is(healthy):
    fast = healthy.use_gpus("8.6").ok("nvccw", "run", "--fast", "--", "nvcc", "--version")
    assert fast.out == healthy.ok("nvcc", "--version").out


def test_a_command_runs_although_the_temp_folder_is_full(healthy):
    fill = 'mount -t tmpfs -o size=4k none $TMPDIR; head -c 4k /dev/zero > $TMPDIR/filler; "$@"'
    healthy.write("Makefile", "clean: ; rm $$TMPDIR/filler\n")
    healthy.ok("unshare", "-m", "sh", "-ec", fill, "sh", *RUN, "make")
