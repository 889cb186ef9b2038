"""The bubblewrap sandbox: Python and this library, read-only, and nothing else of the machine."""

import shutil
import site
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from wordle_lib.content import PACKAGE
from wordle_lib.errors import InputError
from wordle_lib.language import tr

SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime"]
SCRATCH_BYTES = 256_000_000


def sandboxed(command: list[str], shared: Path | None, private: Sequence[Path]) -> list[str]:
    """`command` with no network and an empty /tmp. It can write `shared`, not see `private`."""
    imports = [PACKAGE.parent, Path(site.getusersitepackages())]
    python = [Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parent]
    if (link := Path(sys.executable)).is_symlink():  # the way to the real one may hold a link too
        python.append((link.parent / link.readlink()).parent)
    visible = list(dict.fromkeys([*map(Path, SYSTEM), *python, imports[1], PACKAGE]))
    args = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    args += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    args += ["--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp", "--dir", "/tmp/work"]
    for path in visible:
        args += ["--ro-bind-try", str(path), str(path)]
    hidden = [PACKAGE / "bundled", *private]  # the first holds the solutions
    for path in sorted(hidden, reverse=True):  # inner first: a covered folder is read-only
        if path.is_dir() and any(path.is_relative_to(folder) for folder in visible):
            args += ["--tmpfs", str(path), "--remount-ro", str(path)]
    if shared:
        args += ["--bind", str(shared), str(shared)]
    args += ["--remount-ro", "/", "--chdir", "/tmp/work", "--clearenv"]
    environment = {
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "PYTHONPATH": ":".join(map(str, imports)),
    }
    for name, value in environment.items():
        args += ["--setenv", name, value]
    return [*args, *command]


def require_sandbox(private: Sequence[Path]) -> None:
    cause = "bubblewrap is not installed"
    if shutil.which("bwrap"):
        command = sandboxed([sys.executable, "-c", "import wordle_lib"], None, private)
        trial = subprocess.run(command, capture_output=True, text=True, check=False)
        if trial.returncode == 0:
            return
        cause = " ".join(trial.stderr.split())[-200:]
    raise InputError(
        tr(
            f"No sandbox can run here ({cause}). Use Linux with bubblewrap 0.7 or newer, or pass "
            "--no-sandbox to run students' code with your own rights.",
            f"这里无法运行沙箱（{cause}）。请使用装有 bubblewrap 0.7 或更新版本的 Linux，"
            "或者加上 --no-sandbox，以你本人的权限运行学生代码。",
        )
    )
