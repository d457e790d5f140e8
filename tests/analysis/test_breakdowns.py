"""Scores in parts."""

import numpy as np
import pytest

from offkey import OffkeyError, evaluate
from offkey.analysis.aspects import aspect_named, read_metadata
from offkey.analysis.breakdowns import break_down
from offkey.analysis.concordance import concordance, pattern_for
from offkey.campaigns.loading import load
from offkey.files.source import file_at
from offkey.model import total
from offkey_gui.samples import samples
from offkey_gui.state import Listing
from tests.support.damage import corpus

TEXT = "one two three four five"


@pytest.fixture
def run():
    key = [(name, *span, "X") for name in ("a1", "a2", "b1") for span in ((0, 3), (8, 18))]
    own = [("a1", 0, 3, "X"), ("a1", 8, 13, "X"), ("a2", 0, 3, "X"), ("a2", 8, 18, "X"), ("b1", 19, 23, "X")]
    return evaluate(key, own, text=dict.fromkeys(("a1", "a2", "b1"), TEXT)).runs[0]


def parts(run, name, metadata=None):
    shares = break_down(run, aspect_named(name, run, metadata)).shares
    return {each.name: (each.row.counts.tp, each.row.counts.fp, each.row.counts.fn) for each in shares}


def test_a_near_miss_is_divided_between_its_two_lengths(run):
    assert parts(run, "length") == {"1 word": (2, 2, 1), "2 words": (1, 0, 2)}


def test_by_position_and_by_name(run):
    assert parts(run, "position") == {"first fifth": (2, 0, 1), "second fifth": (1, 1, 2), "last fifth": (0, 1, 0)}
    assert parts(run, "name:^(a)") == {"a": (3, 1, 1), "(no match)": (0, 1, 2)}


def test_a_part_in_one_document_has_no_interval(run):
    first, second = break_down(run, aspect_named("name:^.", run)).shares
    assert (first.intervals["f1"], second.intervals) == ((0.5, 1), {})


@pytest.mark.parametrize("name", samples())
@pytest.mark.parametrize("by", ["label", "name:.$"])
def test_the_parts_add_up_to_the_headline(name, by):
    run = load(samples()[name].inputs).runs[0]
    shares = break_down(run, aspect_named(by, run)).shares
    assert total(each.row.counts for each in shares)[:4] == pytest.approx(run.headline.counts[:4])


def test_intervals_agree_with_a_plain_bootstrap():
    made = corpus(0)
    run = evaluate(made.key, made.run, text=made.texts).runs[0]
    (share,) = break_down(run, aspect_named("name:^.", run)).shares
    counts, random = np.array([run.counts(unit)[:4] for unit in run.units]), np.random.default_rng(5)
    sums = np.array([counts[random.integers(len(counts), size=len(counts))].sum(axis=0) for _ in range(4000)])
    assert share.intervals["f1"] == pytest.approx(
        np.quantile(2 * sums[:, 2] / sums[:, :2].sum(axis=1), [0.025, 0.975]), abs=0.01
    )


@pytest.mark.parametrize(
    "content",
    [
        "doc\tSite\na1\tNorth\na2\tSouth\nz\tEast\n",
        "\ufeffOur notes\r\n\r\nSite;File\r\nNorth;texts/A1.txt\r\nSouth ;a2.txt\r\nEast;z\r\n",
    ],
)
def test_metadata_as_people_save_it(run, tmp_path, content):
    (tmp_path / "m.csv").write_bytes(content.encode())
    metadata = read_metadata(file_at(tmp_path / "m.csv"), run)
    assert parts(run, "site", metadata) == {"North": (1, 1, 1), "South": (2, 0, 0), "(not in the table)": (0, 1, 2)}
    assert metadata.note == "1 row of the table names no document that is scored."


@pytest.mark.parametrize(
    ("content", "message"),
    [("a1,N\na2,S\n", "needs a header"), ("d,s\na1,N\na1,S\n", "listed twice"), ("d,s\nx,N\n", "No column names")],
)
def test_doubtful_metadata_is_refused(run, tmp_path, content, message):
    (tmp_path / "m.csv").write_text(content)
    with pytest.raises(OffkeyError, match=message):
        read_metadata(file_at(tmp_path / "m.csv"), run)


@pytest.mark.parametrize(
    ("by", "message"), [("name:(", "not a regular"), ("property:Z", "no properties"), ("z", "Choose one")]
)
def test_what_cannot_divide_is_refused(run, by, message):
    with pytest.raises(OffkeyError, match=message):
        aspect_named(by, run)


def test_every_place_of_some_words_says_what_each_side_made_of_it(run):
    def places(words, whole=True):
        found = concordance(run, Listing(run).by_document, pattern_for(words), whole)
        return [(each.key, each.run) for each in found.occurrences]

    assert places("THREE") == [("inside X", "X"), ("inside X", "inside X"), ("inside X", "nothing")]
    assert places("four  five") == [("partly X", "nothing"), ("partly X", "partly X"), ("partly X", "partly X")]
    assert (places("hree"), len(places("hree", False))) == ([], 3)
