import io
import random

import pytest

from offkey import OffkeyError, evaluate
from tests.support.spans import corpus, counts, messages, save

BOTH = "Ann B-PER B-PER\nLee I-PER I-PER\nleft O O\n\nOslo B-LOC B-PER\nAnn B-PER B-PER\nLee I-PER I-PER\n"


def entities(tags, **options):
    side = evaluate([tags.split()], [tags.split()], **options).key
    return [(each.spans[0].start // 2, (each.spans[0].end + 1) // 2, each.label) for each in side.annotations()]


@pytest.mark.parametrize(
    "tags", ["B-a-b I-a-b B-a-b O B-X", "I-a-b I-a-b B-a-b O I-X", "B-a-b E-a-b S-a-b O S-X", "B-a-b L-a-b U-a-b O U-X"]
)
def test_every_scheme(tags):
    assert entities(tags) == [(0, 2, "a-b"), (2, 3, "a-b"), (4, 5, "X")]


def test_strict_tags_drop_what_opens_with_i():
    assert entities("B-A I-B I-B O I-A B-A", strict_tags=True) == [(0, 1, "A"), (5, 6, "A")]


def test_agrees_with_seqeval():
    metrics = pytest.importorskip("seqeval.metrics")
    from seqeval.scheme import IOB2

    rng = random.Random(0)
    for _ in range(20):
        key, run = ([rng.choices(["O", "O", "B-A", "I-A", "B-B", "I-B"], k=8) for _ in range(12)] for _ in range(2))
        assert evaluate(key, run).headline.f1 == pytest.approx(metrics.f1_score(key, run))
        macro = evaluate(key, run, measure="exact-macro").headline.f1
        assert macro == pytest.approx(metrics.f1_score(key, run, average="macro"))
        strict = evaluate(key, run, strict_tags=True).headline.f1
        assert strict == pytest.approx(metrics.f1_score(key, run, mode="strict", scheme=IOB2))


def test_with_no_documents_each_sentence_is_a_unit_of_one_text(tmp_path):
    evaluation = evaluate(save(tmp_path / "both.txt", BOTH), profile="wnut")
    (run,) = evaluation.runs
    assert (run.rules.unit_noun, run.units, counts(run.headline)) == ("sentence", ["s1", "s2"], (2, 1, 1))
    assert [each.text for each in evaluation.documents.values()] == ["Ann Lee left\nOslo Ann Lee"]
    assert [(each.first.offsets, each.first.line) for each in run.judgments("s2")] == [("13–17", 5), ("18–25", 6)]
    assert run.but(measure="surface").headline.f1 == 0.5


def test_docstart_marks_documents_and_chunk_tags_are_not_a_side(tmp_path):
    document = "-DOCSTART- -X- -X- O\n\nAnn NNP B-NP B-PER\nleft VBD B-VP O\n\n"
    key = save(tmp_path / "gold.conll", document * 2)
    run = save(tmp_path / "run.conll", "Ann B-PER\nleft O\n\nAnn O\nleft O\n")
    scored = evaluate(key, run).runs[0]
    assert {unit: scored.counts(unit).tp for unit in scored.units} == {"d1": 1, "d2": 0}
    with pytest.raises(OffkeyError, match="only one side"):
        evaluate(key)


def test_tokens_may_differ_but_not_their_number_unless_they_spell_the_same(tmp_path):
    key = save(tmp_path / "gold.conll", "Ann B-PER\nleft O\n\nOslo B-LOC\n")
    evaluation = evaluate(key, save(tmp_path / "run.conll", "ann\tB-PER\n<unk>\tO\n\nO\tB-LOC\nlo\tI-LOC\n"))
    assert (counts(evaluation.headline), evaluation.runs[0].incomplete) == ((1, 0, 1), True)
    assert "run.conll:4: This sentence has 2 tokens, but the key's, at line 4, has 1." in messages(evaluation)
    for run in ("Ann B-PER\nleft O\n\nOs B-LOC\nlo I-LOC\n", "Ann B-PER\nleft O\nOslo B-LOC\n"):
        assert counts(evaluate(key, save(tmp_path / "run.conll", run)).headline) == (2, 0, 0)
    with pytest.raises(OffkeyError, match=r"run\.conll:1: The run has 1 sentence and the key 2"):
        evaluate(key, save(tmp_path / "run.conll", "Ann B-PER\nleft O\nfor O\nOslo B-LOC\n"))


def test_a_faulty_tag_is_an_error_at_its_line(tmp_path):
    evaluation = evaluate(save(tmp_path / "both.txt", BOTH * 3 + "x O 0\n"))
    assert "both.txt:22: “0” is not a tag" in messages(evaluation)


def test_tokens_against_offsets_need_texts_that_they_spell(tmp_path):
    key, run = corpus(tmp_path, run="conll")
    with pytest.raises(OffkeyError, match=r"run\.conll:1: The tokens stop following the texts at “Zoë”"):
        evaluate(key, run, text={"a": "Zoe", "b": "The"})


@pytest.fixture
def conlleval(offkey, monkeypatch):
    def call(text, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return offkey("as", "conlleval", *arguments)

    return call


def test_conlleval_report(conlleval):
    assert conlleval(BOTH).out.splitlines() == [
        "processed 6 tokens with 3 phrases; found: 3 phrases; correct: 2.",
        "accuracy:  83.33%; precision:  66.67%; recall:  66.67%; FB1:  66.67",
        "              LOC: precision:   0.00%; recall:   0.00%; FB1:   0.00  0",
        "              PER: precision:  66.67%; recall: 100.00%; FB1:  80.00  3",
    ]
    assert conlleval(BOTH.replace(" ", "\t").replace("\n", "\r\n"), "-d", r"\t").out == conlleval(BOTH).out
    assert conlleval(BOTH, "-l").out.splitlines()[-1] == r"Overall &   66.67\% &  66.67\% &  66.67 \\\hline"
    assert "with 2 phrases; found: 1 phrases; correct: 1." in conlleval("a X X\nb X no\n", "-r", "-o", "no").out


def test_conlleval_joins_single_token_entities_and_says_so(conlleval):
    result = conlleval("a S-X S-X\nb S-X S-X\n")
    assert "with 1 phrases" in result.out
    assert "does not know S-" in result.err


@pytest.mark.parametrize(
    ("text", "message"), [("a O O\nb O\n", "input:2: The line has 2 columns"), ("a\tO\tO\n", "-d")]
)
def test_conlleval_refusals(conlleval, text, message):
    result = conlleval(text)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(("key", "expected"), [("conll", False), ("tsv", True)])
def test_tags_alone_have_no_offsets_to_check(tmp_path, key, expected):
    assert evaluate(*corpus(tmp_path, key, "conll")).rules.has_offsets is expected
