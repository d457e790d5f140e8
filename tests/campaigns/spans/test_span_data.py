from collections import namedtuple

import pytest

from offkey import OffkeyError, evaluate
from tests.support.spans import KEY, RUN, TEXTS, corpus, counts, messages, own

NAMES = ["document", "start", "end", "label"]


def frame(spans, columns=NAMES):
    from pandas import DataFrame

    return DataFrame(spans, columns=columns)


SHAPES = {
    "tuples": list,
    "generator": iter,
    "named tuples": lambda spans: [namedtuple("Row", "label end start doc")(*span[::-1]) for span in spans],
    "dictionaries": lambda spans: [dict(zip(NAMES, span, strict=True)) for span in spans],
    "by document": lambda spans: {name: [span[:3] for span in own(spans, name)] for name in TEXTS},
    "a list for each document": lambda spans: [[span[:3] for span in own(spans, name)] for name in TEXTS],
    "spaCy's training data": lambda spans: [
        (text, {"entities": [span[:3] for span in own(spans, name)]}) for name, text in TEXTS.items()
    ],
    "frame": frame,
    "frame of floats, indexed": lambda spans: frame(spans).astype({"start": float}).set_index("document"),
    "frame with no names": lambda spans: frame(spans, None),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape(shape):
    evaluation = evaluate(SHAPES[shape](KEY), SHAPES[shape](RUN))
    assert (counts(evaluation.headline), evaluation.problems) == ((2, 3, 3), [])


def test_the_spans_of_one_text():
    assert counts(evaluate([(0, 3, "PER"), (5, 9, "LOC")], [(0, 3, "PER")]).headline) == (1, 0, 1)


@pytest.mark.parametrize("shape", ["tuples", "by document", "a list for each document", "frame"])
def test_a_model_that_finds_nothing_scores_zero(shape):
    for nothing in (SHAPES[shape]([]), []):
        assert counts(evaluate(SHAPES[shape](KEY), nothing).headline) == (0, 0, 5)


def test_a_frame_against_a_file_with_texts_in_memory(tmp_path):
    key, _ = corpus(tmp_path)
    run = frame(RUN, ["story", "from", "to", "kind"])
    evaluation = evaluate(
        key, run, text=TEXTS, columns={"document": "story", "start": "from", "end": "to", "label": "kind"}
    )
    assert evaluation.judgments()["outcome"].tolist() == ["TP", "FP+FN", "FP+FN", "TP", "FN", "FP"]
    assert evaluation.scores().set_index("measure").loc["exact", "f1"] == pytest.approx(0.4)


def test_a_faulty_item_is_named_by_its_number():
    for run in (frame([RUN[0], ("a", None, 3, "PER")]), [RUN[0], ("a", None, 3, "PER")]):
        assert "run:2: The span's start is missing." in messages(evaluate(KEY, run))


@pytest.mark.parametrize(
    ("run", "message"), [(7, "not int"), ([7], "not a span"), ([["O"], "oops"], "not a list of tags")]
)
def test_what_is_not_spans_is_refused(run, message):
    with pytest.raises(OffkeyError, match=message):
        evaluate(KEY, run)
