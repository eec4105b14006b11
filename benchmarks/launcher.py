"""launcher.py FIGURES SECONDS COMMAND...: run it, and write its status, times and peak memory.

A child's peak memory starts at its parent's, so the parent must be this small process and not a
benchmark that holds tables.
"""

import os
import signal
import sys
import time


def main(figures: str, limit: str, *command: str) -> None:
    started = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, float(limit))
    _, status, usage = os.wait4(child, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    seconds = time.perf_counter() - started
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = usage.ru_utime + usage.ru_stime
    with open(figures, "w") as file:  # noqa: PTH123 - pathlib would make this process larger
        print(os.waitstatus_to_exitcode(status), seconds, peak_bytes, cpu, file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
