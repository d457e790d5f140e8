"""TimeML and Track 2, whole processes. The TempEval-3 toolkit needs Python 2 and Java, so no peer is run."""

import random

from tests.benchmarks.timing import OFFKEY, Figure, not_measured, process_cost
from tests.support import DATA
from tests.support.timeml import document, events, write_pair

LINKS = 5_000


def true_relation(first, second):
    if first == second:
        return "SIMULTANEOUS"
    if first[1] < second[0] or second[1] < first[0]:
        return "BEFORE" if first < second else "AFTER"
    if (first[0] - second[0]) * (first[1] - second[1]) < 0:
        return "INCLUDES" if first[0] < second[0] else "IS_INCLUDED"
    return None


def linked_document(size, reach, wrong, seed):
    """Links join events at most `reach` apart, and are true of one timeline but for a share that is `wrong`."""
    world, rng, links = random.Random(0), random.Random(seed), {}
    starts = [index + world.randint(-20, 20) for index in range(size)]
    times = [(start, start + world.choice([1, 1, 3, 30])) for start in starts]
    while len(links) < LINKS:
        first = rng.randrange(size)
        second = first + rng.randint(1, reach)
        if second < size and (relation := true_relation(times[first], times[second])):
            links[first, second] = rng.choice(["BEFORE", "AFTER", "INCLUDES"]) if rng.random() < wrong else relation
    return document(events(size), ",".join(f"e{a + 1} {relation} e{b + 1}" for (a, b), relation in links.items()))


def chain_document(step):
    links = ",".join(f"e{index} BEFORE e{index + step}" for index in range(1, LINKS + 1))
    return document(events(LINKS + 2), links)


def within_two_seconds(name, *arguments):
    seconds = process_cost([*OFFKEY, *arguments]).seconds
    return Figure(name, f"{seconds:.2f} s", "≤ 2 s", seconds <= 2)


def measure(folder):
    shapes = {
        "one chain": (chain_document(1), chain_document(2)),
        "among 2,000 events": (linked_document(2_000, 10, 0, 1), linked_document(2_000, 10, 0.1, 2)),
        "among 150 events": (linked_document(150, 150, 0, 1), linked_document(150, 150, 0.1, 2)),
    }
    for index, (shape, sides) in enumerate(shapes.items()):
        pair = write_pair(folder / str(index), *sides)
        yield within_two_seconds(f"TimeML, 5,000 links a side in one document, {shape}", "score", *pair)
    if not DATA.is_dir():
        yield not_measured("TimeML and Track 2 on real files")
        return
    gold = DATA / "timeml/gold"
    yield within_two_seconds("TimeML, 78 files against themselves, `offkey score`", "score", gold, gold)
    yield within_two_seconds("TimeML, the same, `offkey as`", "as", "TE3-evaluation", gold, gold)

    score = [*OFFKEY, "score", DATA / "timenorm/gold/Newswire", DATA / "timenorm/runs/chrono"]
    one = process_cost(score).seconds
    two = process_cost([*score, "--task", "intervals", "--dct", DATA / "intervals/dct"]).seconds
    yield Figure("Track 2 against Track 1", f"{two / one:.2f}× ({two:.2f} s; {one:.2f} s)", "≤ 2×", two <= 2 * one)
