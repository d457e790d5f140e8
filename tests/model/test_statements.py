import pytest

from offkey.campaigns.loading import load
from offkey.model.statement import Speaker
from offkey_gui.samples import samples
from tests.support.anafora import entity, relation, write_pair
from tests.support.samples import NAMES

TEXT = "It shut last week, and it shut again."
SHUT, AGAIN = entity("s", "3,7", "Event"), entity("a", "26,30", "Event")


def week(kind, span="13,17"):
    return [entity("w", span, "Interval", Type=kind), entity("l", "8,12", "Last", Of="w")]


@pytest.mark.parametrize(
    ("key", "run", "expected"),
    [
        ([SHUT], [entity("s", "3,7", "State")], "[Event → State] “shut”"),
        ([SHUT], [entity("s", "0,7", "Event")], "Event [“shut” → “It shut”]"),
        (week("Month"), week("Week"), "Last “last”, Of: Interval “week” (Type: [Month → Week])"),
        (week("Week"), [entity("l", "8,12", "Last")], "Last “last”, Of: [Interval “week” → (none)]"),
        (
            [SHUT, AGAIN, entity("l", "8,12", "Last", Of="s")],
            [SHUT, AGAIN, entity("l", "8,12", "Last", Of="a")],
            "Last “last”, Of: [Event “shut” at 3–7 → Event “shut” at 26–30]",
        ),
        (
            [SHUT, AGAIN, relation("r", "TLINK", Source="s", Type="BEFORE", Target="a")],
            [SHUT, AGAIN, relation("r", "TLINK", Source="s", Type="AFTER", Target="a")],
            "“shut” [BEFORE → AFTER] “shut”",
        ),
    ],
)
def test_a_near_miss_shows_what_differs(offkey, tmp_path, key, run, expected):
    found = offkey("judgments", *write_pair(tmp_path, key, run, TEXT), "--differences", "--format", "json").json
    assert found["judgments"][0]["statement"] == expected


@pytest.mark.parametrize("name", NAMES)
def test_every_near_miss_of_every_sample_has_a_contrast_and_no_id(name):
    run = load(samples()[name].inputs).runs[0]
    for judgment in run.judgments()[:400]:
        statement = Speaker(run).judgment(judgment)
        sides = {piece.side for piece in statement} - {""}
        assert sides == ({"key", "run"} if judgment.differs and judgment.key and judgment.run else set()), statement
        assert len(str(statement)) > 5
        assert not any(each.id in str(statement) for each in (*judgment.key, *judgment.run) if len(each.id) > 3)
