"""The program's entry point."""

import gc
import os
import sys


def main() -> None:
    # We do no linear algebra worth a thread, and starting OpenBLAS's costs CPU on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000)  # importing makes many objects and no garbage
    sys.set_int_max_str_digits(0)  # counts have any number of digits
    try:
        from puzzlec.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if "threading" in sys.modules and any(t.daemon for t in sys.modules["threading"].enumerate()):
        # A worker is still inside a solver, which must not see the interpreter torn down.
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
