"""Links are edited and added, and corrections are checked before they are saved."""

import random
from pathlib import Path

import pytest

from offkey.campaigns.loading import load
from offkey.model import OffkeyError
from offkey.model.statement import Speaker
from offkey.review.adjudication import Adjudication
from offkey.review.conflicts import with_conflicts
from offkey.review.decision import Step, now, parse_verdict
from offkey.review.exporting import Exporter
from offkey.review.log import Log
from offkey.review.pointing import Targets, link_rule
from offkey.review.typed import Typed, TypedVerdictReader
from tests.support import samples
from tests.support.anafora import entity, relation, write_pair

TEXT = "It shut three weeks after the flood, and opened in May."
KEY = [
    entity("n", "8,13", "Number", Value="3"),
    entity("p", "14,19", "Period", Type="Weeks", Number="n"),
    entity("s", "3,7", "Event"),
    entity("f", "30,35", "Event"),
    entity("o", "41,47", "Event"),
    entity("m", "51,54", "Number", Value="5"),
    relation("r", "TLINK", Source="s", Type="BEFORE", Target="f"),
]
SCHEMA = """<schema><definition><entities type="All">
<entity type="Event"/><entity type="Number"><properties><property type="Value" required="True"/></properties></entity>
<entity type="Period"><properties><property type="Type" input="choice">Days,Weeks</property>
<property type="Number" input="list" instanceOf="Number" maxlink="1"/></properties></entity>
</entities></definition></schema>"""


class Work:
    def __init__(self, offkey, *arguments):
        self.offkey, self.arguments = offkey, arguments
        assert offkey("review", "new", "r.offkey", *arguments).status == 0

    def judgments(self, key=None):
        return self.offkey("judgments", key or self.arguments[0], *self.arguments[1:], "--format", "json").json[
            "judgments"
        ]

    def correct(self, opening, *flags):
        name = next(each["id"] for each in self.judgments() if each["statement"].startswith(opening))
        return self.offkey("review", "set", "r.offkey", "neither", name, *flags)

    def exported(self):
        result = self.offkey("review", "export", "r.offkey", "key", "-o", "new")
        assert result.status == 0, result.err
        return [
            each["statement"] for each in self.offkey("judgments", "new", "new", "--format", "json").json["judgments"]
        ]


