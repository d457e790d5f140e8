from dataclasses import replace

import pytest

import offkey
from offkey.campaigns.correcting import write_edited
from offkey.model import Annotation, Edits, OffkeyError, Span
from offkey_resources import SAMPLES
from tests.support.anafora import entity, write_pair


def written(evaluation, edits, target):
    write_edited(evaluation, evaluation.key, edits, target)
    return list(offkey.evaluate(target, target).key.annotations())


@pytest.fixture
def linked(tmp_path):
    key = [entity("d", "6,8", "Day", Value="21"), entity("m", "2,5", "Month", Sub="d", Note="")]
    return offkey.evaluate(*write_pair(tmp_path, key, key, "a\r\nMay\r\n21 x"))


def test_only_what_an_edit_touches_changes(tmp_path):
    evaluation = offkey.evaluate(SAMPLES / "anafora/gold", SAMPLES / "anafora/parser")
    year = evaluation.key.units["harbour-notice"][0]
    written(evaluation, Edits({year: replace(year, spans=(Span(37, 40),))}), tmp_path / "out")
    for original in filter(lambda path: path.is_file(), (SAMPLES / "anafora/gold").rglob("*")):
        copy = tmp_path / "out" / original.relative_to(SAMPLES / "anafora/gold")
        assert copy.read_bytes() == original.read_bytes().replace(b">37,41<", b">37,40<")


def test_new_spans_are_written_counting_crlf_as_one(linked, tmp_path):
    day, month = written(
        linked, Edits({(old := linked.key.units["doc"][0]): replace(old, spans=(Span(8, 12),))}), tmp_path / "out"
    )
    assert (day.spans, day.written, month.get("Sub")) == ((Span(8, 12),), (Span(6, 10),), day)


def test_links_to_what_is_removed_are_cleared(linked, tmp_path):
    (month,) = written(linked, Edits({linked.key.units["doc"][0]: None}), tmp_path / "out")
    assert month.fields == (("Sub", None), ("Note", None))


def test_an_added_annotation_brings_what_it_links_to_and_ids_stay_unique(linked, tmp_path):
    number = Annotation("doc", "Number", (Span(11, 12),), (("Value", "d"),), id="m")
    period = Annotation(
        "doc", "Period", (Span(0, 1),), (("Number", number), ("Of", linked.key.units["doc"][1])), id="d"
    )
    day, month, *new = written(linked, Edits({}, [("doc", period)]), tmp_path / "out")
    assert {each.fingerprint for each in new} == {number.fingerprint, period.fingerprint}
    assert month.get("Sub") is day


def test_corrections_that_would_make_a_cycle_write_nothing(linked, tmp_path):
    day, month = linked.key.units["doc"]
    with pytest.raises(OffkeyError, match="cycle"):
        written(linked, Edits({day: replace(day, fields=(("Up", month),))}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_written_over(linked, tmp_path):
    with pytest.raises(OffkeyError, match="Inputs are never changed"):
        written(linked, Edits({}), tmp_path / "key")
