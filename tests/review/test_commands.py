"""`offkey review set`, its exports, and `score --review`."""

import io
import re
import shutil

import pytest


def test_the_what_if_score_never_takes_the_place_of_the_official_one(offkey, started):
    started.decide("run-right", "Number six")
    plain = offkey("score", started.key, started.run, "--format", "json").json["runs"][0]
    line = ["score", started.key, started.run, "--review", started.review]
    reviewed = offkey(*line, "--format", "json").json["runs"][0]
    what_if = reviewed.pop("what_if")
    assert reviewed == plain
    assert what_if["run_hits"] == plain["headline"]["run_hits"] + 3
    assert re.search(r"F1 0.617 .*\(official\), by anafora.evaluate\n.*F1 0.681 .*What if", offkey(*line).out)
    assert offkey(*line, "--format", "tsv").out.splitlines()[-1].startswith("parser\twhat-if\t")


def test_another_run_is_scored_against_what_was_accepted_from_the_first(offkey, started):
    started.decide("run-right", "Part-Of-Day night")
    itself = shutil.copytree(started.key, started.folder / "copy")
    result = offkey("score", started.key, itself, "--review", started.review, "--format", "json")
    what_if = result.json["runs"][0]["what_if"]
    assert (what_if["key"], what_if["key_hits"]) == (47, 46)


def test_ids_come_from_standard_input(offkey, started, monkeypatch):
    ids = [started.ids["Number six"], started.ids["Part-Of-Day night"]]
    typed = "\ufeff" + "".join(f'"{name.upper()}"\r\n' for name in ids)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
    assert offkey("review", "set", started.review, "Key Right", "-", "--by", "Zoë", "--note", "why").status == 0
    said = [(each["id"], each["verdict"], each["who"], each["note"]) for each in started.shown()["verdicts"]]
    assert said == [(name, "key-right", "Zoë", "why") for name in ids]
    started.decide("undecided", "Number six")
    assert list(started.verdicts()) == ids[1:]


@pytest.mark.parametrize(
    ("verdict", "more", "message"),
    [
        ("both", ["0123"], "No judgment of this review has the id “0123”"),
        ("maybe", [], "“maybe” is not a verdict"),
        ("both", ["--label", "X"], "only with the verdict neither"),
        ("neither", ["--span", "9-3"], "selects nothing"),
        ("neither", ["--span", "soon"], "is not a span"),
        ("neither", ["--span", "1-9999"], "runs past the end"),
        ("neither", ["--field", "Value"], "Write NAME=VALUE"),
        ("neither", ["--label", "Number"], "says just what the key says"),
    ],
)
def test_a_bad_request_records_nothing(offkey, started, verdict, more, message):
    result = offkey("review", "set", started.review, verdict, started.ids["Number six"], *more)
    assert (result.status, started.verdicts()) == (2, {})
    assert message in result.err


def requests(offkey, started, *flags):
    assert offkey("review", "export", started.review, "requests", "-o", started.folder, *flags).status == 0
    (file,) = started.folder.glob("*-adjudication.*")
    return file.name, file.read_text(encoding="utf-8")


def test_requests_are_only_where_the_key_was_judged_wrong(offkey, started):
    started.decide("run-right", "Number six", flags=["--note", "Six is 6."])
    for verdict, name in (("key-right", "After after"), ("both", "Period weeks"), ("unsure", "Event regatta")):
        started.decide(verdict, name)
    started.decide("neither", "Month-Of-Year may")
    name, text = requests(offkey, started, "--site", "My Site")
    assert re.fullmatch(r"My-Site-anafora-adjudication\.\d\d[a-z]{3}", name)
    item = dict(re.findall(r"^  ([\w ]+): +(.*)", text, re.MULTILINE))
    assert text.count("\nRequest ") == 1
    assert (item["Document"], item["Offsets"]) == ("seed-library", "242–245")
    assert "past [six] months" in item["Context"]
    assert item["Proposed key"] == item["Response"] != item["Key"]
    assert item["Reason"].endswith("Value differs. Six is 6.")
    assert item["Effect"] == f"F1 +{6 / 94:.5f} (TP +3, FP -3, FN -3)"


def test_no_source_text_is_in_the_review_or_in_exports_without_it(offkey, started):
    started.decide(
        "neither", "Season-Of-Year spring", flags=["--field", "Type=thermometer|dredger TOOL", "--span", "274-290"]
    )
    assert b"thermometer" not in started.review.read_bytes()
    started.decide("run-right", "Event regatta", flags=["--note", "A regatta is no event, as in “reopen after”."])
    assert all(word in requests(offkey, started)[1] for word in ("thermometer", "regatta", "until"))
    offkey("review", "export", started.review, "table", "-o", started.folder / "table.tsv", "--no-text")
    handed = requests(offkey, started, "--no-text")[1] + (started.folder / "table.tsv").read_text(encoding="utf-8")
    assert [word for word in ("thermometer", "regatta", "until", "reopen", "dredging") if word in handed] == []
    assert "is no event" not in handed
    assert "A regatta is no event" in requests(offkey, started, "--no-text", "--keep-notes")[1]


def test_a_corrected_key_keeps_all_else(offkey, started):
    started.decide("run-right", "Part-Of-Day night")
    out = started.folder / "out"
    assert "1 added, 0 changed, 0 removed" in offkey("review", "export", started.review, "key", "-o", out).out
    files = [file.relative_to(started.key) for file in started.key.rglob("*") if file.is_file()]
    changed = [file for file in files if (out / file).read_bytes() != (started.key / file).read_bytes()]
    assert [file.parent.name for file in changed] == ["world-clock"]


def test_a_review_of_another_campaign_is_refused(offkey, started):
    from offkey_gui.samples import samples

    other = samples()["spans"].inputs
    result = offkey("score", other.key, other.runs[0], "--review", started.review)
    assert result.status == 2
    assert "This is a review of anafora" in result.err
