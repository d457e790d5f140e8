import gzip
import random
from collections import Counter

import pytest

from offkey.campaigns.loading import load
from offkey.files.source import SourceFile
from offkey.formats.kbp.corpus import index, stream
from offkey.model import Inputs
from offkey.model.progress import Cancelled
from tests.support.kbp import (
    SF,
    assessed,
    citing,
    newswire,
    read_rows,
    response,
    units,
    write_corpus,
    write_rows,
)

LAYOUTS = [
    newswire,
    lambda name, body: f"<DOC>\r\n\r\n<DOCID> {name} </DOCID>\r\n{body}\r\n</DOC>\r\n",
    lambda name, body: f'<doc id="{name}">\n<QUOTE PREVIOUSPOST="a\nb">{body}</doc>\n',
]


def opened(run, corpus, progress=lambda *_: None, **options):
    return load(Inputs(None, (run,), corpus, options=options), progress).runs[0]


def fillers(run):
    return [run.text(each.document)[slice(*each.spans[0][:2])] for each in run.side.annotations()]


@pytest.fixture
def small(tmp_path):
    """A run that cites every document of three files, the corpus, and its list of offsets."""
    files = {f"{f}.gz": {f"D{f}{n}": newswire(f"D{f}{n}", "Señor 🎉 alcalde") for n in range(3)} for f in range(3)}
    rows = [citing(name, text, "alcalde") for texts in files.values() for name, text in texts.items()]
    return write_rows(tmp_path / "run", rows[::-1]), *write_corpus(tmp_path, files)


@pytest.fixture
def unpacked(monkeypatch):
    """How often each corpus file has been gone through."""
    times, real = Counter(), stream._blocks
    monkeypatch.setattr(stream, "_blocks", lambda file: times.update([file.name] * file.name.isdigit()) or real(file))
    return times


