"""Highlights cover the right characters, whatever the text holds."""

import random

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QImage, QPainter, QTextLayout, QTextOption
from PySide6.QtTest import QTest

from offkey_gui.panes.text.lines import Lines
from tests.support.anafora import entity, write_pair

AWKWARD = {
    "crlf": ("one\r\ntwo\r\n\r\nthree [four] five", 0),
    "emoji": ("🌍🌙 a 👩‍🔬 [Monday] b", 0),
    "on-emoji": ("a 🌍[🌙]🌍 b", 0),
    "combining": ("cafe\u0301 en [fe\u0301vrier] a\u0300", 0),
    "no-break": ("a\u00a0b\ufeff\tc [word] d", 0),
    "cjk": ("会议定于2025年[三月]举行", 0),
    "hebrew-inside": ("before שלום [עולם] after", 0),
    "hebrew": ("הפגישה ביום [שלישי] בבוקר", 1),
    "arabic": ("يبدأ المعرض يوم [الجمعة] في عام", 1),
    "across-directions": ("abc d[ef שלו]ם עולם ghi", 0),
    "digits-in-hebrew": ("ביום [שלישי בשנת 20]26 בבוקר", 1),
}


def painted_by_qt(paragraph, start, end, font, width, backwards):
    """The columns of pixels that Qt itself shades when asked to select these characters of a one-line paragraph."""
    layout, option = QTextLayout(paragraph, font), QTextOption()
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight)
    option.setTabStopDistance(4 * Lines("", font, width)._space)
    layout.setTextOption(option)
    layout.beginLayout()
    layout.createLine().setLineWidth(width)
    layout.endLayout()
    selection = QTextLayout.FormatRange()
    selection.start = len(paragraph[:start].encode("utf-16-le")) // 2
    selection.length = len(paragraph[start:end].encode("utf-16-le")) // 2
    selection.format.setBackground(QColor("red"))
    image = QImage(int(width) + 2, 60, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        layout.draw(painter, QPointF(0, 0), [selection])
    return {x for x in range(image.width()) if any(image.pixelColor(x, y) == QColor("red") for y in (1, 2, 3))}


def placed(view, column=0):
    return [(shown, each) for shown in view.shown() for each in shown.row.cells[column].placed]


@pytest.mark.parametrize(("marked", "backwards"), AWKWARD.values(), ids=AWKWARD)
def test_the_highlight_is_where_qt_would_select_the_same_characters(ui, tmp_path, marked, backwards):
    folded = marked.replace("\r\n", "\n")
    start, end = folded.index("["), folded.index("]") - 1
    text = marked.replace("[", "").replace("]", "")
    view = ui.open(*write_pair(tmp_path, [entity("a", f"{start},{end}", "X")], [], text)).find("Source text")

    ((shown, mark),) = placed(view)
    last = folded.rpartition("\n")[2]
    paragraph = last.replace("[", "").replace("]", "")
    expected = painted_by_qt(
        paragraph, last.index("["), last.index("]") - 1, view.text_font, view.rows.width, backwards
    )
    ours = {x for left, right in mark.stretches for x in range(round(left), round(right))}
    assert expected
    assert len(ours ^ expected) <= 2 * len(mark.stretches)

    picture = view.viewport().grab().toImage()
    left, y = int(view.column_left(0)), int(shown.text_top) + 1
    tinted = {x for x in range(int(view.rows.width)) if picture.pixelColor(left + x, y) != QColor("white")}
    assert ours <= {x + slack for x in tinted for slack in (-1, 0, 1)}
    assert f"“{marked[marked.index('[') + 1 : marked.index(']')]}”" in ui.inspector
    assert f"{start}–{end}" in ui.inspector


def test_a_discontinuous_span_leaves_the_gap_alone(ui, tmp_path):
    view = ui.open(*write_pair(tmp_path, [entity("a", "0,3;8,13", "X")], [], "one two three")).find("Source text")
    ((shown, mark),) = placed(view)
    line = shown.row.line
    assert [(line.offset_at(left), line.offset_at(right)) for left, right in mark.stretches] == [(0, 3), (8, 13)]
    assert "“one … three”" in ui.inspector


def test_spans_that_cannot_be_drawn_are_counted(ui, tmp_path):
    key = [entity("a", "5,2", "X"), entity("b", "90,95", "X"), entity("c", "3,3", "X"), entity("d", "4,50", "X")]
    view = ui.open(*write_pair(tmp_path, key, [], "one two")).find("Source text")
    assert view.scene.columns[0].unplaced == 2
    assert {mark.mark.annotation.id for _, mark in placed(view)} == {"c", "d"}


def test_a_thousand_spans_on_one_word_keep_the_selected_one_in_a_lane(ui, tmp_path):
    key = [entity(f"a{n}", "0,4", f"T{n:04}") for n in range(1000)]
    view = ui.open(*write_pair(tmp_path, key, [], "word")).find("Source text")
    ui.press("P")
    assert [mark.label for _, mark in placed(view) if mark.is_selected and mark.lane is not None] == ["− T0999"]
    assert view.shown()[0].row.height < view.viewport().height()


@pytest.mark.parametrize("seed", range(6))
def test_lines_tile_the_text_from_any_starting_point(qapp, seed):
    rng = random.Random(seed)
    pieces = ["word ", "x" * 3000, "y " * 3000, "\n", "\r\n", "\r", "🌍", "e\u0301", "\0", "\u2028"]
    text = "".join(rng.choices(pieces, k=30))
    lines = Lines(text, QFont(), 4000)
    walked = [lines.at(0)]
    while following := lines.after(walked[-1]):
        assert following.start == walked[-1].end
        walked.append(following)
    assert (walked[0].start, walked[-1].end) == (0, len(text))
    for line in rng.sample(walked, 12):
        found = Lines(text, QFont(), 4000).at(rng.randrange(line.start, line.end))
        assert (found.start, found.end) == (line.start, line.end)


def point_at(view, offset, column=0):
    shown = next(each for each in view.shown() if each.row.line.start <= offset < each.row.line.end)
    return QPoint(round(view.column_left(column) + shown.row.line.x_at(offset)), round(shown.text_top + 8))


def test_clicking_a_word_goes_through_its_judgments(ui):
    view = ui.open_sample().find("Source text")
    labels = []
    for _ in range(2):
        ui.click(view.viewport(), point_at(view, view.text.index("May") + 1, column=1))
        labels.append(ui.state.place.judgment.label)
    assert sorted(labels) == ["Month-Of-Year", "Next"]


def test_dragging_selects_and_copies_exactly_the_source(ui, tmp_path):
    text = "a🌍b\u00a0c\r\nsecond line"
    view = ui.open(*write_pair(tmp_path, [entity("a", "0,1", "X")], [], text)).find("Source text")
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=point_at(view, 1))
    QTest.mouseMove(view.viewport(), point_at(view, 13))
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=point_at(view, 13))
    view.setFocus()
    ui.press("Ctrl+C")
    assert QGuiApplication.clipboard().text() == "🌍b\u00a0c\r\nsecond"
    assert ui.state.text_selection[:2] == (1, 13)


def test_the_keyboard_selects_text_from_the_judgment_on(ui):
    ui.open_sample().press("N", "N", "Ctrl+1", "Ctrl+Shift+Right", "Shift+Right", "Shift+Right")
    start, end, _ = ui.state.text_selection
    assert ui.find("Source text").text[start:end] == "May 2"


def test_finding_scrolls_to_each_match(ui, tmp_path):
    text = "needle\n" + "hay\n" * 5000 + "NEEDLE"
    view = ui.open(*write_pair(tmp_path, [entity("a", "0,6", "X")], [], text)).find("Source text")
    ui.press("Ctrl+F")
    ui.type("needle")
    ui.press("Return")
    assert view.shown()[-1].row.line.end == len(text)
    assert view.selection[:2] == (len(text) - 6, len(text))


def test_overlaid_draws_a_hit_once_and_zoom_rewraps(ui):
    view = ui.open_sample().find("Source text")
    ui.press("O")
    (column,) = view.scene.columns
    assert sum(mark.outcome == "TP" for mark in column.marks) == 11
    before = view.rows.at(50).line.end
    ui.press(*["Ctrl+="] * 8)
    assert view.rows.at(50).line.end < before
