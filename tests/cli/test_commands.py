"""`score`, `judgments`, `view` and `demo`: the JSON that is promised, and exit statuses."""

import os
import subprocess
import sys

import pytest

from offkey_resources import SAMPLES
from tests.support.anafora import entity, write_pair

PAIR = SAMPLES / "anafora/gold", SAMPLES / "anafora/parser"


def test_score_as_json(offkey):
    result = offkey("score", *PAIR, "--format", "json", "--per-document")
    (run,) = result.json["runs"]
    assert (result.status, result.json["task"], run["name"], run["problems"]) == (0, "anafora", "parser", [])
    assert result.json["signature"].startswith("task:anafora|measure:*|version:")
    expected = {
        "measure": "*",
        "key": 46,
        "run": 48,
        "precision": 29 / 48,
        "recall": 29 / 46,
        "f1": pytest.approx(58 / 94),
    }
    assert {name: run["headline"][name] for name in expected} == expected
    assert "Month-Of-Year:Type:May" in [row["measure"] for row in run["rows"]]
    assert [each["headline"]["key"] for each in run["documents"]] == [19, 17, 10]


def test_score_as_a_table_with_a_measure_and_chosen_documents(offkey):
    result = offkey("score", *PAIR, "--measure", "*:<span>", "--documents", "harbour-notice")
    assert "parser: P 0.750  R 0.789  F1 0.769  (15 TP, 5 FP, 4 FN)  Span and type (official)" in result.out
    assert "covers 1 of 3 documents" in result.err


def test_judgments_give_spans_in_code_points_and_the_text_that_they_select(offkey, tmp_path):
    pair = write_pair(tmp_path, [entity("a", "2,5", "X", P="v")], [], "🌍\r\nMay")
    (judgment,) = offkey("judgments", *pair, "--format", "json").json["judgments"]
    assert [judgment[name] for name in ("document", "outcome", "code", "cause", "run")] == [
        "doc",
        "FN",
        None,
        "missed",
        None,
    ]
    assert [judgment["key"][name] for name in ("label", "spans", "text", "fields")] == [
        "X",
        [[3, 6]],
        "May",
        {"P": "v"},
    ]


def test_users_text_steers_neither_terminal_nor_spreadsheet(offkey, tmp_path):
    pair = write_pair(tmp_path, [entity("a", "0,8", "X")], [], "=1+\x1b[31m")
    assert "=1+\\x1b[31m" in offkey("judgments", *pair).out
    assert "\t'=1+" in offkey("judgments", *pair, "--format", "tsv").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "absent", "gone"], "absent: There is no such file or folder."),
        (["score", PAIR[0]], "Give a run after the key."),
        (["score", *PAIR, "--task", "chess"], "There is no campaign “chess”"),
        (["score", *PAIR, "--encoding", "rot13"], "is not a text encoding"),
        (["score", *PAIR, "--documents", "nope"], "--documents names nope"),
        (["score", *PAIR, "--xml-name-regex", "("], "is not a regular expression"),
        (["score", *PAIR, "--offsets", "furlongs"], "is not a way to count offsets"),
        (["score", *PAIR, "--no-such-flag"], "No such option"),
        (["as", "abacus"], "There is no stand-in for “abacus”"),
        (["as", "anafora.evaluate"], "required: -r/--reference"),
    ],
)
def test_what_cannot_run_gets_a_message_and_status_2(offkey, arguments, message):
    result = offkey(*arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def without_display(folder, *arguments):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden} | {"LC_ALL": "C"}
    command = [sys.executable, "-m", "offkey_gui", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="other systems always have a display")
def test_with_no_display_demo_prints_the_scores_and_saves_a_picture(tmp_path):
    result = without_display(tmp_path, "demo")
    assert result.returncode == 0
    assert "F1 0.617" in result.stdout
    assert "There is no display" in result.stderr
    assert (tmp_path / "offkey-demo.png").read_bytes().startswith(b"\x89PNG")
    assert without_display(tmp_path, "view", *PAIR).returncode == 2


def test_view_saves_a_picture_of_the_document_asked_for(offkey, qapp, tmp_path):
    for name in ("seed-library", "world-clock"):
        assert offkey("view", *PAIR, "--document", name, "--screenshot", tmp_path / f"{name}.png").status == 0
    assert len({path.read_bytes() for path in tmp_path.glob("*.png")}) == 2
    assert offkey("view", *PAIR, "--document", "nope", "--screenshot", tmp_path / "x.png").status == 2


def test_scoring_loads_neither_qt_nor_the_heavy_libraries():
    script = (
        "import sys; from offkey.cli.main import run; run(sys.argv[1:]);"
        "print(sorted({'PySide6', 'pandas', 'numpy', 'scipy'} & sys.modules.keys()))"
    )
    result = subprocess.run([sys.executable, "-c", script, "score", *PAIR], capture_output=True, encoding="utf-8")
    assert result.stdout.splitlines()[-1] == "[]"
