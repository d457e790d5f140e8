"""How many spans come back when real keys are damaged in each way and checked with no key."""

import random
from collections import Counter

import offkey
from offkey.offsets.checking import check_offsets
from tests.benchmarks.timing import Figure, not_measured
from tests.support import DATA
from tests.support.damage import DAMAGE, UNTIDY, in_documents, write_table

KEYS = {
    "SympTEMIST": "spans/symptemist/gold.tsv",
    "BC5CDR": "spans/bc5cdr/CDR_sample.gold.PubTator",
    "Newswire": "timenorm/gold/Newswire",
}
TIDY = ("UTF-8 bytes", "CRLF counted as two", "inclusive ends", "one-based counting", "constant shift of +412")
WAYS = {name: DAMAGE[name][0] for name in (*TIDY, "blank space squeezed")} | UNTIDY


def real_key(path):
    """In the order of the text, as a tagger writes them."""
    run = offkey.evaluate(DATA / path, DATA / path).runs[0]
    rows = sorted({(a.document, *a.spans[0][:2], a.label) for a in run.key.annotations() if len(a.spans) == 1})
    return {name: run.text(name) for name, *_ in rows}, rows


def outcomes(folder, texts, rows, damage, with_words):
    table = write_table(folder / "run.tsv", texts, rows, damage, with_words)
    run = offkey.evaluate(None, table, text=texts).runs[0]
    moved = {old: new for each in check_offsets(run).diagnoses for old, new in each.edits.replaced.items()}
    counts = Counter()
    for each in run.side.annotations():
        right, place = rows[each.line - 2][1:3], moved.get(each, each).spans[0][:2]
        state = "sound" if each.spans[0][:2] == right else "displaced"
        counts[state] += 1
        counts[state, "right" if place == right else "wrongly moved" if each in moved else "left"] += 1
    return counts


def measure(folder):
    if not DATA.is_dir():
        yield not_measured("Mending offsets")
        return
    keys, sound = list(map(real_key, KEYS.values())), Counter()
    for with_words, least in ((True, 0.97), (False, 0.9)):
        for name, damage in WAYS.items():
            if name == "anchored on its words" and not with_words:
                continue
            by_share = []
            for share in (1, 1 / 3, 0):
                by_share.append(Counter())
                for texts, rows in keys:
                    hit = sorted({row[0] for row in rows if damage(row[0], texts[row[0]], *row[1:3]) != row[1:3]})
                    names = random.Random(0).sample(hit, max(round(share * len(hit)), 1)) if hit else ()
                    by_share[-1] += outcomes(folder, texts, rows, in_documents(damage, names), with_words)
            whole = sum(by_share, Counter())
            sound += whole
            back = [each["displaced", "right"] / each["displaced"] for each in by_share]
            wrong = whole["displaced", "wrongly moved"] / whole["displaced"]
            measured = f"{', '.join(f'{share:.1%}' for share in back)}; {wrong:.1%} moved wrongly"
            title = f"Mending, {'with' if with_words else 'no'} text column: {name}"
            yield Figure(title, measured, f"≥ {least:.0%}", min(back) >= least)
    moved = sound["sound", "wrongly moved"]
    yield Figure(
        "Mending: sound spans that move",
        f"{moved} of {sound['sound']:,}",
        "≤ 1 in 1,000",
        1000 * moved <= sound["sound"],
    )
