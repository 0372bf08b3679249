"""Run a command and report what it cost."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    cpu: float
    wall: float
    peak_mb: float


def measure(command: Sequence[str | Path], cap: float, cwd: Path | None = None) -> Run:
    """Run `command`, killing its process group after `cap` seconds."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, cwd=cwd, start_new_session=True
        )
        killer = threading.Timer(cap, os.killpg, (child.pid, signal.SIGKILL))
        killer.start()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
        killer.cancel()
        out.seek(0)
        err.seek(0)
        cpu = usage.ru_utime + usage.ru_stime
        return Run(child.returncode, out.read(), err.read(), cpu, wall, usage.ru_maxrss / 1024)
