import pytest

import offkey
from offkey.offsets.checking import check_offsets
from offkey.offsets.mending import Asked

SOUND = [
    ("timenorm/gold", "timenorm/runs/chrono"),
    ("spans/symptemist/gold.tsv", "spans/symptemist/bsc-bio-ehr-es.tsv"),
    ("spans/symptemist/gold.tsv", "spans/symptemist/multilingual-e5-base.tsv"),
    ("spans/bc5cdr/CDR_sample.gold.PubTator", "spans/bc5cdr/CDR_sample.test.DNER.PubTator"),
    (None, "timenorm/gold/Newswire"),
    (None, "models/pud/pipeline-simple.jsonl"),
]


@pytest.mark.parametrize(("key", "run"), SOUND)
def test_sound_files_get_no_diagnosis(data, key, run):
    assert check_offsets(offkey.evaluate(key and data / key, data / run).runs[0]).diagnoses == []


def test_shifts_are_not_guessed_for_a_run_that_they_would_leave_largely_wrong(data):
    run = offkey.evaluate(data / "timenorm/gold", data / "timenorm/runs/heideltime-baseline").runs[0]
    assert [each.cause for each in check_offsets(run).diagnoses] == ["unexplained"]


def test_widening_cut_words_is_scored_apart_from_the_correction(data):
    run = offkey.evaluate(data / "spans/symptemist/gold.tsv", data / "spans/symptemist/XLM-R_Galen.tsv").runs[0]
    corrected, widened = (each.record() for each in check_offsets(run, asked=Asked(snaps=True)).diagnoses)
    assert round(corrected["f1_after"], 3) == round(widened["f1_before"], 3) == 0.479
    assert widened["f1_after"] >= 0.53
