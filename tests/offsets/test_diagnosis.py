"""Sound runs are damaged in each known way, and `check --fix` must give them back."""

import random

import pytest

from offkey import evaluate
from offkey.offsets.checking import check_offsets, glance
from tests.support.damage import DAMAGE, corpus, counting, in_documents, write_table, write_texts


@pytest.fixture
def files(tmp_path):
    """The texts are kept away from the tables, so that they are found only when they are given."""

    def write(made, damage=None, with_words=False, key_damage=None, encoding="utf-8"):
        (tmp_path / "tables/here").mkdir(parents=True, exist_ok=True)
        return (
            write_table(tmp_path / "tables/here/key.tsv", made.texts, made.key, key_damage, with_words=False),
            write_table(tmp_path / "tables/here/run.tsv", made.texts, made.run, damage, with_words),
            write_texts(tmp_path / "elsewhere/sources", made.texts, encoding),
        )

    return write


def causes(key, run, texts, look=check_offsets):
    return [(each.role, each.cause) for each in look(evaluate(key, run, text=texts).runs[0]).diagnoses]


@pytest.mark.parametrize("with_words", [True, False], ids=["text column", "no text column"])
@pytest.mark.parametrize(("seed", "cause"), list(enumerate(DAMAGE)))
def test_the_fix_restores_the_original(offkey, files, tmp_path, seed, cause, with_words):
    damage, recipe = DAMAGE[cause]
    made = corpus(2 * seed + with_words, spans=14, **recipe)
    sound = files(made, None, with_words)[1].read_bytes()
    key, run, texts = files(made, damage, with_words)
    assert run.read_bytes() != sound

    result = offkey("check", run, "--key", key, "--text", texts, "--fix", tmp_path / "out.tsv", "--format", "json")
    (found,) = result.json["offsets"]
    assert found["cause"] == cause
    assert found["f1_before"] < found["f1_after"] == evaluate(key, tmp_path / "out.tsv").headline.f1
    assert 0 < found["explained"] <= found["suspect"]
    assert (tmp_path / "out.tsv").read_bytes() == sound


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_counted_byte_order_mark(files, encoding):
    assert causes(*files(corpus(0), counting(shift=1), encoding=encoding)) == [("run", "BOM counted")]


@pytest.mark.parametrize("cause", ["inclusive ends", "constant shift of +412", "UTF-8 bytes", "shift by document"])
def test_word_boundaries_are_enough(files, cause):
    _, run, texts = files(corpus(1), DAMAGE[cause][0])
    assert causes(None, run, texts) == [("run", cause)]


@pytest.mark.parametrize("cause", ["inclusive ends", "one-based counting", "constant shift of -3", "shift by document"])
def test_the_key_is_enough(files, cause):
    key, run, _ = files(corpus(2), DAMAGE[cause][0])
    assert causes(key, run, None) == [("run", cause)]


def test_the_text_column_is_enough(files):
    _, run, _ = files(corpus(3), DAMAGE["inclusive ends"][0], with_words=True)
    assert causes(None, run, None) == [("run", "inclusive ends")]


def test_the_text_column_serves_where_words_are_not_spaced(files):
    rng = random.Random(0)
    texts = {"doc0": "".join(rng.choices("東京大阪に行く来た山川田中の駅で", k=400))}
    rows = [("doc0", start, start + 4, "A") for start in range(10, 380, 20)]
    made = corpus(0)._replace(texts=texts, key=rows, run=rows)
    _, run, folder = files(made, DAMAGE["UTF-8 bytes"][0], with_words=True)
    assert causes(None, run, folder) == [("run", "UTF-8 bytes")]


