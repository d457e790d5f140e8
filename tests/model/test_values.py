from dataclasses import replace

import numpy as np
import pytest

from offkey.corpus.request import distinct_names
from offkey.model import Annotation, Counts, OffkeyError, Option, Span, precision_recall, rewrite

DAY = Annotation("doc", "Day", (Span(4, 6),), (("Value", "21"),))
MONTH = Annotation("doc", "Month", (Span(0, 3),), (("Type", "May"), ("Sub", DAY)))


def test_the_fingerprint_recipe_is_fixed_since_reviews_are_stored_against_it():
    assert MONTH.fingerprint == "1ab260515dcd5ffb1"


def test_a_fingerprint_follows_what_is_said_and_nothing_else():
    same = replace(MONTH, id="x", file="f", line=9, confidence=0.5, fields=(("Empty", None), *MONTH.fields[::-1]))
    other = replace(MONTH, fields=(("Type", "May"), ("Sub", replace(DAY, label="Year"))))
    assert same.fingerprint == MONTH.fingerprint != other.fingerprint


def test_rewriting_keeps_links_in_step():
    moved = replace(DAY, spans=(Span(4, 5),))
    assert rewrite([MONTH, DAY], lambda each: moved if each is DAY else each)[MONTH].get("Sub") is moved
    assert rewrite([MONTH, DAY], lambda each: None if each is DAY else each)[MONTH].get("Sub") is None


def test_scoring_works_on_arrays_and_on_nothing():
    scores = precision_recall(Counts(*np.array([[4, 0], [2, 0], [1, 0], [1, 0]])))
    assert scores["f1"].tolist() == pytest.approx([1 / 3, 0])


def test_options_take_what_people_type():
    assert Option("a", "texts", "").parse(" X, Y ,") == ("X", "Y")
    assert Option("a", "choice", "", "one", ("one", "two")).parse("TWO ") == "two"
    with pytest.raises(OffkeyError, match="written with a decimal point"):
        Option("a", "number", "").parse("0,5")


def test_names_are_the_part_of_the_path_that_differs():
    paths = ["gold/News", "runs/chrono/News", "runs/b.tar.gz", "runs/b.tar.gz", []]
    assert distinct_names(paths, ["run"] * 5) == ["gold", "chrono", "b", "b (2)", "run"]
