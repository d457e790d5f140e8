"""A corpus scores the same in any script, and in any encoding it gives that score or an error that says why not."""

import random
import string
import unicodedata

import pytest

from offkey import OffkeyError, evaluate
from tests.support import spans
from tests.support.spans import FORMATS, counts, save

SCRIPTS = {
    "Cyrillic": "абвгдежзийклмнопрстуфхцчшщ" + "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ",
    "Arabic": "ابتثجحخدذرزسشصضطظعغفقكلمنه" + "ويءآأؤإئةىپچژگڤڭکیٹڈڑںھہےۓ",
    "Chinese": "".join(chr(0x4E00 + 37 * index) for index in range(52)),
}
ENCODINGS = {
    "utf-8": "Cyrillic",
    "utf-8-sig": "Arabic",
    "utf-16": "Chinese",
    "utf-16-le": "Cyrillic",
    "utf-16-be": "Arabic",
    "utf-32": "Chinese",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "gb18030": "Chinese",
    "gbk": "Chinese",
    "iso-2022-jp": "Cyrillic",
}


def invented(seed):
    rng, texts, key, run = random.Random(seed), {}, [], []
    for name in ("a", "b", "c"):
        words = ["".join(rng.choices(string.ascii_letters, k=rng.randint(1, 7))) for _ in range(30)]
        texts[name] = " ".join(words)
        for index in range(0, 28, 3):
            start = len(" ".join([*words[:index], ""])) if index else 0
            for side in (key, run):
                end = start + len(" ".join(words[index : index + rng.choice([1, 1, 1, 2])]))
                side += [(name, start, end, rng.choice(["PER", "PER", "LOC"]))] if rng.random() < 0.9 else []
    return texts, key, run


def translated(monkeypatch, seed, script):
    """The key's spans and the run's, and the counts that they must give."""
    texts, key, run = invented(seed)
    table = str.maketrans(string.ascii_letters, SCRIPTS[script])
    monkeypatch.setattr(spans, "TEXTS", {name: text.translate(table) for name, text in texts.items()})
    hits = len(set(key) & set(run))
    key, run = ([(*each[:3], each[3].translate(table)) for each in side] for side in (key, run))
    return key, run, (hits, len(run) - hits, len(key) - hits)


def encoded(content, encoding):
    if isinstance(content, dict):
        return {name: encoded(each, encoding) for name, each in content.items()}
    return content.encode(encoding)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_counts_in_every_script(tmp_path, monkeypatch, kind, script):
    for seed in range(3):
        key, run, expected = translated(monkeypatch, seed, script)
        paths = [
            save(tmp_path / f"{seed}/{name}.{kind}", FORMATS[kind](side))
            for name, side in (("gold", key), ("run", run))
        ]
        assert counts(evaluate(*paths).headline) == expected


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("kind", [kind for kind in FORMATS if kind != "xlsx"])
def test_an_encoding_gives_the_clean_score_or_an_error(tmp_path, monkeypatch, kind, encoding):
    key, run, expected = translated(monkeypatch, 0, ENCODINGS[encoding])
    gold, rng = save(tmp_path / f"gold.{kind}", FORMATS[kind](key)), random.Random(kind + encoding)
    path = save(tmp_path / f"run.{kind}", encoded(FORMATS[kind](run), encoding))

    def outcome(**options):
        try:
            return counts(evaluate(gold, path, task="spans", **options).headline)
        except OffkeyError as error:
            assert (error.problem.file.startswith(str(path)), error.problem.line > 0) == (True, True)
            assert "--encoding" in error.problem.message
            return "refused"

    assert outcome() == (expected if encoding.startswith("utf") else "refused")
    assert outcome(encoding=encoding) == expected
    file = path / "b.ann" if path.is_dir() else path
    sound = file.read_bytes()
    for at in rng.sample(range(40, len(sound)), 5):
        file.write_bytes(sound[:at] + b"\xff" + sound[at:])
        assert outcome() == "refused"
        # In a one-byte encoding every byte is some letter, so nothing can show that it was damaged.
        if encoding not in ("cp1251", "koi8-r", "iso-2022-jp"):
            assert outcome(encoding="cp1252" if encoding.startswith("utf") else encoding) in ("refused", expected)


def test_a_table_from_excel_opens_while_no_score_depends_on_its_encoding(tmp_path):
    table = "document\tstart\tend\tlabel\ttext\nd\t0\t4\tPER\tJosé\n"
    evaluation = evaluate(save(tmp_path / "gold.tsv", table), save(tmp_path / "run.tsv", table.encode("cp1252")))
    assert (evaluation.headline.f1, [each.code for each in evaluation.problems]) == (1, ["presumed-encoding"])


def test_composed_and_decomposed_accents_are_the_same(tmp_path):
    one, other = "café", unicodedata.normalize("NFD", "café")
    save(tmp_path / f"texts/{other}.txt", "Zoë left")
    key, run = [(one, 0, 3, one), (other, 4, 8, other)], [(other, 0, 3, other), (other, 4, 8, one)]
    evaluation = evaluate(key, run, label=[other], text=tmp_path / "texts")
    assert (counts(evaluation.headline), evaluation.problems) == ((2, 0, 0), [])
    assert evaluation.runs[0].text(one) == "Zoë left"


def test_decomposed_names_keep_their_fingerprints():
    name = unicodedata.normalize("NFD", "café")
    (judgment,) = evaluate([(name, 0, 3, name)], [(name, 0, 3, name)]).runs[0].judgments()
    assert (judgment.document, judgment.label) == (name, name)
