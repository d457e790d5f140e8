"""`offkey plot`."""

import pytest
from lxml import etree
from PIL import Image

from offkey.campaigns.loading import load
from offkey_gui.samples import samples
from tests.support.samples import flags

LONG = "A-Label-With-A-Very-Long-Name-Indeed-That-Goes-On"


def texts(path):
    return ["".join(each.itertext()) for each in etree.parse(path).iter("{*}text")]


@pytest.fixture
def tables(tmp_path):
    labels = [*(f"L{n}" for n in range(45)), LONG, r"$\frac{<b>&\x01"]
    for name, shift in (("key", 0), ("run", 1)):
        rows = (f"d{n % 3}\t{n * 3}\t{n * 3 + 2}\t{labels[n - shift * (n % 2)]}\n" for n in range(len(labels)))
        (tmp_path / f"{name}.tsv").write_text("document\tstart\tend\tlabel\n" + "".join(rows))
    return labels, tmp_path / "key.tsv", tmp_path / "run.tsv"


@pytest.mark.parametrize("kind", ["labels", "confusion"])
def test_every_label_is_there_whole_and_as_text(offkey, tables, tmp_path, kind):
    labels, key, run = tables
    assert offkey("plot", kind, key, run, "-o", tmp_path / "f.svg").status == 0
    written = texts(tmp_path / "f.svg")
    assert set(labels) - {LONG} <= set(written)
    assert LONG in "".join(written)


@pytest.mark.parametrize("name", samples())
def test_every_campaign_is_drawn(offkey, tmp_path, name):
    inputs = samples()[name].inputs
    for kind, title in (
        ("labels", "Count"),
        ("confusion", "The run's"),
        ("patterns", "F1 gain"),
        ("documents", "Count"),
    ):
        assert offkey("plot", kind, inputs.key, *inputs.runs[:1], "-o", tmp_path / "f.svg", *flags(inputs)).status == 0
        assert title in " ".join(texts(tmp_path / "f.svg"))


@pytest.mark.parametrize(
    ("kind", "title"), [("ranking", "Run"), ("curve", "Recall"), ("labels", "F1"), ("documents", "F1")]
)
def test_several_runs_are_named(offkey, tmp_path, kind, title):
    inputs = samples()["runs"].inputs
    offkey("plot", kind, inputs.key, *inputs.runs, "-o", tmp_path / "f.svg")
    assert {title, *(run.name for run in load(inputs).runs)} <= set(texts(tmp_path / "f.svg"))


def test_a_figure_is_a_column_wide_and_the_same_each_time(offkey, tables, tmp_path):
    for name in ("f.PNG", "a.pdf", "b.pdf"):
        offkey("plot", "labels", *tables[1:], "-o", tmp_path / name, "--top", 3)
    with Image.open(tmp_path / "f.PNG") as picture:
        assert picture.width / picture.info["dpi"][0] * 2.54 == pytest.approx(8, abs=0.02)
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_passage_has_both_sides_of_a_link(offkey, tmp_path):
    inputs = samples()["timeml"].inputs
    run = load(inputs).runs[0]
    judgment = next(each for each in run.judgments() if each.differs and each.key and each.run)
    offkey("plot", "passage", inputs.key, inputs.runs[0], "--judgment", run.id_of(judgment), "-o", tmp_path / "f.svg")
    tags = [each for each in texts(tmp_path / "f.svg") if each[:1] in "−+"]
    assert [tag[0] for tag in sorted(tags)] == ["+", "−"]
    assert judgment.key[0].get("relType") in max(tags)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["labels", "-o", "f.jpg"], ".pdf, .svg or .png"),
        (["labels", "-o", "f.pdf", "--width", "nan"], "--width"),
        (["passage", "-o", "f.pdf"], "--judgment"),
    ],
)
def test_what_cannot_be_drawn_is_refused(offkey, tables, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = offkey("plot", arguments[0], *tables[1:], *arguments[1:])
    assert (result.status, message in result.err, list(tmp_path.glob("f.*"))) == (2, True, [])
