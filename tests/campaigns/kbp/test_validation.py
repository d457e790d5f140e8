import gzip
import shutil

import pytest

from tests.support.kbp import SF, TSF, read_rows, write_rows

LISTS = ["--queries", SF / "queries.xml", "--doc-ids", SF / "doc_ids.txt"]


def errors(result):
    return [(each["line"], each["message"]) for each in result.json["problems"] if each["severity"] == "error"]


def assert_causes(found, expected):
    assert [line for line, _ in found] == [line for line, _ in expected]
    for (_, message), (_, cause) in zip(found, expected, strict=True):
        assert cause in message


def test_every_fault_of_a_run_is_listed_in_one_pass(offkey, tmp_path):
    rows = read_rows(SF / "run_a.tab")
    good = next(row for row in rows if row[1] == "per:title" and row[3] != "NIL")
    single = next(row for row in rows if row[1] == "per:age" and row[3] != "NIL")
    empty = next(row for row in rows if row[1] == "per:charges")
    rows.remove(next(row for row in rows if row[1] == "per:origin"))

    def but(column, value):
        return [*good[:column], value, *good[column + 1 :]]

    faults = [
        (but(0, "Q9"), "no query “Q9”"),
        (but(1, "per:height"), "not a slot of this task"),
        (but(1, "org:members"), "of type PER"),
        (but(1, "per:religion"), "ignore list"),
        (but(2, "Other1"), "run id is “Other1”"),
        (but(3, "D9"), "no document “D9”"),
        (but(4, "chief\texecutive"), "hold a tab"),
        (but(5, "9-3"), "end before they start"),
        (but(6, "1-2,3-4,5-6"), "not start-end"),
        (but(7, ""), "justification offsets are missing"),
        (but(8, "1.5"), "from 0 to 1"),
        (single, "takes one line"),
        (but(1, empty[1]), "NIL must stand alone"),
    ]
    run = write_rows(tmp_path / "run", rows + [row for row, _ in faults])
    result = offkey("check", run, *LISTS, "--format", "json")
    expected = [(line, cause) for line, (_, cause) in enumerate(faults, len(rows) + 1)]
    assert_causes(errors(result), [*expected, (None, "no line for per:origin")])
    assert result.status == 1


def test_every_fault_of_a_temporal_run(offkey, tmp_path):
    rows = read_rows(TSF / "run_2013.tab")[:-1]
    rows[0][3], rows[1][8], rows[-1] = "T5", "2009-13-01", [*rows[-1], "D1"]
    result = offkey("check", write_rows(tmp_path / "run", rows), "--queries", TSF / "queries.tab", "--format", "json")
    expected = [(1, "T1 to T4"), (2, "not a date"), (11, "Nothing may follow NIL"), (None, "TEMP13_905 has no line")]
    assert_causes(errors(result), expected)


def test_what_offkey_reads_but_a_submission_may_not_hold(offkey, tmp_path):
    rows = [[*row[:2], "Team", *row[3:]] for row in read_rows(SF / "run_a.tab")]
    run = write_rows(tmp_path / "run", [["query", "slot"], ["# tuned"], *rows])
    found = errors(offkey("check", run, "--format", "json"))
    assert_causes(found, [(1, "no header"), (2, "comment"), (3, "number from 1 to 5")])


def test_rules_whose_file_is_lacking_are_named(offkey):
    assert offkey("check", SF / "run_a.tab").out.count("Not checked, for want of --") == 2
    assert "Not checked, for" not in offkey("check", SF / "run_a.tab", *LISTS).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_list_of_ids_may_be_gzipped_and_from_windows(offkey, tmp_path, encoding):
    first, *rest = (SF / "doc_ids.txt").read_text().split()
    for names, status in (([first, *rest], 0), (rest, 1)):
        (tmp_path / "ids.txt.gz").write_bytes(gzip.compress("\r\n".join(names).encode(encoding)))
        assert offkey("check", SF / "run_a.tab", "--doc-ids", tmp_path / "ids.txt.gz").status == status


@pytest.mark.parametrize(
    ("tool", "queries", "sample"),
    [
        ("check_kbp_slot-filling", SF / "queries.xml", SF / "run_a.tab"),
        ("check_kbp_temporal-slot-filling", TSF / "queries.tab", TSF / "run_2013.tab"),
    ],
)
def test_the_drop_ins_write_an_error_log(offkey, tmp_path, tool, queries, sample):
    run = shutil.copy(sample, tmp_path / "run")
    assert offkey("as", tool, SF / "doc_ids.txt", queries, run).status == 0
    run.write_text(run.read_text(encoding="utf-8").replace("ZZA", "ZZZ", 1), encoding="utf-8")
    assert offkey("as", tool, SF / "doc_ids.txt", queries, run).status == 1
    assert f"error: {run}:1: The corpus has no document" in (tmp_path / "run.errlog").read_text(encoding="utf-8")