@pytest.fixture
def work(offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Work(offkey, *write_pair(tmp_path, KEY, [*KEY, entity("x", "20,25", "Event")], TEXT))


@pytest.mark.parametrize(
    ("opening", "flags", "expected"),
    [
        ("Period", ["--field", "Number=51-54"], "Period “weeks”, Type: Weeks, Number: “May”"),
        ("“shut”", ["--field", "Target=Event 41–47"], "“shut” BEFORE “opened”"),
        ("“shut”", ["--reverse"], "“flood” BEFORE “shut”"),
        ("“shut”", ["--reverse", "--field", "Type=AFTER"], "“flood” AFTER “shut”"),
        ("“shut”", ["--field", "Source=20-25"], "“after” BEFORE “flood”"),
    ],
)
def test_a_link_is_pointed_elsewhere(work, opening, flags, expected):
    assert work.correct(opening, *flags).status == 0
    assert expected in work.exported()


def test_a_link_is_added_to_what_was_added_itself(work, offkey):
    offkey("review", "add", "r.offkey", "doc", "--label", "Event", "--span", "0-2")
    fields = ["--field", "Source=0-2", "--field", "Type=OVERLAP", "--field", "Target=41-47"]
    assert offkey("review", "add", "r.offkey", "doc", "--label", "TLINK", *fields).status == 0
    offkey("review", "export", "r.offkey", "table", "-o", "sent.tsv")
    assert "Source=Event 0–2; Type=OVERLAP; Target=Event 41–47" in Path("sent.tsv").read_text(encoding="utf-8")
    assert "“It” OVERLAP “opened”" in work.exported()


@pytest.mark.parametrize(
    ("opening", "flags", "message", "may_be_meant"),
    [
        ("Period", ["--field", "Number=486"], "Number is a link, and no annotation is at “486”", False),
        ("Period", ["--field", "Number=3-7"], "links Number to a Event, where the key has only Number", True),
        ("Period", ["--label", "period"], "the key does not use. Did you mean Period?", True),
        ("Period", ["--reverse"], "Only a link between two annotations", False),
        ("Period", ["--field", "Number=14-19"], "would link to itself", False),
        ("“shut”", ["--field", "Target="], "needs its Target", False),
        ("“shut”", ["--field", "Target=3-7"], "Both ends", False),
    ],
)
def test_a_faulty_correction_is_named_and_not_saved(work, offkey, opening, flags, message, may_be_meant):
    result = work.correct(opening, *flags)
    assert (result.status, message in result.err) == (2, True), result.err
    assert offkey("review", "show", "r.offkey", "--format", "json").json["verdicts"] == []
    assert (work.correct(opening, *flags, "--anyway").status == 0) is may_be_meant


def test_a_schema_goes_before_the_key(work, offkey):
    Path("schema.xml").write_text(SCHEMA, encoding="utf-8")
    offkey("review", "locate", "r.offkey", "--schema", "schema.xml")
    assert "lacks Value, which the schema requires" in work.correct("Event “shut”", "--label", "Number").err
    assert "where the schema allows Days and Weeks" in work.correct("Period", "--field", "Type=Week").err
    assert work.correct("Period", "--field", "Type=Days").status == 0


def test_a_timeml_link_needs_ends_and_may_lead_to_the_creation_time(offkey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs = samples.copy_of("timeml", tmp_path / "samples")
    work, run = Work(offkey, inputs.key, inputs.runs[0]), load(inputs).runs[0]
    event = next(each for each in run.key.annotations() if each.label == "EVENT")
    adding = ["review", "add", "r.offkey", event.document, "--label", "TLINK"]
    assert "and no span" in offkey(*adding, "--span", event.offsets).err
    ends = ["--field", f"source={event.offsets}", "--field", "target=DCT"]
    assert "must be one of" in offkey(*adding, *ends, "--field", "relType=LATER").err
    assert offkey(*adding, *ends, "--field", "relType=ENDED_BY").status == 0
    assert f"“{event.text}” ENDED_BY DCT" in work.exported()


def _at_random(rng, run, adjudication, judgment):
    """A verdict, or as often an edit of one of the judgment's links."""
    first = judgment.first
    if not (first.links and adjudication.policy.takes_corrections and rng.random() < 0.5):
        return Typed(
            parse_verdict(rng.choice(["1", "2", "2", "3", "4"])),
            fields={"language": "thai"} if not run.rules.has_text else {},
        )
    if run.rules.notation.ends(first) and rng.random() < 0.4:
        return Typed(parse_verdict("4"), reverses=True)
    field, targets = rng.choice(first.links)[0], Targets(adjudication.unit(judgment.unit), run, first.document)
    target = rng.choice(targets.offered(link_rule(adjudication.vocabulary, first, field)))
    return Typed(parse_verdict("4"), fields={field: targets.name(target)})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", samples.NAMES)
def test_random_verdicts_and_link_edits_score_as_the_exported_key_does(tmp_path, name, seed):
    rng, inputs = random.Random(seed), samples.copy_of(name, tmp_path / "samples")
    evaluation, log, edited = load(inputs), Log(), 0
    run, adjudication = evaluation.runs[0], Adjudication.of(evaluation)
    reader = TypedVerdictReader(adjudication)
    candidates = [each for each in run.judgments() if each.differs or each.first.links]
    for judgment in rng.sample(candidates, min(len(candidates), 25)):
        typed = _at_random(rng, run, adjudication, judgment)
        try:
            decisions = reader.decide(run.id_of(judgment), typed, "Ann")
        except OffkeyError as error:
            print(error)
            continue
        edited += bool(decisions[0].correction)
        log.take(Step("decide", "Ann", now(), tuple(with_conflicts(adjudication, decisions, "Ann"))))
        adjudication = adjudication.with_decisions(log.decisions)
    assert log.steps
    assert edited or name not in ("timeml", "muc-st")
    Exporter(evaluation, adjudication, {}).export("key", new := Path(inputs.key).with_name("new"))
    again = load(inputs._replace(key=str(new)))
    for before, after in zip(evaluation.runs, again.runs, strict=True):
        assert after.headline.counts[:4] == pytest.approx(adjudication.what_if(before).counts[:4])


def point(ui, offset):
    """Clicks a character of the key's column."""
    view = ui.find("Source text")
    shown = next(each for each in view.shown() if each.row.line.start <= offset < each.row.line.end)
    box = shown.box(*shown.row.line.stretches(offset, offset + 1)[0]).translated(view.column_left(0), 0)
    ui.click(view.viewport(), box.center().toPoint())


def link_statements(ui):
    amended = ui.state.adjudication.rescored(ui.state.run)
    return sorted(Speaker(amended).brief(each) for each in amended.key.annotations() if not each.spans)


def test_links_are_edited_by_mouse_and_by_keyboard(work, ui):
    ui.open(*work.arguments).press("A")
    link = next(each for each in ui.state.rows if each.label == "TLINK")
    ui.state.select(link)
    ui.press("R", "Return")
    assert link_statements(ui) == ["“flood” BEFORE “shut”"]
    ui.state.select(link)
    ui.press("4")
    point(ui, 43)
    assert ui.find("Target").currentText() == "“opened” Event 41–47"
    ui.press("Return")
    assert link_statements(ui) == ["“shut” BEFORE “opened”"]
    ui.press("L")
    point(ui, 31)
    point(ui, 43)
    ui.fill("Type", "OVERLAP")
    ui.click("Add to the Key")
    ui.press("L")
    for name, typed in (("Source", "opened"), ("Type", "AFTER"), ("Target", "3-7")):
        ui.find(name).setEditText(typed)
    ui.click("Add to the Key")
    assert link_statements(ui) == ["“flood” OVERLAP “opened”", "“opened” AFTER “shut”", "“shut” BEFORE “opened”"]


def test_labels_and_values_complete_as_they_are_typed(work, ui):
    ui.open(*work.arguments).press("4")
    ui.find("Right label").setEditText("")
    ui.type("eri")
    completer = ui.find("Right label").completer()
    assert (completer.currentCompletion(), completer.completionCount()) == ("Period", 1)
    completer.popup().hide()
    ui.find("Right label").setEditText("Period")
    ui.settle()
    assert ui.find("Type").itemText(0) == "Weeks"
