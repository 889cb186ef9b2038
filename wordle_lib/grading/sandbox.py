"""The bubblewrap sandbox: Python and this library, read-only, and nothing else of the machine."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from wordle_lib.content import PACKAGE
from wordle_lib.errors import InputError
from wordle_lib.grading.sandbox_advice import why_no_sandbox

SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/sys/devices/system/cpu"]
# What the standard library reads in /etc. None of it tells of the machine's users.
ETC = "alternatives fonts ld.so.cache localtime mime.types os-release protocols services ssl/certs"
SYSTEM += [f"/etc/{name}" for name in ETC.split()]
SCRATCH_BYTES = 256_000_000


def sandboxed(
    command: list[str], scratch: Path, private: Sequence[Path], settings: Mapping[str, str]
) -> list[str]:
    """`command` with no network, an empty /tmp and no sight of `private`."""
    imports = [PACKAGE.parent, Path(site.getusersitepackages())]
    python = [Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parent]
    if (link := Path(sys.executable)).is_symlink():  # the way to the real one may hold a link too
        python.append((link.parent / link.readlink()).parent)
    visible = list(dict.fromkeys([*map(Path, SYSTEM), *python, imports[1], PACKAGE]))
    args = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    args += ["--hostname", "localhost"]
    args += ["--proc", "/proc", "--dev", "/dev"]
    args += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"]
    args += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--dir", "/tmp/work"]
    for path in visible:
        args += ["--ro-bind-try", str(path), str(path)]
    hidden = [PACKAGE / "bundled", *private]  # the first holds the solutions
    for path in sorted(hidden, reverse=True):  # inner first: a covered folder is read-only
        if path.is_dir() and any(path.is_relative_to(folder) for folder in visible):
            args += ["--tmpfs", str(path), "--remount-ro", str(path)]
    for name, text in _made_up_files().items():
        (scratch / name).write_text(text, encoding="ascii")
        args += ["--ro-bind", str(scratch / name), f"/etc/{name}"]
    args += ["--remount-ro", "/", "--chdir", "/tmp/work", "--clearenv"]
    environment = {
        **settings,
        "HOME": "/tmp",
        "USER": "student",
        "LANG": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "PYTHONPATH": ":".join(map(str, imports)),
    }
    for name, value in environment.items():
        args += ["--setenv", name, value]
    return [*args, *command]


def _made_up_files() -> dict[str, str]:
    return {
        "passwd": f"student:x:{os.getuid()}:{os.getgid()}::/tmp:/bin/sh\n",
        "group": f"student:x:{os.getgid()}:\n",
        "hosts": "127.0.0.1 localhost\n",
    }


def require_sandbox(private: Sequence[Path]) -> None:
    said = ""
    if shutil.which("bwrap"):
        with TemporaryDirectory() as scratch:
            python = [sys.executable, "-c", "import wordle_lib"]
            command = sandboxed(python, Path(scratch), private, {})
            trial = subprocess.run(command, capture_output=True, text=True, check=False)
        if trial.returncode == 0:
            return
        said = " ".join(trial.stderr.split())[-300:] or f"bwrap: exit status {trial.returncode}"
    raise InputError(why_no_sandbox(said))
