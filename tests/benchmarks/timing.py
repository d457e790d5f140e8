"""What benchmarks share. Each module has a `measure(folder)` that yields Figures."""

import statistics
import subprocess
import sys
import time
from typing import NamedTuple

OFFKEY = [sys.executable, "-m", "offkey_gui"]


class Figure(NamedTuple):
    name: str
    measured: str
    target: str = ""
    met: bool | None = None


def not_measured(name):
    return Figure(name, "not measured: ../shared/data is absent")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


# A child's peak memory starts at its parent's, so a small process starts it.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def process_cost(command, repeats=3):
    """Of a whole process, from start to exit: the median run by elapsed time."""
    costs = []
    for _ in range(repeats):
        status, *figures = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *map(str, command)]).split()
        if int(status) not in (0, 1):
            raise subprocess.CalledProcessError(int(status), command)
        costs.append(Cost(*map(float, figures)))
    return statistics.median_low(costs)


def in_turns(*commands, rounds=3):
    """Each one's median cost. Taking turns keeps a slow spell of the machine from falling on one of them alone."""
    costs = [[process_cost(command, repeats=1) for command in commands] for _ in range(rounds)]
    return [statistics.median_low(own) for own in zip(*costs, strict=True)]


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def speed_up(name, ours, peer, peer_name, at_least):
    ratio = peer / ours
    return Figure(name, f"{ratio:.1f}× ({ours:.2f} s; {peer_name} {peer:.2f} s)", f"≥ {at_least}×", ratio >= at_least)


def latency(name, samples, within_ms):
    """Judged by the 95th percentile, since it is the slow ones that people notice."""
    ordered = sorted(sample * 1000 for sample in samples)
    slow = ordered[int(len(ordered) * 0.95)]
    measured = f"median {statistics.median(ordered):.1f} ms, 95th percentile {slow:.1f} ms"
    return Figure(name, measured, f"≤ {within_ms} ms", slow <= within_ms)
