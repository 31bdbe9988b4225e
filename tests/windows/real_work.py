"""What the checks of a real PC have in common."""

import os
import shutil
import subprocess
import sys
import tempfile


class CheckFailed(Exception):
    pass


class CannotCheck(Exception):
    """This PC lacks what the check is about."""


def require(holds, problem):
    if not holds:
        raise CheckFailed(problem)


class Work:
    """The work folder, and the log of every command."""

    def __init__(self, folder):
        self.folder = folder.resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "commands.log"
        self.log.write_bytes(b"")

    def run(self, *command, env=None, cwd=None, stdin=b""):
        """Returns what the command printed. It is looked for in the PATH of `env`."""
        words = [str(word) for word in command]
        program = shutil.which(words[0], path=(env or os.environ)["PATH"]) or words[0]
        # Not pipes, which the servers that MSBuild and cl leave running would keep open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            streams = {"input": stdin, "stdout": out, "stderr": err}
            result = subprocess.run([program, *words[1:]], env=env, cwd=cwd, check=False, **streams)
            out.seek(0)
            err.seek(0)
            printed = out.read()
            output = printed + err.read()

        with self.log.open("ab") as log:
            log.write(f"\n> {subprocess.list2cmdline(words)}\n".encode() + output)
        require(result.returncode == 0, f"{words[0]} failed:\n{output.decode(errors='replace')}")
        return printed

    def pip(self, *arguments):
        self.run(sys.executable, "-m", "pip", "--disable-pip-version-check", *arguments)

    def once(self, name, fill):
        """The subfolder `name`, which `fill` makes unless an earlier run has."""
        folder, draft = self.folder / name, self.folder / f"{name}.draft"
        if not folder.exists():
            shutil.rmtree(draft, ignore_errors=True)
            fill(draft)
            draft.rename(folder)
        return folder
