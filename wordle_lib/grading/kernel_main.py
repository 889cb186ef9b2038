"""What a grading kernel runs first: set its limits, then become ipykernel."""

import os
import sys

MAX_FILE_BYTES = 100_000_000
MAX_PROCESSES = 512


def main(connection_file: str, memory_mb: str, place: str) -> None:
    # Thread pools and memory arenas reserve address space that would count against the limit.
    os.environ.update(
        OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", ARROW_DEFAULT_MEMORY_POOL="system"
    )
    if sys.platform == "linux":
        import resource

        limits = {
            resource.RLIMIT_DATA: int(memory_mb) * 2**20,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        }
        if place == "sandbox":  # outside, this would count all of the user's processes
            limits[resource.RLIMIT_NPROC] = MAX_PROCESSES
            limits[resource.RLIMIT_AS] = 4 * limits[resource.RLIMIT_DATA]  # shared mappings too
        for kind, limit in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if ceiling < 0 else min(limit, ceiling),) * 2)
    # These two take a third of the start-up, for things that grading never does.
    for module in ("debugpy", "jedi"):
        sys.modules[module] = None  # type: ignore[assignment]

    from ipykernel.kernelapp import IPKernelApp

    IPKernelApp.launch_instance(["-f", connection_file, "--HistoryManager.enabled=False"])


if __name__ == "__main__":
    main(*sys.argv[1:])
