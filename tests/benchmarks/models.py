"""Tags in memory against seqeval's report, and how grounding grows with the text."""

import gc
import random
import statistics

from seqeval.metrics import classification_report

import offkey
from tests.benchmarks.spans import sentences
from tests.benchmarks.timing import Figure, seconds, speed_up


def tagged(count):
    sides = [], []
    for tokens, *entities in sentences(count * 4):
        for own, found in zip(sides, entities, strict=True):
            tags = ["O"] * len(tokens)
            for first, stop, label in found:
                tags[first:stop] = [f"B-{label}", *[f"I-{label}"] * (stop - first - 1)]
            own.append(tags)
    return sides


def rewritten(characters):
    """A key of one document, and a tagged copy in which one word in twenty is dropped, changed or in capitals."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(2, 8))) for _ in range(5_000)]
    # As in a language, a few words make up much of the text.
    words = rng.choices(vocabulary, [1 / rank for rank in range(1, 5_001)], k=characters // 6)
    spans, copy, offset = [], [], 0
    for number, word in enumerate(words):
        if number % 15 == 7:
            spans.append([offset, offset + len(word), "PER"])
            copy.append(f"<PER>{word}</PER>")
        else:
            copy.append(rng.choice(["", word.upper(), rng.choice(vocabulary)]) if rng.random() < 0.05 else word)
        offset += len(word) + 1
    return [{"text": " ".join(words), "spans": spans}], [" ".join(copy)]


def scoring_time(key, run):
    # Or each run would pay for clearing up the one before.
    gc.collect()
    return seconds(lambda: offkey.evaluate(key, run).headline)


def report_time(key, run):
    gc.collect()
    return seconds(lambda: classification_report(key, run))


def measure(folder):
    key, run = tagged(50_000)
    rounds = [(scoring_time(key, run), report_time(key, run)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield speed_up("`offkey.evaluate`, 50,000 tagged sentences in memory", ours, theirs, "seqeval's report", 5)

    small, large = (
        statistics.median(scoring_time(*inputs) for _ in range(3)) for inputs in map(rewritten, (10**5, 10**6))
    )
    measured = f"{large:.1f} s, {large / small:.1f}× that of a tenth"
    yield Figure("Grounding a rewritten copy of 1 MB", measured, "≤ 12×", large / small <= 12)
