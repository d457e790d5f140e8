"""Span scoring against nervaluate and seqeval, whole processes, and how it grows with the corpus."""

import random
import sys

from tests.benchmarks.timing import OFFKEY, Figure, in_turns, process_cost, speed_up

LABELS = ("PER", "LOC", "ORG", "MISC")
SPANS_IN_A_DOCUMENT = 50

NERVALUATE = """
import csv, sys
from nervaluate import Evaluator

def read(path):
    documents = {}
    with open(path, encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\\t"):
            span = {"label": row["label"], "start": int(row["start"]), "end": int(row["end"]) - 1}
            documents.setdefault(row["document"], []).append(span)
    return documents

key, run = map(read, sys.argv[1:])
labels = sorted({span["label"] for spans in key.values() for span in spans})
results = Evaluator(list(key.values()), [run.get(name, []) for name in key], labels, loader="dict").evaluate()
print(results["overall"]["strict"].f1)
"""

SEQEVAL = """
import sys
from seqeval.metrics import classification_report

def read(path):
    with open(path, encoding="utf-8") as stream:
        blocks = stream.read().strip().split("\\n\\n")
    return [[line.split()[-1] for line in block.split("\\n")] for block in blocks]

print(classification_report(*map(read, sys.argv[1:])))
"""


def sentences(spans):
    """Each is its tokens, then each side's entities as (first, stop, label). A fifth of the run is wrong."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyzé", k=rng.randint(2, 8))) for _ in range(20_000)]
    for _ in range(spans // 4):
        key = [(first, first + rng.randint(1, 2), rng.choice(LABELS)) for first in (rng.randrange(3), 8)]
        run = []
        for first, stop, label in key:
            wrong = [(first, stop + 1, label), (first, stop, rng.choice(LABELS)), (first + 3, first + 4, label)]
            run.append(rng.choice(wrong) if rng.random() < 0.2 else (first, stop, label))
        yield rng.choices(words, k=16), key, run


def tables(folder, spans):
    """Key and run hold half of the spans each."""
    folder.mkdir()
    lines = [["document\tstart\tend\tlabel\ttext\n"] for _ in range(2)]
    offset = 0
    for number, (tokens, *sides) in enumerate(sentences(spans)):
        document, place = divmod(number, SPANS_IN_A_DOCUMENT // 2)
        offset *= place > 0
        for own, entities in zip(lines, sides, strict=True):
            for first, stop, label in entities:
                start, text = offset + sum(map(len, tokens[:first])) + first, " ".join(tokens[first:stop])
                own.append(f"doc{document:05}\t{start}\t{start + len(text)}\t{label}\t{text}\n")
        offset += len(" ".join(tokens)) + 1
    return written(folder, lines, "tsv")


def columns(folder, spans):
    folder.mkdir()
    lines = [[], []]
    for tokens, *sides in sentences(spans):
        for own, entities in zip(lines, sides, strict=True):
            tags = ["O"] * len(tokens)
            for first, stop, label in entities:
                tags[first:stop] = [f"B-{label}", *[f"I-{label}"] * (stop - first - 1)]
            own.append("".join(f"{token} {tag}\n" for token, tag in zip(tokens, tags, strict=True)) + "\n")
    return written(folder, lines, "conll")


def written(folder, sides, ending):
    paths = [folder / f"{name}.{ending}" for name in ("key", "run")]
    for path, lines in zip(paths, sides, strict=True):
        path.write_text("".join(lines), encoding="utf-8")
    return paths


def measure(folder):
    for title, write, peer, script, at_least in (
        ("Tables", tables, "nervaluate", NERVALUATE, 4),
        ("CoNLL", columns, "seqeval", SEQEVAL, 8),
    ):
        paths = write(folder / peer, 200_000)
        theirs, ours = in_turns([sys.executable, "-c", script, *paths], [*OFFKEY, "score", *paths])
        yield speed_up(f"{title}, 200,000 spans, `offkey score`", ours.seconds, theirs.seconds, peer, at_least)

    small, large = (
        process_cost([*OFFKEY, "score", *tables(folder / str(spans), spans)], repeats=1) for spans in (10**5, 10**6)
    )
    name = "Tables, a million spans in 10,000 documents"
    growth = large.seconds / small.seconds
    yield Figure(f"{name}, time", f"{large.seconds:.1f} s, {growth:.1f}× that of a tenth", "≤ 12×", growth <= 12)
    yield Figure(f"{name}, memory", f"{large.megabytes:,.0f} MB", "≤ 300 MB", large.megabytes <= 300)
