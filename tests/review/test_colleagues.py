"""Tables that go out and come back, and reviews that are joined."""

import csv
import io
import random
import shutil

import pytest
from openpyxl import load_workbook

from tests.support import samples
from tests.support.anafora import entity, write_pair


@pytest.fixture
def table(offkey, started):
    """Exports the table and gives its rows; `send` saves them as a colleague might, and imports them."""

    class Table:
        def __init__(self):
            offkey("review", "export", started.review, "table", "-o", started.folder / "out.tsv")
            text = (started.folder / "out.tsv").read_text(encoding="utf-8-sig")
            self.rows = list(csv.DictReader(io.StringIO(text), dialect="excel-tab"))

        def fill(self, name, **cells):
            next(row for row in self.rows if row["id"] == started.ids[name]).update(cells)
            return self

        def send(self, save=str.encode, delimiter="\t"):
            buffer = io.StringIO()
            writer = csv.DictWriter(buffer, list(self.rows[0]), delimiter=delimiter, lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.rows)
            (started.folder / "back.csv").write_bytes(save(buffer.getvalue()))
            return offkey("review", "import", started.review, started.folder / "back.csv", "--by", "Bo")

    return Table


def shouted(text):
    header, _, rest = text.partition("\n")
    return (" " + header.upper().replace("\t", " \t ") + "\n" + rest).encode()


@pytest.mark.parametrize(
    ("save", "delimiter"),
    [
        (str.encode, ","),
        (lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), ";"),
        (lambda text: text.encode("utf-16"), "\t"),
        (lambda text: text.encode("cp1252", "replace"), ";"),
        (lambda text: f"Second opinion\n\n{text}\t\t\n".rstrip("\n").encode(), "\t"),
        (shouted, "\t"),
    ],
)
def test_a_table_as_people_save_it(started, table, save, delimiter):
    filled = table().fill("Number six", verdict=" Run Right", note="déjà vu").fill("Event regatta", verdict="1.0")
    result = filled.send(save, delimiter)
    assert result.status == 0
    assert result.err == "" or "read as Windows-1252" in result.err
    said = {(each["verdict"], each["note"], each["who"]) for each in started.shown()["verdicts"]}
    assert said == {("run-right", "déjà vu", "Bo"), ("key-right", "", "Bo")}


def test_a_workbook_goes_out_and_comes_back(offkey, started):
    started.decide("unsure", "After after", flags=["--note", "=SUM(A1)"])
    path = started.folder / "table.xlsx"
    offkey("review", "export", started.review, "table", "-o", path)
    workbook = load_workbook(path)
    header, *rows = workbook.active.rows
    assert len(rows) == 24
    assert [cell for row in rows for cell in row if cell.data_type == "f"] == []
    rows[0][[cell.value for cell in header].index("verdict")].value = 3
    workbook.save(path)
    assert "Imported 1 verdict." in offkey("review", "import", started.review, path).out
    assert list(started.verdicts().values()) == ["unsure", "both"]


def test_what_the_colleague_left_alone_overrules_nothing(started, table):
    started.decide("neither", "Number six", flags=["--field", "Value=7", "--note", "-1 off"])
    sent = table()
    started.decide("both", "Number six")
    assert "Imported 0 verdicts" in sent.send().out
    assert "overrules 1 earlier verdict" in sent.fill("Number six", verdict="key-right", fields="").send().err


def test_corrections_and_additions_come_back(offkey, started, table):
    filled = table().fill("Season-Of-Year spring", corrected_offsets="280-290", fields="Type=Fall")
    filled.rows.append({"document": "seed-library", "corrected_label": "Event", "corrected_offsets": "0-4"})
    assert filled.send().status == 0
    offkey("review", "export", started.review, "key", "-o", started.folder / "out")
    listed = offkey("judgments", started.folder / "out", started.run, "--format", "json").json["judgments"]
    found = {each["key"]["text"]: each["key"]["fields"] for each in listed if each["key"]}
    assert (found["the spring"], found["SEED"]) == ({"Type": "Fall"}, {})


def test_a_bad_row_is_named_and_the_rest_are_read(started, table):
    result = table().fill("Two-Digit-Year 24", verdict="perhaps").fill("Number six", verdict="both").send()
    assert (result.status, list(started.verdicts().values())) == (1, ["both"])
    assert "back.csv:2: “perhaps” is not a verdict" in result.err


def test_a_damaged_table_gives_a_message_or_a_result(started, table):
    rng = random.Random(0)
    odd = [
        "",
        "4",
        "neither",
        "1e400",
        "nan",
        "0-0",
        "3-1",
        "1-2;2-9",
        "a=b;=",
        "(as in run)",
        "x=(as in run)",
        "\0",
        "²",
    ]
    sent = table()
    clean, statuses = sent.rows[:4], set()
    for round_number in range(40):
        sent.rows = [
            row | {name: rng.choice(odd) for name in rng.sample(list(row), 1 + round_number % 4)} for row in clean
        ]
        statuses.add(sent.send().status)
    assert {0, 1} <= statuses
    assert started.shown()["verdicts"]


@pytest.fixture
def theirs(started):
    return shutil.copy(started.review, started.folder / "theirs.offkey")


