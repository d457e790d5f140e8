"""Diagnosing offsets, against scoring the same files."""

import time

import offkey
from offkey.campaigns.loading import collector_paused
from offkey.offsets.checking import check_offsets
from tests.benchmarks.timing import OFFKEY, Figure, not_measured, process_cost
from tests.support import DATA
from tests.support.damage import DAMAGE, UNTIDY, corpus, in_documents, write_table, write_texts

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


def against_scoring(folder, made, damage, with_words):
    texts = write_texts(folder / f"texts{len(made.key)}", made.texts)
    key = write_table(folder / "key.tsv", made.texts, made.key)
    run = write_table(folder / "run.tsv", made.texts, made.run, damage, with_words)
    scoring, result = cpu_seconds(scored, key, run, texts)
    spent, records = cpu_seconds(lambda run: [each.record() for each in check_offsets(run).diagnoses], result)
    assert records and records[0]["explained"] > records[0]["suspect"] / 2
    return spent, scoring


def untidy(folder):
    made = corpus(0, documents=300, spans=100)
    short, long = (corpus(0, documents=1, spans=spans) for spans in (2_500, 25_000))
    for cause in ("shift from part-way", "token numbers", "counted from each sentence", "anchored on its words"):
        for with_words in (True, False)[: 1 + (cause != "anchored on its words")]:
            spent, scoring = against_scoring(
                folder, made, in_documents(UNTIDY[cause], list(made.texts)[::3]), with_words
            )
            name = f"Diagnosis, 30,000 spans, a third {cause}, {'with' if with_words else 'no'} text column"
            yield Figure(name, f"{spent / scoring:.1f}× the scoring ({spent:.2f} s)", "≤ 5×", spent <= 5 * scoring)
        (tenth, _), (whole, scoring) = (against_scoring(folder, each, UNTIDY[cause], True) for each in (short, long))
        measured = f"{whole / tenth:.1f}× a tenth of it, {whole / scoring:.1f}× the scoring ({whole:.2f} s)"
        yield Figure(
            f"Diagnosis, one document of 1 MB, {cause}", measured, "≤ 12×, ≤ 5×", whole <= min(12 * tenth, 5 * scoring)
        )


def measure(folder):
    yield from untidy(folder)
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
