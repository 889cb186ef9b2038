"""One kernel that runs a student's cells within limits, and is killed when it breaks one."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import psutil
from jupyter_client import BlockingKernelClient

from wordle_lib.grading.handin import CannotGrade
from wordle_lib.grading.sandbox import sandboxed

KEPT_TEXT = 10_000  # characters of a cell's output; the rest is cut
MAX_TEXT = 200_000_000  # past this the cell is stopped
START_SECONDS = 120


@dataclass(frozen=True)
class Limits:
    timeout: float = 60  # seconds a cell
    memory_mb: int = 2048
    sandbox: bool = True
    private: tuple[Path, ...] = ()
    cancelled: Event = field(default_factory=Event, repr=False)


@dataclass
class Outcome:
    text: str = ""
    error: tuple[str, str] | None = None  # the exception's name and message
    broke: str | None = None  # time, memory, output or exit: this kernel is of no further use
    idle: bool = False  # all of its output has arrived

    @property
    def passed(self) -> bool:
        return not (self.error or self.broke)


class Kernel:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            self.client = BlockingKernelClient(connection_file=str(folder / "kernel.json"))
            self.client.session.key = secrets.token_hex().encode()
            if os.name == "posix":  # sockets in the folder: the sandbox has no network
                self.client.transport, self.client.ip = "ipc", str(folder / "s")
            self.client.write_connection_file()
            command = [sys.executable, "-m", "wordle_lib.grading.kernel_main"]
            command += [self.client.connection_file, str(limits.memory_mb)]
            command += ["sandbox" if limits.sandbox else "open"]
            parent = str(os.getpid()) if os.name == "posix" else ""  # it exits when we do
            self.process = subprocess.Popen(
                sandboxed(command, folder, limits.private) if limits.sandbox else command,
                cwd=folder,
                env={**os.environ, "JPY_PARENT_PID": parent, "WORDLE_GRADING": "1"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # so that Ctrl-C is never taken for the student's crash
            )
            stack.callback(self._kill)
            self.client.start_channels(stdin=False, hb=False, control=False)
            stack.callback(self.client.stop_channels)
            if self.run("pass", START_SECONDS).broke:
                raise CannotGrade("the grading kernel did not start", "判分用的内核没能启动")
            self.close = stack.pop_all().close

    def run(self, code: str, seconds: float | None = None) -> Outcome:
        """The verdict is the kernel's reply, never the output: a warning is not a failure."""
        request = self.client.execute(
            code, store_history=False, allow_stdin=False, stop_on_error=False
        )
        deadline = time.monotonic() + (seconds or self.limits.timeout)
        outcome, printed, reply = Outcome(), 0, None
        while reply is None:
            if self.limits.cancelled.is_set():
                raise KeyboardInterrupt
            if self.process.poll() is not None:
                return Outcome(outcome.text, broke="exit")
            if time.monotonic() > deadline or printed > MAX_TEXT:
                return Outcome(outcome.text, broke="output" if printed > MAX_TEXT else "time")
            with suppress(Empty):
                message = self.client.get_shell_msg(timeout=0.02)
                reply = message["content"] if _answers(message, request) else None
            printed += self._read_output(request, outcome, wait=0.1 if reply else 0)

        if printed > KEPT_TEXT:
            outcome.text += f"\n[… {printed - KEPT_TEXT:,} more characters]"
        if reply["status"] != "ok":
            outcome.error = _text(reply.get("ename")), _text(reply.get("evalue"))
        if reply.get("ename") == "MemoryError":
            outcome.broke = "memory"
        if any(item.get("source") == "ask_exit" for item in reply.get("payload", [])):
            outcome.broke = "exit"  # exit() lets the cell finish, and would take the next one
        return outcome

    def _read_output(self, request: str, outcome: Outcome, wait: float) -> int:
        """Keep the text that is waiting, and count it. HTML and scripts are dropped."""
        printed, until = 0, time.monotonic() + 0.5
        with suppress(Empty):
            while time.monotonic() < until and not outcome.idle:
                message = self.client.get_iopub_msg(timeout=wait)
                if _answers(message, request):
                    content = message["content"]
                    text = str(content.get("text") or content.get("data", {}).get("text/plain", ""))
                    outcome.text += _text(text)[: KEPT_TEXT - len(outcome.text)]
                    outcome.idle = content.get("execution_state") == "idle"
                    printed += len(text)
        return printed

    def _kill(self) -> None:
        with suppress(psutil.Error):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()
        self.process.kill()
        self.process.wait()


def _answers(message: dict[str, Any], request: str) -> bool:
    return message["parent_header"].get("msg_id") == request


def _text(value: object) -> str:
    """Short, and safe to save as UTF-8."""
    return str(value)[:KEPT_TEXT].encode(errors="replace").decode()