def merged(offkey, started, theirs):
    out = started.folder / "merged/both.offkey"
    before = started.review.read_bytes(), theirs.read_bytes()
    result = offkey("review", "merge", started.review, theirs, "-o", out)
    assert (result.status, (started.review.read_bytes(), theirs.read_bytes())) == (0, before)
    return out, result.out


def test_merging_joins_what_agrees_and_queues_the_rest(offkey, started, theirs):
    cases = {
        "After after": ("both", None, "both"),
        "Event regatta": (None, "key-right", "key-right"),
        "Number six": ("run-right", "run-right", "run-right"),
        "Period weeks": ("unsure", "key-right", "key-right"),
        "Part-Of-Day night": ("run-right", "key-right", "conflict"),
    }
    for name, verdicts in cases.items():
        for verdict, review, who in zip(verdicts, (started.review, theirs), ("Ann", "Bo"), strict=False):
            if verdict:
                started.decide(verdict, name, review=review, flags=["--by", who])
    out, said = merged(offkey, started, theirs)
    assert "2 verdicts taken over, 1 the same in both, 1 conflict." in said
    assert started.verdicts(out) == {started.ids[name]: verdicts[2] for name, verdicts in cases.items()}
    assert "run-right by Ann; key-right by Bo" in offkey("review", "show", out).out
    exported = offkey("review", "export", out, "requests", "-o", started.folder / "requests")
    assert "Wrote 1 request" in exported.out
    assert "1 conflict with no verdict yet" in exported.err
    started.decide("both", "Part-Of-Day night", review=out)
    assert started.shown(out)["runs"][0]["differences"]["conflict"] == 0


def test_different_corrections_conflict(offkey, started, theirs):
    started.decide("neither", "Number six", flags=["--field", "Value=70"])
    started.decide("neither", "Number six", review=theirs, flags=["--field", "Value=80"])
    assert list(started.verdicts(merged(offkey, started, theirs)[0]).values()) == ["conflict"]


@pytest.mark.parametrize("changer", ["ours", "theirs"])
@pytest.mark.parametrize("later", ["both", "undecided"])
def test_a_change_to_one_copy_is_no_conflict(offkey, started, changer, later):
    started.decide("key-right", "Number six")
    theirs = shutil.copy(started.review, started.folder / "theirs.offkey")
    started.decide(later, "Number six", review=theirs if changer == "theirs" else started.review)
    assert list(started.verdicts(merged(offkey, started, theirs)[0]).values()) == ["both"] * (later == "both")


def test_reviews_of_two_runs_conflict_where_they_disagree_about_the_key(offkey, tmp_path):
    for name, span, verdict in (("a", "0,3", "key-right"), ("b", "0,4", "run-right")):
        pair = write_pair(tmp_path / name, [entity("e", "0,2", "A")], [entity("e", span, "A")], "abcdef")
        (judgment,) = offkey("judgments", *pair, "--format", "json").json["judgments"]
        offkey("review", "new", tmp_path / f"{name}.offkey", *pair)
        offkey("review", "set", tmp_path / f"{name}.offkey", verdict, judgment["id"])
    offkey("review", "merge", tmp_path / "a.offkey", tmp_path / "b.offkey", "-o", tmp_path / "both.offkey")
    runs = offkey("review", "show", tmp_path / "both.offkey", "--format", "json").json["runs"]
    assert [(run["differences"]["conflict"], run["what_if"]["f1"]) for run in runs] == [(1, 0), (1, 0)]


def test_an_id_that_a_spreadsheet_turned_into_a_number(started, table):
    assert table().fill("Event regatta", id="9,7E+15", verdict="both").send().status == 0
    assert started.verdicts() == {started.ids["Event regatta"]: "both"}


def test_a_table_that_someone_has_filled_in_is_never_replaced(offkey, started, table):
    started.decide("key-right", "Event regatta")
    back = started.folder / "back.csv"

    def export():
        return offkey("review", "export", started.review, "table", "-o", back)

    assert export().status == 0
    started.decide("both", "Event regatta")
    assert export().status == 0
    for name in ("Number six", "Event regatta"):
        filled = table().fill(name, verdict="run-right")
        back.write_text("\n".join("\t".join(row) for row in [filled.rows[0], *map(dict.values, filled.rows)]), "utf-8")
        before = back.read_bytes()
        assert ("filled in this table" in export().err, back.read_bytes()) == (True, before)


@pytest.mark.parametrize("name", samples.NAMES)
def test_a_table_with_no_text_carries_every_verdict(offkey, tmp_path, name):
    arguments = samples.arguments(samples.copy_of(name, tmp_path / "samples"))
    one, other, sent = tmp_path / "one.offkey", tmp_path / "other.offkey", tmp_path / "sent.tsv"
    for review in (one, other):
        offkey("review", "new", review, *arguments)
    ids = [
        each["id"] for each in offkey("judgments", *arguments, "--differences", "--format", "json").json["judgments"]
    ]
    # Two trials of one segment cannot both be accepted.
    chosen = ids[:5] if name == "spans" else ids[::10] if name == "lre" else ids[:30]
    assert offkey("review", "set", one, "run-right", *chosen).status == 0
    offkey("review", "export", one, "table", "--no-text", "-o", sent)
    assert offkey("review", "import", other, sent).status == 0
    ours, theirs = (offkey("review", "show", each, "--format", "json").json["runs"] for each in (one, other))
    assert ours == theirs
