"""Relations in the text, and the rest of a day's work there."""

from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtTest import QTest

from offkey_gui.widgets.cells import Piece, draw_pieces
from tests.support.anafora import entity, relation, write_pair

TEXT = "It shut after the flood.\n" + "Nothing happened.\n" * 80 + "Then it opened."
FAR = TEXT.index("opened")
EVENTS = [entity("s", "3,7", "Event"), entity("f", "18,23", "Event"), entity("o", f"{FAR},{FAR + 6}", "Event")]


@pytest.fixture
def view(ui, tmp_path):
    links = [
        relation(f"r{to}", "TLINK", Source="s", Type=kind, Target=to) for kind, to in (("AFTER", "f"), ("BEFORE", "o"))
    ]
    return ui.open(*write_pair(tmp_path, [*EVENTS, *links], EVENTS, TEXT)).find("Source text")


def legs(view, column=0):
    return [each for shown in view.shown() for each in shown.legs(column, view.rows.level_height)]


def test_a_relation_is_an_arrow_and_no_span(ui, view):
    assert [(each.leg.shape, each.leg.label) for each in legs(view)] == [
        ("bracket", "− AFTER"),
        ("stub", "− BEFORE ↓ “opened”"),
    ]
    assert {each.mark.annotation.label for each in view.shown()[0].row.cells[0].placed} == {"Event"}
    ui.click(view.viewport(), legs(view)[1].label_box(10).center().toPoint() + QPoint(int(view.column_left(0)), 0))
    assert ui.inspector.splitlines()[1] == "“shut” BEFORE “opened”"
    ui.choose("Label", "BEFORE")
    assert [each.leg.label for each in legs(view)] == ["− BEFORE"]


@pytest.mark.parametrize("name", ["timeml", "pplre", "muc-co", "anafora", "muc-st"])
def test_no_arrow_or_label_of_one_lies_on_the_words(ui, name):
    view, seen = ui.open_sample(name).find("Source text"), 0
    for _ in range(12):
        for shown in view.shown():
            for column in (0, 1):
                own = list(shown.legs(column, view.rows.level_height))
                boxes = [each.label_box(view.rows.level_height - 2) for each in own if each.leg.label]
                assert all(shown.top <= box.top() and box.bottom() <= shown.text_top for box in boxes)
                assert not any(one.intersects(other) for n, one in enumerate(boxes) for other in boxes[:n])
                seen += len(own)
        ui.press("N")
    assert seen


def test_a_far_end_is_shown_in_an_inset_and_one_key_goes_there_and_back(ui, view):
    assert view.insets(view.shown()) == []
    ui.press("N")
    home = view.scroll_position
    assert [(each.end.start, each.is_above) for each in view.insets(view.shown())] == [(FAR, False)]
    ui.press("F")
    assert [(each.end.start, each.is_above) for each in view.insets(view.shown())] == [(3, True)]
    ui.press("F")
    assert view.scroll_position == home


@pytest.mark.parametrize(("modifier", "expected"), [(Qt.NoModifier, "shut after"), (Qt.AltModifier, "ut aft")])
def test_a_drag_snaps_to_words(view, modifier, expected):
    shown = view.shown()[0]
    start, end = (QPoint(round(view.column_left(0) + shown.row.line.x_at(n)), int(shown.text_top) + 5) for n in (5, 11))
    QTest.mousePress(view.viewport(), Qt.LeftButton, modifier, start)
    moved = QMouseEvent(QEvent.MouseMove, end.toPointF(), end.toPointF(), Qt.NoButton, Qt.LeftButton, modifier)
    view.mouseMoveEvent(moved)
    QTest.mouseRelease(view.viewport(), Qt.LeftButton, modifier, end)
    assert TEXT[view.selection.start : view.selection.end] == expected


def test_verdicts_and_notes_are_marked_and_counted(ui, view):
    ui.press("C")
    ui.type("So it is.")
    ui.press("Return", "1")
    assert "− AFTER ☑ ✎" in [each.leg.label for each in legs(view)]
    assert ui.cells("Documents")[0]["Left"] == "1"
    ui.press("1")
    assert ui.cells("Documents")[0]["Left"] == "☑"


def test_the_amended_view_keeps_the_selection_and_its_additions_can_be_clicked(ui, view):
    ui.press("R", "Return", "P")
    view.select(8, 13)
    ui.press("M")
    ui.find("Right label").setEditText("Event")
    ui.click("Add to the Key")
    ui.press("K")
    (selected,) = (each.leg for each in legs(view) if each.leg.is_selected)
    assert (selected.arrow.source.start, selected.arrow.target.start) == (18, 3)
    shown = view.shown()[0]
    ui.click(
        view.viewport(),
        shown.box(*shown.row.line.stretches(9, 10)[0]).translated(view.column_left(0), 0).center().toPoint(),
    )
    assert ui.inspector.splitlines()[:2] == ["Added to the key", "Event “after”"]
    ui.press("0")
    assert ui.state.adjudication.additions() == []


def test_the_inspector_leaves_a_judgment_that_the_filter_removes(ui):
    ui.open_sample().choose("Cause", "Type differs")
    ui.press("W")
    assert ui.state.place.judgment in ui.state.rows
    assert all("Type: [" in row["Statement"] for row in ui.cells())
    ui.press("/")
    ui.type("no such words")
    ui.press("Return")
    assert ui.state.place.judgment is None


def test_a_snippet_of_a_right_to_left_text_starts_at_the_right(ui, monkeypatch):
    folder, drawn = Path(__file__).parents[1] / "cases/window/right-to-left-snippet", []
    original = QPainter.drawText
    ui.open(folder / "key.tsv", folder / "run.tsv")
    monkeypatch.setattr(QPainter, "drawText", lambda own, *given: drawn.append(given) or original(own, *given))
    ui.find("Judgments").viewport().grab()
    before, words, after = (box.left() for box, _, text in drawn if not text.isascii() and "FN" not in text)
    assert before > words > after


def test_words_give_way_so_that_a_relation_s_name_stays_whole(ui, monkeypatch):
    image, drawn = QImage(300, 20, QImage.Format_RGB32), []
    monkeypatch.setattr(QPainter, "drawText", lambda own, box, flags, text: drawn.append(text))
    words = Piece("“a very long run of words that is the end of a link”", "black", shrinks=True)
    with QPainter(image) as painter:
        draw_pieces(painter, image.rect(), ui.window.font(), [words, Piece(" IS_INCLUDED ", "black"), words])
    assert (drawn[1], len(drawn), "…" in drawn[0]) == (" IS_INCLUDED ", 3, True)