def test_a_wrong_key_is_not_blamed_on_the_run(offkey, files, tmp_path):
    made = corpus(4)
    sound = files(made)[0].read_bytes()
    key, run, texts = files(made, key_damage=DAMAGE["UTF-16 units"][0])
    assert causes(key, run, texts) == [("key", "UTF-16 units")]
    assert "offkey check KEY --fix OUT" in offkey("score", key, run, "--text", texts).err
    offkey("check", key, "--text", texts, "--fix", tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_bytes() == sound


def test_each_side_may_have_a_fault_of_its_own(files):
    found = causes(*files(corpus(5), DAMAGE["UTF-8 bytes"][0], key_damage=DAMAGE["inclusive ends"][0]))
    assert found == [("key", "inclusive ends"), ("run", "UTF-8 bytes")]


@pytest.mark.parametrize("seed", range(12))
def test_a_poor_run_raises_no_alarm(files, seed):
    """Its spans are whole words, chosen at random."""
    rng = random.Random(seed)
    made = corpus(seed, documents=rng.choice([1, 3, 8]), spans=rng.choice([2, 5, 20]))
    rows = []
    for name, text in made.texts.items():
        edges = [index for index, character in enumerate(text) if character == " "]
        picked = rng.sample(range(len(edges) - 1), len(edges) // 5)
        rows += [(name, edges[index] + 1, edges[index + 1], "A") for index in picked]
    key, run, texts = files(made._replace(run=rows), with_words=seed % 2 == 0)
    assert causes(key, run, texts) == causes(key, run, None) == []


def test_damage_that_follows_no_rule_gets_no_fix_without_a_text_column(offkey, files, tmp_path):
    rng = random.Random(0)

    def scatter(name, text, start, end):
        shift = rng.randrange(1, 90)
        return start + shift, end + shift

    key, run, texts = files(corpus(6), scatter)
    result = offkey("check", run, "--key", key, "--text", texts, "--fix", tmp_path / "out.tsv", "--format", "json")
    (found,) = result.json["offsets"]
    assert (result.status, found["cause"], found["explained"], found["f1_after"]) == (1, "unexplained", 0, None)
    assert "do not fit its texts" in found["message"]
    assert not (tmp_path / "out.tsv").exists()


def test_a_glance_at_a_large_sound_run_goes_no_further(files):
    key, run, texts = files(corpus(7, documents=250, spans=5), with_words=True)
    findings = glance(evaluate(key, run, text=texts).runs[0])
    assert (findings.diagnoses, findings.is_complete) == ((), False)


@pytest.mark.parametrize("with_words", [True, False])
@pytest.mark.parametrize("name", ["doc3", "doc101", "doc249"])
def test_a_glance_finds_one_faulty_document_among_many(files, name, with_words):
    damage = in_documents(DAMAGE["CRLF counted as two"][0], [name])
    assert causes(*files(corpus(7, documents=250, spans=12), damage, with_words), glance) == [
        ("run", "CRLF counted as two")
    ]


def test_a_glance_finds_a_fault_of_a_large_run(files):
    assert causes(*files(corpus(7, documents=250, spans=5), DAMAGE["UTF-8 bytes"][0]), glance) == [
        ("run", "UTF-8 bytes")
    ]


@pytest.mark.parametrize("seed", range(15))
def test_any_offsets_in_any_text_are_survived(seed):
    rng = random.Random(seed)
    bits = ["a", "é", "e\u0301", " ", "\r\n", "\n", "😀", "<b>", "&amp;", "&#0;", "<", "\ufeff", "12", "東"]
    texts = {name: "".join(rng.choices(bits, k=rng.choice([0, 1, 40, 300]))) for name in "xy"}

    def spans():
        numbers = [*range(-2, 60), 10**15]
        return [(rng.choice("xy"), rng.choice(numbers), rng.choice(numbers), "A") for _ in range(rng.randrange(1, 30))]

    findings = check_offsets(evaluate(spans(), spans(), text=texts, offsets=rng.choice(["", "bytes"])).runs[0])
    for diagnosis in findings.diagnoses:
        assert diagnosis.record()["explained"] <= len(diagnosis.suspects)
        assert diagnosis.after is None or diagnosis.edits.replaced


def test_a_document_whose_shift_is_unknown_stays_as_it_is(files):
    made = corpus(8, documents=8)
    short = [row for row in made.run if row[0] != "doc0"] + [row for row in made.run if row[0] == "doc0"][:2]
    damage = counting(shift=lambda name: {"doc0": 17, "doc1": 90}.get(name, 40))
    _, run, texts = files(made._replace(run=short), damage)
    (diagnosis,) = check_offsets(evaluate(None, run, text=texts).runs[0]).diagnoses
    assert {annotation.document for annotation in diagnosis.edits.replaced} == made.texts.keys() - {"doc0"}


def test_one_emoji_is_enough_beside_a_text_column(files):
    texts = {"doc0": "Zoë 🙂 met Ana at Banco in Lima."}
    rows = [("doc0", start, end, "A") for start, end in ((0, 3), (10, 13), (17, 22), (26, 30))]
    _, run, folder = files(corpus(0)._replace(texts=texts, key=rows, run=rows), DAMAGE["UTF-16 units"][0], True)
    assert causes(None, run, folder) == [("run", "UTF-16 units")]


def test_many_annotations_on_one_word_prove_no_rule():
    run = [("d", 5, 7, f"label{number}") for number in range(50)]
    diagnoses = check_offsets(evaluate(None, run, text={"d": "Ana met Bruno"}).runs[0]).diagnoses
    assert [each.after for each in diagnoses if each.after] == []


def test_a_very_long_text_is_corrected_to_its_end():
    made = corpus(9, documents=1, spans=20)
    (text,) = made.texts.values()
    size, size_in_bytes = len(text), len(text.encode())
    damaged = [DAMAGE["UTF-8 bytes"][0](name, text, start, end) for name, start, end, _ in made.key]
    run = [("d", start + n * size_in_bytes, end + n * size_in_bytes, "A") for n in range(200) for start, end in damaged]
    key = [("d", start + n * size, end + n * size, "A") for n in range(200) for _, start, end, _ in made.key]
    assert size * 200 > 100_000
    (diagnosis,) = check_offsets(evaluate(key, run, text={"d": text * 200}).runs[0]).diagnoses
    assert (diagnosis.cause, diagnosis.after.headline.f1) == ("UTF-8 bytes", 1)


def test_with_no_texts_the_runs_text_column_shows_that_it_is_the_key_which_is_out(files):
    key, run, _ = files(corpus(10), with_words=True, key_damage=DAMAGE["inclusive ends"][0])
    assert causes(key, run, None) == [("key", "inclusive ends")]


@pytest.mark.parametrize("with_words", [True, False])
def test_it_says_when_nothing_shows_which_side_is_out(offkey, files, with_words):
    key, run, _ = files(corpus(10), DAMAGE["inclusive ends"][0], with_words)
    assert ("may as well be the key's" in offkey("score", key, run).err) is not with_words


def test_a_cause_that_leaves_many_spans_wrong_says_so(offkey, files):
    def drifting(name, text, start, end):
        shift = 7 if start < len(text) * 0.7 else 7 + start % 23 + 1
        return start + shift, end + shift

    key, run, texts = files(corpus(11), drifting)
    (found,) = offkey("check", run, "--key", key, "--text", texts, "--format", "json").json["offsets"]
    assert found["explained"] < 0.8 * found["suspect"]
    assert "would still look wrong" in found["message"]


def test_a_unit_beats_a_shift_back_by_one_that_comes_to_the_same():
    text = "🙂 Ana met Bruno at Banco in Lima on Monday"
    rows = [("d", text.index(word), text.index(word) + len(word), "A") for word in text.split()[1:]]
    (diagnosis,) = check_offsets(evaluate(rows, rows, text={"d": text}, offsets="utf16").runs[0]).diagnoses
    assert diagnosis.cause == "characters"
