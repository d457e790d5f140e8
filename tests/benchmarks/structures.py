"""Coreference against scorch, a book's worth of chains, and relations against as many spans."""

import random
import sys

from tests.benchmarks.spans import written
from tests.benchmarks.timing import OFFKEY, Figure, in_turns, process_cost, speed_up

WORDS_IN_A_SENTENCE = 20
WORDS_FOR_A_MENTION = 8

# scorch scores JSON, which its own converter makes of the files.
SCORCH = """
import sys, tempfile
from scorch import conll, main

with tempfile.TemporaryDirectory() as key, tempfile.TemporaryDirectory() as run:
    conll.main_entry_point([sys.argv[1], key])
    conll.main_entry_point([sys.argv[2], run])
    main.main_entry_point([key, run])
"""


def chains(rng, mentions):
    """Each side's chain for each mention. A few chains are long and most are short, and a fifth of the run is wrong."""
    count = mentions // 4
    key = {place: int(count * rng.random() ** 3) for place in range(mentions)}
    run = {
        place + mentions * (rng.random() < 0.05): rng.randrange(count + count // 4) if rng.random() < 0.15 else chain
        for place, chain in key.items()
    }
    return key, run


def coreference(folder, documents, mentions):
    rng, lines = random.Random(0), ([], [])
    folder.mkdir()
    for number in range(documents):
        name = f"doc{number:04}"
        for own, side in zip(lines, chains(rng, mentions), strict=True):
            at = {place % mentions * WORDS_FOR_A_MENTION + place // mentions: chain for place, chain in side.items()}
            own.append(f"#begin document ({name}); part 000\n")
            for word in range(mentions * WORDS_FOR_A_MENTION):
                mark = f"({at[word]})" if word in at else "-"
                place = word % WORDS_IN_A_SENTENCE
                own.append(f"{name}\t0\t{place}\tw{word % 997}\t{mark}\n" + "\n" * (place == WORDS_IN_A_SENTENCE - 1))
            own.append("#end document\n")
    return written(folder, lines, "conll")


def standoff(folder, spans, relations):
    """A thousand brat documents, each with that many of each on either side. A fifth of the run is wrong."""
    rng, folders = random.Random(0), [folder / side for side in ("key", "run")]
    for wrong, target in zip((0, 0.2), folders, strict=True):
        target.mkdir(parents=True)
        for number in range(1_000):
            labels = ["B" if rng.random() < wrong else "A" for _ in range(max(spans, relations))]
            lines = [f"T{at}\t{'A' if relations else labels[at]} {at * 5} {at * 5 + 4}\tword\n" for at in range(spans)]
            lines += [
                f"R{at}\t{labels[at]} Arg1:T{at % spans} Arg2:T{(at + 1 + at // spans) % spans}\n"
                for at in range(relations)
            ]
            (target / f"{number}.ann").write_text("".join(lines))
            if not wrong:
                (target / f"{number}.txt").write_text("word " * spans)
    return folders


def measure(folder):
    paths = coreference(folder / "news", documents=350, mentions=60)
    scorch = [sys.executable, "-c", SCORCH, *paths]
    theirs, ours = in_turns(scorch, [*OFFKEY, "score", *paths])
    yield speed_up("Coreference, 350 documents, all measures", ours.seconds, theirs.seconds, "scorch", 2)

    paths = coreference(folder / "book", documents=1, mentions=30_000)
    book = process_cost([*OFFKEY, "score", *paths])
    measured, is_met = f"{book.seconds:.1f} s, {book.megabytes:.0f} MB", book.seconds < 5 and book.megabytes < 500
    yield Figure("Coreference, 30,000 mentions in one document", measured, "5 s, 500 MB", is_met)

    spans, relations = in_turns(
        [*OFFKEY, "score", *standoff(folder / "spans", 50, 0)],
        [*OFFKEY, "score", *standoff(folder / "relations", 50, 50), "--measure", "relations"],
    )
    ratio = relations.seconds / spans.seconds
    measured = f"{ratio:.1f}× as many spans ({relations.seconds:.1f} s; {spans.seconds:.1f} s)"
    yield Figure("100,000 relations between 100,000 spans, in brat", measured, "≤ 2×", ratio <= 2)
