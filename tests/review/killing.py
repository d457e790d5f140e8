"""Kills a process at random moments while it records verdicts, and counts what became of them.

It is a program of its own because it forks, which is not safe once Qt has started threads.
"""

import itertools
import os
import random
import signal
import sys
import time
from pathlib import Path

from offkey.measures.verdicts import Verdict
from offkey.review.decision import Decision, Subject, now
from offkey.review.review_file import ReviewFile

GROUP = 3


def record_for_ever(path, life, pipe):
    review = ReviewFile(path)
    for number in itertools.count():
        name = f"{life}.{number}"
        subjects = (Subject(name, run=(f"1{each:016}",)) for each in range(GROUP))
        review.record([Decision(subject, Verdict.RUN_RIGHT, "Ann", now()) for subject in subjects], "Ann")
        os.write(pipe, f"{name}\n".encode())


def main(path, kills):
    rng = random.Random(0)
    acknowledged, lost, torn, interrupted = set(), set(), set(), 0
    for life in range(kills):
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                record_for_ever(path, life, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            first = pipe.readline()
            time.sleep(rng.uniform(0, 0.005))
            os.kill(child, signal.SIGKILL)
            assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "it ended by itself"
            acknowledged.update((first + pipe.read()).split())
        interrupted += any(Path(f"{path}-journal").read_bytes()[:28])
        with ReviewFile(path) as review:
            lost |= acknowledged - review.decisions.keys()
            torn |= {name for name, decisions in review.decisions.items() if len(decisions) != GROUP}
    print(kills, len(acknowledged), interrupted, len(lost), len(torn))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
