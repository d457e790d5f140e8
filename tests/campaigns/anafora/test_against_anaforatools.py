"""Generated corpora, scored by offkey and by anaforatools."""

import copy
import random
import runpy
import sys

import pytest

import offkey as library
from offkey.model import total
from tests.support.anafora import entity, relation, write_document

TYPES = ["A", "B", "C"]
VALUES = ["x", "y", "*", " x", "", "None"]
LINKS = ["BEFORE", "AFTER", "CONTAINS", "OVERLAP", "BEGINS", "ENDS-ON", "SIMULTANEOUS", "IBEFORE", "ENDED_BY", "VAGUE"]
PATTERNS = ["A", "B", "R", "*:P", "A:P", "A:Q", "A:P:x", "*:<span>", "B:<span>", "*:*:*", "A:*:*", "R:P", "*:Q:y"]


def random_span(rng):
    starts = [rng.randrange(12) for _ in range(rng.choice([1, 1, 1, 2]))]
    return ";".join(f"{start},{start + rng.randint(1, 3)}" for start in starts)


def random_items(rng):
    items = []
    for index in range(rng.randint(0, 9)):
        earlier = [item["id"] for item in items]
        properties = [(rng.choice("PQZ"), rng.choice(VALUES + earlier)) for _ in range(rng.randint(0, 3))]
        is_relation = earlier and rng.random() < 0.25
        if is_relation:
            properties.append((rng.choice(["From", "To"]), rng.choice(earlier)))
        label, span = ("R", None) if is_relation else (rng.choice(TYPES), random_span(rng))
        items.append({"id": f"i{index}", "type": label, "span": span, "properties": properties})
    return items


def damaged(rng, items):
    items = [copy.deepcopy(item) for item in items if rng.random() < 0.9]
    for item in items:
        if item["span"] and rng.random() < 0.2:
            item["span"] = random_span(rng)
        if item["properties"] and rng.random() < 0.2:
            item["properties"][0] = (item["properties"][0][0], rng.choice(VALUES))
    rng.shuffle(items)
    return items


def as_xml(items):
    return [
        entity(item["id"], item["span"], item["type"], *item["properties"])
        if item["span"]
        else relation(item["id"], item["type"], *item["properties"])
        for item in items
    ]


def random_links(rng):
    events = [entity(f"e{index}", f"{index},{index + 1}", "EVENT") for index in range(5)]
    return events + [
        relation(
            f"l{index}", "TLINK", Source=f"e{rng.randrange(5)}", Target=f"e{rng.randrange(5)}", Type=rng.choice(LINKS)
        )
        for index in range(rng.randint(0, 6))
    ]


@pytest.fixture
def check(offkey, tmp_path, monkeypatch, capsys):
    def compare(include, exclude, flags):
        arguments = ["-r", str(tmp_path / "key"), "-p", str(tmp_path / "run"), *flags]
        arguments += ["-i", *include] * bool(include) + ["-e", *exclude] * bool(exclude)
        monkeypatch.setattr(sys, "argv", ["evaluate", *arguments])
        runpy.run_module("anafora.evaluate", run_name="__main__")
        expected = capsys.readouterr().out
        assert offkey("as", "anafora.evaluate", *arguments).out == expected

        options = {flag[2:].replace("-", "_"): True for flag in flags}
        run = library.evaluate(tmp_path / "key", tmp_path / "run", include=include, exclude=exclude, **options).runs[0]
        official = {line.split("\t")[0].strip(): line.split()[-3:] for line in expected.splitlines()[1:]}
        for row in run.rows:
            assert total(each.counts for each in run.but(measure=row.measure).judgments()) == row.counts
            if row.measure != "included":
                assert [f"{score:.3f}" for score in row.scores.values()] == official[row.measure]

    return compare


@pytest.mark.parametrize("seed", range(150))
def test_recursive_matching(check, tmp_path, seed):
    rng = random.Random(seed)
    for name in ("d1", "d2", "d3"):
        items = random_items(rng)
        write_document(tmp_path / "key", name, as_xml(items))
        write_document(tmp_path / "run", name, as_xml(damaged(rng, items)))
    include, exclude = (rng.sample(PATTERNS, rng.choice([0, 0, 1, 2])) for _ in range(2))
    check(include, exclude, ["--overlap"] * (seed % 3 == 0))


@pytest.mark.parametrize("seed", range(40))
def test_temporal_closure(check, tmp_path, seed):
    rng = random.Random(seed)
    for side in ("key", "run"):
        for name in ("d1", "d2"):
            write_document(tmp_path / side, name, random_links(rng))
    check([rng.choice(["TLINK:Type", "TLINK:Type", "TLINK:Type:BEFORE"])], [], ["--temporal-closure"])
