import shutil
from types import SimpleNamespace

import pytest

from offkey_resources import SAMPLES


@pytest.fixture
def work(tmp_path):
    """A copy of the Anafora sample, and a name for a review beside it."""
    folder = shutil.copytree(SAMPLES / "anafora", tmp_path / "work")
    return SimpleNamespace(folder=folder, key=folder / "gold", run=folder / "parser", review=folder / "mine.offkey")


@pytest.fixture
def started(offkey, work):
    """The same, with the review begun, and the ids of the differences by their offsets and label."""
    assert offkey("review", "new", work.review, work.key, work.run).status == 0
    work.ids = {}
    for judgment in offkey("judgments", work.key, work.run, "--format", "json").json["judgments"]:
        item = judgment["key"] or judgment["run"]
        work.ids.setdefault(f"{item['label']} {item['text']}", judgment["id"])

    def decide(verdict, *names, review=work.review, flags=()):
        result = offkey("review", "set", review, verdict, *(work.ids[name] for name in names), *flags)
        assert result.status == 0, result.err

    work.decide = decide
    work.shown = lambda review=work.review: offkey("review", "show", review, "--format", "json").json
    work.verdicts = lambda review=work.review: {each["id"]: each["verdict"] for each in work.shown(review)["verdicts"]}
    return work