@pytest.mark.parametrize("seed", range(8))
def test_every_way_in_finds_the_same_words(offkey, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(stream, "_PIECE_BYTES", rng.choice([3, 61, 4096]))

    def body(name):
        before, after = ("".join(rng.choices(["a ", "é", "🎉", "\r\n", "&amp;", "张"], k=40)) for _ in "ab")
        return f"{before} w{name}𠮷 {after * rng.choice([1, 100])}"

    names = {f"{file}.gz": [f"D{file}.{number}" for number in range(8)] for file in range(2)}
    files = {file: {name: rng.choice(LAYOUTS)(name, body(name)) for name in own} for file, own in names.items()}
    texts = files["0.gz"] | files["1.gz"]
    cited = rng.choices(sorted(texts), k=10)
    run = write_rows(tmp_path / "run", [citing(name, texts[name], f"w{name}𠮷") for name in cited])
    corpus, offsets = write_corpus(tmp_path, files)
    for options in ({"doc_offsets": offsets}, {}, {}):
        found = opened(run, corpus, **options)
        assert fillers(found) == [f"w{name}𠮷" for name in cited]
        assert ([found.text(name) for name in cited], found.problems) == ([texts[name] for name in cited], [])
    offkey("as", "ShowTextForOffsets", "SF", corpus, offsets, run)
    assert [row[9:] for row in read_rows(tmp_path / "run.expanded")] == [[f"w{name}𠮷"] * 3 for name in cited]


def test_a_file_is_unpacked_once_for_all_that_cite_it(offkey, small, unpacked):
    run, corpus, offsets = small
    listed = ["snippets", run, "--text", corpus, "--doc-offsets", offsets]
    for command in (listed, listed[:4], listed[:4], ["as", "ShowTextForOffsets", "SF", corpus, offsets, run]):
        unpacked.clear()
        assert offkey(*command).status == 0
        assert unpacked == {"0": 1, "1": 1, "2": 1}


def test_the_index_is_built_once_and_holds_no_text(small, home):
    run, corpus, _ = small
    steps = []

    def indexed():
        steps.clear()
        assert fillers(opened(run, corpus, lambda *step: steps.append(step))) == ["alcalde"] * 9
        return sorted({step[1:] for step in steps if step[0] == "Indexing the corpus"})

    assert (indexed(), indexed()) == ([(0, 3), (1, 3), (2, 3)], [])
    (kept,) = home.rglob("*.sqlite")
    assert (b"D00" in kept.read_bytes(), b"alcalde" in kept.read_bytes()) == (True, False)
    changed = newswire("NEW", "x").encode() + gzip.decompress((corpus / "1.gz").read_bytes())
    (corpus / "1.gz").write_bytes(gzip.compress(changed))
    assert indexed() == [(0, 1)]
    kept.write_bytes(b"not a database" * 100)
    assert len(indexed()) == 3


def test_cancelled_indexing_goes_on_where_it_stopped(small):
    run, corpus, _ = small

    def stop(doing, done, steps):
        if done == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        opened(run, corpus, stop)
    steps = set()
    assert fillers(opened(run, corpus, lambda *step: steps.add(step))) == ["alcalde"] * 9
    assert steps == {("Indexing the corpus", 0, 1)}


def test_the_list_of_offsets_may_be_gzipped_and_the_folder_higher_up(small, tmp_path):
    run, corpus, offsets = small
    (tmp_path / "offsets.gz").write_bytes(gzip.compress(offsets.read_text().replace("\n", "\r\n").encode("utf-8-sig")))
    (tmp_path / "disc/data").mkdir(parents=True)
    corpus.rename(tmp_path / "disc/data/Spanish")
    assert fillers(opened(run, tmp_path / "disc", doc_offsets=tmp_path / "offsets.gz")) == ["alcalde"] * 9


def test_a_list_of_offsets_cannot_lead_outside_the_corpus(small, tmp_path):
    run, corpus, offsets = small
    (corpus / "0.gz").rename(tmp_path / "0.gz")
    offsets.write_text(offsets.read_text().replace("\t0.gz", "\t../0.gz"))
    found = opened(run, corpus, doc_offsets=offsets)
    assert (found.text("D00"), "lacks 3 of the 9 cited documents" in found.problems[0].message) == (None, True)


def test_a_list_for_another_corpus_is_noticed(small):
    run, corpus, offsets = small
    offsets.write_text(offsets.read_text().replace("0.gz\t0", "0.gz\t5"))
    assert "do not lead to the opening tag of D00" in opened(run, corpus, doc_offsets=offsets).problems[-1].message


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_file_that_is_cut_short_costs_only_its_own_documents(small, is_listed):
    run, corpus, offsets = small
    (corpus / "1.gz").write_bytes((corpus / "1.gz").read_bytes()[:30])
    found = opened(run, corpus, doc_offsets=offsets if is_listed else None)
    assert "cut short" in found.problems[0].message
    assert (found.text("D10"), "alcalde" in found.text("D20"), found.incomplete) == (None, True, False)


def test_a_document_without_end_is_refused_before_it_fills_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "LONGEST_DOCUMENT", 10_000)
    corpus, _ = write_corpus(tmp_path, {"a.gz": {"D1": '<DOC id="D1">' + "a" * 1_000_000}})
    run = write_rows(tmp_path / "run", [response("a")])
    assert "No document ends within 10,000" in opened(run, corpus).problems[0].message


def test_a_text_of_its_own_beside_the_run_serves_too(tmp_path):
    (tmp_path / "D1.txt").write_text("🎉 mayor", encoding="utf-8")
    assert fillers(opened(write_rows(tmp_path / "run", [citing("D1", "🎉 mayor", "mayor")]), None)) == ["mayor"]


def test_a_span_that_runs_into_the_next_document_is_told_once(offkey, small):
    run, corpus, _ = small
    length = units(newswire("D00", "Señor 🎉 alcalde"))
    rows = [row for row in read_rows(run) if row[3] in ("D00", "D01", "D02")]
    rows[0][7], rows[1][7], rows[2][7] = f"0-{length}", f"0-{length - 1}", f"0-{length}"
    problems = offkey("check", write_rows(run, rows), "--text", corpus, "--format", "json").json["problems"]
    assert [(each["line"], each["message"]) for each in problems if each["line"]] == [
        (1, f"The justification span 0-{length} runs past the end of D02, whose last offset is {length - 1}."),
        (3, f"The justification span 0-{length} runs into the next document, out of D00, whose last offset is 52."),
    ]


def with_ends_late(rows, columns):
    def later(cell):
        return ",".join(f"{start}-{int(end) + 1}" for start, end in (span.split("-") for span in cell.split(",")))

    return [[later(cell) if cell and index in columns else cell for index, cell in enumerate(row)] for row in rows]


