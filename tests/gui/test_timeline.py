"""The Timeline pane, the track switch, and links in the window."""

import pytest
from PySide6.QtCore import QPoint

from offkey.analysis.timeline.ticks import ticks
from offkey.model import Span
from offkey.model.timeline import DAY, moment
from offkey.report.figures.paper import printed
from offkey_resources import SAMPLES
from tests.support.anafora import entity, relation, write_pair
from tests.support.scate import entities, operator, period, year

STRIP = "The selected judgment on the timeline"


@pytest.fixture
def plot(ui):
    ui.open_sample("intervals").state.show_document("bridge-repair")
    pane = ui.tab("Timeline")
    pane.setFocus()
    return pane.plot


def width(plot):
    return plot.stretch[1] - plot.stretch[0]


def colour_at(plot, index, when, height):
    box, (first, last) = dict(plot.boxes())[index], plot.stretch
    point = QPoint(
        int(box.left() + box.width() * (when - first) / (last - first)), int(box.top() + box.height() * height)
    )
    return plot.view.viewport().grab().toImage().pixelColor(point)


def test_bars_their_intersection_and_the_document_time_are_drawn(ui, plot):
    ui.press("Down")
    assert (str(plot.rows[1].key[0]), str(plot.rows[1].run[0])) == ("2018-11", "2018")
    assert "Precision\n\n0.082" in ui.inspector
    shared, run_only, neither = (
        colour_at(plot, 1, moment(2018, *at), y) for *at, y in ((11, 15, 0.5), (5, 9, 0.75), (5, 9, 0.25))
    )
    assert shared.green() > shared.red() + 60
    assert run_only.red() > run_only.blue()
    assert neither.name() == ui.window.theme.colours.selection
    assert colour_at(plot, 1, moment(2019, 3, 14, 12), 0.5) != neither
    assert "document time 2019-03-14" in ui.find("About the timeline").text()


def test_it_zooms_from_centuries_to_minutes(ui, plot):
    fitted = plot.stretch
    ui.press(*["-"] * 13)
    assert width(plot) > 200 * 365 * DAY
    ui.press(*["+"] * 26)
    assert width(plot) < 300
    ui.press("Right", "End")
    assert plot.stretch[0] < moment(1930) < moment(2019, 5) < plot.stretch[1]
    ui.click("Fit selected")
    assert plot.stretch == pytest.approx(fitted)


def test_it_is_tied_to_the_selection_both_ways(ui, plot):
    ui.click(plot.view.viewport(), dict(plot.boxes())[4].center().toPoint())
    assert ui.inspector.splitlines()[1].startswith("Year “1930s” = [")
    assert moment(1900) < plot.stretch[0] < moment(1930) < moment(1940) < plot.stretch[1]
    start = ui.state.run.text("bridge-repair").index("9:30")
    ui.state.select_text(Span(start, start + 4))
    assert "Key: 2019-04-02 09:30 to 2019-04-02 09:31" in plot.view.accessibleDescription()
    assert width(plot) < 10 * DAY


def test_the_strip_shows_the_selection_beside_the_text(ui):
    ui.open_sample("intervals").state.show_document("bridge-repair")
    assert ui.find(STRIP).accessibleDescription() == "Key: 2019-03-11\nRun: 2019-03-18"
    ui.click(STRIP)
    assert ui.window.tabs.current_title == "Timeline"
    assert "Timeline" not in ui.open_sample("timeml").window.tabs.shown_titles
    with pytest.raises(AssertionError):
        ui.find(STRIP)


def test_times_beyond_any_calendar_are_drawn(ui, tmp_path):
    far = operator("After", period(2**31 - 1, "Millennia"), anchor=year(1))
    key, run = write_pair(tmp_path, entities(far, year(0, "6,9")), entities(far, year("1???????", "6,9")), "<b>x</b> y")
    ui.open(key, run, task="intervals").press("A")
    plot = ui.tab("Timeline").plot
    for judgment in ui.state.run.judgments():
        ui.state.select(judgment)
        drawing = printed(plot.figure()(), ".svg").content
        ui.tab("Text")
        assert not ui.find(STRIP).grab().isNull()
        ui.tab("Timeline")
    assert b"&lt;b&gt;" in drawing


@pytest.mark.parametrize(
    ("first", "last", "texts"),
    [
        ((-150,), (250,), ["-100", "0", "100", "200"]),
        ((1998, 9, 5), (1999, 8), ["Oct 1998", "Jan 1999", "Apr", "Jul"]),
        ((1998, 2, 27, 9), (1998, 3, 2), ["28 Feb 1998", "1 Mar", "2 Mar"]),
        ((1998, 2, 13, 23, 58), (1998, 2, 14, 0, 1), ["13 Feb 1998\n23:58", "23:59", "14 Feb\n00:00", "00:01"]),
    ],
)
def test_the_axis(first, last, texts):
    assert [text for _, text in ticks(moment(*first), moment(*last), 5)] == texts


def test_switching_tracks_keeps_the_files_the_place_and_the_options(ui):
    times = str(SAMPLES / "timeml/gold")
    ui.open(SAMPLES / "intervals/gold", SAMPLES / "intervals/parser", task="intervals", dct=times)
    ui.state.show_document("choir-tour")
    ui.choose("Track", "Track 1")
    assert (ui.state.evaluation.task, ui.state.place.document) == ("anafora", "choir-tour")
    assert "Timeline" not in ui.window.tabs.shown_titles
    ui.press("T")
    assert (ui.state.evaluation.task, ui.state.evaluation.options["dct"]) == ("intervals", times)
    with pytest.raises(AssertionError):
        ui.open_sample("timeml").find("Track")


def test_what_is_left_out_is_counted_and_can_be_browsed(ui):
    ui.open_sample("intervals").click("3 undefined")
    assert [row["Cause"] for row in ui.cells()] == [
        "it rests on an Event",
        "it has no period or repeating interval",
        "it rests on an Event",
    ]
    ui.click("1 error")
    assert "A Period has no Number." in ui.inspector


def linked_in_anafora(folder):
    events = [entity(word, f"{at},{at + 6}", "EVENT") for word, at in (("a", 0), ("b", 7), ("c", 14))]

    def link(source, target):
        return relation(source + target, "TLINK", Source=source, Target=target, Type="BEFORE")

    return write_pair(
        folder, [*events, link("a", "b"), link("b", "c")], [*events, link("a", "c")], "struck closed mended"
    )


@pytest.mark.parametrize("task", ["timeml", "anafora"])
def test_each_step_of_a_chain_leads_to_its_link(ui, tmp_path, task):
    if task == "timeml":
        ui.open_sample("timeml")
    else:
        ui.open(*linked_in_anafora(tmp_path), include="TLINK:Type", temporal_closure=True)
    ui.state.select(next(each for each in ui.state.run.judgments() if each.code == "inferred" and each.run))
    assert "Why it got credit" in ui.inspector
    ui.click_link("The selected judgment", "“struck” BEFORE “closed”")
    assert (ui.state.place.judgment.outcome, ui.inspector.splitlines()[1]) == ("FN", "“struck” BEFORE “closed”")
    ui.press("Alt+Left")
    assert ui.state.place.judgment.code == "inferred"
