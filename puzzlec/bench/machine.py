"""What the operating system knows about this machine and its processes."""

import platform
import re
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from puzzlec.job import cores

_HAS_PROC = Path("/proc/self/status").exists()


@cache
def description() -> str:
    cpu = platform.processor() or "unknown CPU"
    with suppress(OSError):
        if not _HAS_PROC:
            cpu = _output("sysctl", "-n", "machdep.cpu.brand_string") or cpu
        elif found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            cpu = found[1]
    return f"{cpu}, {cores()} cores, {platform.system()} {platform.machine()}"


def resident_bytes(pid: int) -> int:
    """A process's peak of resident memory; without /proc, its present size. 0 once it is gone.

    `getrusage` will not do: on Linux a new process starts with its parent's peak.
    """
    with suppress(OSError):
        if not _HAS_PROC:
            return int(_output("ps", "-o", "rss=", "-p", str(pid)) or 0) << 10
        status = Path(f"/proc/{pid}/status").read_text(errors="replace")
        return max(map(int, re.findall(r"Vm(?:HWM|RSS):\s*(\d+)", status)), default=0) << 10
    return 0


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