def test_exclusive_ends_are_diagnosed_and_mended(offkey, tmp_path):
    run = write_rows(tmp_path / "run", with_ends_late(read_rows(SF / "run_a.tab"), (5, 6, 7)))
    given = ["--key", SF / "assessments.tab", "--text", SF / "corpus", "--format", "json"]
    assert offkey("check", SF / "run_a.tab", *given).json["offsets"] == []
    (found,) = offkey("check", run, *given, "--fix", tmp_path / "fixed").json["offsets"]
    assert (found["cause"], found["f1_before"], round(found["f1_after"], 3)) == ("exclusive ends", 0, 0.622)
    assert (tmp_path / "fixed").read_bytes() == (SF / "run_a.tab").read_bytes()
    declared = offkey("score", SF / "assessments.tab", run, "--offsets", "exclusive", "--format", "json")
    assert declared.json["runs"][0]["headline"]["f1"] == found["f1_after"]


def test_offsets_that_count_an_emoji_as_one_are_diagnosed(offkey, tmp_path):
    texts = {f"D{number}": newswire(f"D{number}", "🎉 " * number + "alcalde") for number in range(4)}
    corpus, _ = write_corpus(tmp_path, {"a.gz": texts})
    run = write_rows(
        tmp_path / "run", [citing(name, text.replace("🎉", "!"), "alcalde") for name, text in texts.items()]
    )
    (found,) = offkey("check", run, "--text", corpus, "--format", "json").json["offsets"]
    assert found["cause"] == "characters"


def test_late_ends_in_the_key_are_expected(offkey, tmp_path):
    key = write_rows(tmp_path / "key", with_ends_late(read_rows(SF / "assessments.tab"), (4, 5, 6)))
    result = offkey("check", SF / "run_a.tab", "--key", key, "--text", SF / "corpus", "--format", "json").json
    assert (result["offsets"], [each for each in result["problems"] if each["file"] == str(key)]) == ([], [])


def test_a_date_need_not_be_the_words_that_it_cites(offkey, tmp_path):
    (tmp_path / "D1.txt").write_text("She died, today at noon.")
    run = write_rows(tmp_path / "run", [response("2009-03-14", slot="per:date_of_death")])
    assert "warning" not in offkey("check", run).out


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (3, "D99", "not in the list of offsets"),
        (5, "-1-4", "malformed"),
        (6, "1-2, 3-4", "malformed"),
        (7, "9-3", "end before they start"),
        (5, "9000-9001", "beyond the end of 2.gz"),
    ],
)
def test_where_the_extractor_crashes_the_line_and_cause_are_named(offkey, small, column, cell, cause):
    run, corpus, offsets = small
    rows = read_rows(run)
    rows[1][column] = cell
    result = offkey("as", "ShowTextForOffsets", "SF", corpus, offsets, write_rows(run, rows))
    assert (result.status, f"{run}:2: " in result.err, cause in result.err) == (2, True, True)
    assert list(run.parent.glob("run.*")) == []


def test_an_id_that_is_listed_twice_is_named(offkey, small):
    run, corpus, offsets = small
    offsets.write_text(offsets.read_text() + "D00\t1.gz\t0\n")
    assert f"{offsets}:10: D00 is listed again" in offkey("as", "ShowTextForOffsets", "SF", corpus, offsets, run).err


def test_where_sfscore_crashes_the_line_and_cause_are_named(offkey, tmp_path):
    key = write_rows(tmp_path / "key", [assessed("a", "C", 1)])
    run = write_rows(tmp_path / "run", [response("a"), response("b")[:6]])
    assert f"{run}:2: A response needs at least 8 columns" in offkey("as", "SFScore", run, key).err
    assert offkey("as", "SFScore", run, key, "ignoreoffsets").status == 0


@pytest.mark.parametrize("seed", range(20))
def test_gzip_members_of_any_size_are_unpacked_whole(seed):
    rng = random.Random(seed)
    sizes = (0, 1, 500, 32_768, 131_071, 131_072, 131_073, 262_144, 300_000)
    members = [
        rng.choice(["a" * size, rng.randbytes(size).hex()[:size]]) for size in rng.choices(sizes, k=rng.randint(1, 6))
    ]
    packed = b"".join(gzip.compress(each.encode(), rng.choice([0, 1, 9])) for each in members)
    file = SourceFile(("corpus.gz",), "corpus.gz", None, packed + b"\0" * rng.choice([0, 3, 40_000]))
    assert "".join(stream.pieces(file)) == "".join(members)
