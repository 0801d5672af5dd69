"""Turns a failure into one line and an exit status, which is never 0 or 1: those are answers.

This needs only the standard library, since it must also report that another could not load.
"""

import errno
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from puzzlec.cli.console import ReaderGone, is_closed_pipe, note
from puzzlec.compiler.errors import CannotStart, CardFault, PuzzlecError
from puzzlec.compiler.libraries import being_imported, cannot_load, library_at_fault

BAD_REQUEST, EXHAUSTED, INTERNAL, INTERRUPTED, READER_GONE = 2, 3, 70, 130, 141
_DISK_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_SHORTAGES = *_DISK_FULL, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN
_OF_WRITING = *_DISK_FULL, errno.EIO, errno.EBADF


def reported(error: BaseException) -> int:
    """Say what went wrong, and return the exit status."""
    status, message = _diagnosis(error)
    tell(error, message)
    return status


def tell(error: BaseException, message: str) -> None:
    with suppress(OSError):  # standard error may be what failed
        if os.environ.get("PUZZLEC_TRACEBACK", "") not in ("", "0"):
            note("".join(traceback.format_exception(error)).rstrip())
        if message:
            note(f"error: {message}")


def _diagnosis(error: BaseException) -> tuple[int, str]:
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED, ""
    if isinstance(error, ReaderGone):
        return READER_GONE, ""
    if library := library_at_fault(error):
        error = cannot_load(library, error)
    if isinstance(error, PuzzlecError):
        return EXHAUSTED if isinstance(error, CannotStart | CardFault) else BAD_REQUEST, str(error)
    if isinstance(error, MemoryError):
        return EXHAUSTED, "out of memory"
    if isinstance(error, RuntimeError) and "can't start new thread" in str(error):
        return EXHAUSTED, "cannot start a thread; allow more memory or processes"
    if isinstance(error, OSError) and error.errno:
        return _of_the_system(error)
    words = " ".join(str(error).split())[:300]
    what = f"{type(error).__name__}: {words}" if words else type(error).__name__
    return INTERNAL, f"internal error ({what}); set PUZZLEC_TRACEBACK=1 to see where"


def _of_the_system(error: OSError) -> tuple[int, str]:
    if is_closed_pipe(error):
        return READER_GONE, ""
    status = EXHAUSTED if error.errno in _SHORTAGES else BAD_REQUEST
    if error.filename:
        return status, f"{error.filename}: {error.strerror}"
    if error.errno in _OF_WRITING:
        return status, f"the output: {error.strerror}"
    return status, str(error.strerror)


@contextmanager
def native_exits_caught() -> Iterator[None]:
    """OpenBLAS calls C's `exit(1)` when it is short of memory, and no exception is raised.

    So a handler in the C library changes the status. Only glibc is known to take one back.
    """
    import ctypes

    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if libc is None or not hasattr(libc, "gnu_get_libc_version"):
        yield
        return
    armed, process = True, os.getpid()

    def on_exit(_: object) -> None:
        if armed and os.getpid() == process:
            _end_for_a_library()

    handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_exit)
    libc.__cxa_atexit(handler, None, handler)
    try:
        yield
    finally:
        armed = False
        libc.__cxa_finalize(handler)  # calls the handler, and forgets it


def _end_for_a_library() -> None:
    status = INTERNAL
    try:
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
        if libraries := list(being_imported(frames)):
            status = EXHAUSTED
            note(f"error: {cannot_load(libraries[-1], OSError('it ended the program'))}")
        else:
            note("error: internal error (a native library ended the program)")
    finally:
        os._exit(status)
