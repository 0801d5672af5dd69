"""A simulated NVIDIA card, so that all of our GPU code runs in the tests without one.

`driver.c` stands in for NVIDIA's driver, under the real bindings. It runs our very PTX, which
`translating.py` turns into C. It is harsher than a card: the threads of a warp run one after
another until they must meet, and every access is checked. It says nothing about speed.
"""

import ctypes
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).parent


def _has_a_driver():
    with suppress(OSError):
        return (
            ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1").cuInit(0) == 0
        )
    return False


#: The tests use a real card where there is one.
IS_REAL = _has_a_driver()


class Simulated:
    """Once loaded, it is this process's driver for good. Others find it by the `environment`."""

    def __init__(self, folder):
        path = folder / "libcuda.so.1"
        flags = ["-O1", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1"]
        subprocess.run(["cc", *flags, HERE / "driver.c", "-o", path], check=True)
        self._library = ctypes.CDLL(str(path))
        command = shlex.join([sys.executable, "-S", str(HERE / "translating.py"), str(folder)])
        self.environment = {"LD_LIBRARY_PATH": str(folder), "SIMULATED_COMPILER": command}

    def __getitem__(self, name):
        return ctypes.c_int64.in_dll(self._library, name).value

    def __setitem__(self, name, value):
        ctypes.c_int64.in_dll(self._library, name).value = value
