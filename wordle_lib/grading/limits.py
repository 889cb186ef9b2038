"""What a student's code may use, and the watch that stops it there."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

TICK = 0.2  # seconds between two looks at the process
PATIENCE = 5  # code may wait this many times as long as it may compute
LEAST_WAIT = 60


@dataclass(frozen=True)
class Limits:
    timeout: float = 60  # seconds of CPU time for a cell, or for the calls of one check
    memory_mb: int = 2048
    sandbox: bool = True
    private: tuple[Path, ...] = ()  # folders that the sandbox must not show


@dataclass
class Allowance:
    seconds: float
    computed: float = 0
    waited: float = 0

    @property
    def used(self) -> float:
        """As a share: at 1 the code is stopped."""
        may_wait = max(LEAST_WAIT, PATIENCE * self.seconds)
        return max(self.computed / self.seconds, self.waited / may_wait)


class Watch:
    """Counts the CPU time of a process and its children, and the time in which they only wait.

    Waiting is counted in ticks, not read from a clock, and a process that is ready to run is not
    waiting. So time in which the machine is paused, asleep or busy with others counts for nothing.
    """

    def __init__(self, pid: int, kill: Callable[[], None]) -> None:
        self.pid, self.kill = pid, kill
        self.allowance: Allowance | None = None
        self.expired, self.closed = False, Event()
        Thread(target=self._keep, daemon=True).start()

    @contextmanager
    def allowing(self, allowance: Allowance) -> Iterator[None]:
        self.allowance = allowance
        try:
            yield
        finally:
            self.allowance = None

    def _keep(self) -> None:
        before, watched = 0.0, None
        while not self.closed.wait(TICK):
            seconds, running = _activity(self.pid)
            if (allowance := self.allowance) and allowance is watched:
                allowance.computed += max(0.0, seconds - before)
                allowance.waited += 0 if running else TICK
                if allowance.used >= 1:
                    self.expired = True
                    return self.kill()
            before, watched = seconds, allowance


def family(pid: int) -> list[psutil.Process]:
    """A process and all that it has started."""
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


def kill_all(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):  # it may have ended meanwhile
            process.kill()


def _activity(pid: int) -> tuple[float, bool]:
    seconds, running = 0.0, False
    for process in family(pid):
        with suppress(psutil.Error), process.oneshot():
            seconds += sum(process.cpu_times()[:4])  # its own, and that of children that ended
            # Only Linux tells a process that is queuing for a core from one that is asleep.
            running |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
    return seconds, running
