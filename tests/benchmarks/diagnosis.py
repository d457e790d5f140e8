"""Diagnosing offsets, against scoring the same files."""

import time

import offkey
from offkey.campaigns.loading import collector_paused
from offkey.offsets.checking import check_offsets
from tests.benchmarks.timing import OFFKEY, Figure, not_measured, process_cost
from tests.support import DATA
from tests.support.damage import DAMAGE, corpus, write_table, write_texts

CASES = [
    ("inclusive ends", True),
    ("UTF-8 bytes and constant shift of +25", False),
    ("shift by document", True),
    ("shift by document", False),
]


def cpu_seconds(work, *arguments):
    started = time.process_time()
    with collector_paused():
        result = work(*arguments)
    return time.process_time() - started, result


def scored(key, run, texts):
    """What `offkey score` works out, before it glances at the offsets."""
    result = offkey.evaluate(key, run, text=texts).runs[0]
    assert result.rows
    return result


def measure(folder):
    made = corpus(0, documents=2_000, spans=100)
    texts = write_texts(folder / "texts", made.texts)
    key = write_table(folder / "key.tsv", made.texts, made.key)
    for cause, with_words in [("", True), *CASES]:
        run = write_table(folder / "run.tsv", made.texts, made.run, DAMAGE[cause][0] if cause else None, with_words)
        scoring, result = cpu_seconds(scored, key, run, texts)
        spent, records = cpu_seconds(lambda run: [each.record() for each in check_offsets(run).diagnoses], result)
        assert [record["cause"] for record in records] == [cause] * bool(cause)
        name = f"Diagnosis, 200,000 spans, {cause or 'no fault'}, {'with' if with_words else 'no'} text column"
        measured = f"{spent / scoring:.1f}× the scoring ({spent:.2f} s; scoring {scoring:.2f} s)"
        yield Figure(name, measured, "≤ 5×", spent <= 5 * scoring)

    name = "`offkey score` on XLM-R_Galen, with its diagnosis"
    if not DATA.is_dir():
        yield not_measured(name)
        return
    real = DATA / "spans/symptemist"
    spent = process_cost([*OFFKEY, "score", real / "gold.tsv", real / "XLM-R_Galen.tsv"]).seconds
    yield Figure(name, f"{spent:.2f} s", "≤ 1 s", spent <= 1)
