"""Small model-written inputs, each with a `case.json` that gives the right result."""

import json
import shutil
from pathlib import Path

import pytest

CASES = {
    f"{path.parent.parent.name}/{path.parent.name}": case
    for path in sorted(Path(__file__).parent.glob("*/*/case.json"))
    if "command" in (case := json.loads(path.read_text(encoding="utf-8")))
}


@pytest.mark.parametrize("name", CASES)
def test_case(offkey, tmp_path, monkeypatch, name):
    case, expect = CASES[name], CASES[name]["expect"]
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / name, tmp_path / "case"))
    for words in case.get("before", []):
        offkey(*words)
    result = offkey(*case["command"])
    assert result.status in expect.get("exit", (0, 1, 2)), result.err
    said = Path(expect["read"]).read_text(encoding="utf-8") if "read" in expect else result.out + result.err
    assert [words for words in expect.get("says", []) if words.lower() not in said.lower()] == [], said
    assert [words for words in expect.get("never_says", []) if words.lower() in said.lower()] == [], said
    if wanted := {name: expect[name] for name in ("tp", "fp", "fn", "f1") if name in expect}:
        row = offkey(*case["command"], "--format", "json").json["runs"][0]["headline"]
        found = {"tp": row["run_hits"], "fp": row["run"] - row["run_hits"], "fn": row["key"] - row["key_hits"]}
        assert {name: (found | row)[name] for name in wanted} == pytest.approx(wanted, abs=6e-4)
