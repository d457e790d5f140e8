"""However people save a sample's files, the scores are the same; however they damage them, there is no traceback."""

import gzip
import random
import re
import shutil
from pathlib import Path

import pytest

from offkey.campaigns.loading import load
from offkey.files.text import EncodingNeeded
from offkey.model import OffkeyError
from offkey_gui.samples import samples
from tests.support.samples import NAMES, arguments, copy_of, files_in


def redeclared(text, encoding):
    """An editor that changes an XML file's encoding changes its declaration too."""
    if not text.lstrip().startswith(("<?xml", "<data", "<TimeML")):
        return text
    return f'<?xml version="1.0" encoding="{encoding}"?>' + re.sub(r"^<\?xml.*?\?>", "", text)


WAYS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode(),
    "utf-16": lambda text: redeclared(text, "UTF-16").encode("utf-16"),
    "windows-1252": lambda text: redeclared(text, "windows-1252").encode("cp1252"),
    "no-final-newline": lambda text: text.rstrip("\r\n").encode(),
    "blank-lines-at-the-end": lambda text: (text + "\n\n").encode(),
}


def rewrite(path, change):
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(change(gzip.decompress(path.read_bytes()))))
    else:
        path.write_bytes(change(path.read_bytes()))


def result(inputs):
    run = load(inputs._replace(runs=inputs.runs[:1], task=inputs.task if inputs.task == "intervals" else None)).runs[0]
    return run.headline.counts, run.incomplete


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", NAMES)
def test_a_run_saved_in_another_way(tmp_path, name, way):
    inputs = copy_of(name, tmp_path / "Résultats de l'été")
    files = files_in(inputs.runs[0])
    for path in files if way == "windows-1252" else ():
        rewrite(path, lambda content: content.decode().encode("cp1252", "replace").decode("cp1252").encode())
    clean = result(inputs)
    for path in files:
        rewrite(path, lambda content: WAYS[way](content.decode()))
    if way == "windows-1252":
        try:
            assert result(inputs) == clean
        except EncodingNeeded:
            inputs = inputs._replace(encoding="cp1252")
    assert result(inputs) == clean


@pytest.mark.parametrize("name", NAMES)
def test_a_run_in_an_archive_with_a_top_folder_and_litter(tmp_path, name):
    inputs = samples()[name].inputs
    run, top = Path(inputs.runs[0]), tmp_path / "packed" / "final version"
    (tmp_path / "packed/__MACOSX").mkdir(parents=True)
    (tmp_path / "packed/__MACOSX/._run").write_bytes(b"\0\5\x16\7")
    top.mkdir()
    (top / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    (shutil.copytree if run.is_dir() else shutil.copy)(run, top / run.name)
    archive = shutil.make_archive(tmp_path / "run", "zip", tmp_path / "packed")
    assert result(inputs._replace(runs=(archive,))) == result(inputs)


@pytest.mark.parametrize("name", NAMES)
def test_a_run_of_another_campaign_is_refused(name):
    key = samples()[name].inputs
    own = (key.task, "timeml") if key.task == "intervals" else (key.task,)
    for other in (sample.inputs for sample in samples().values() if sample.inputs.task not in own):
        with pytest.raises(OffkeyError):
            load(key._replace(runs=other.runs[:1], task=None, options={}))


def damaged(content, rng):
    pieces = re.split(rb"(\W)", content)
    for _ in range(rng.choice([1, 1, 3, 10])):
        at = rng.randrange(len(pieces))
        odd = rng.choice([b"", b"-1", b"9" * 30, b"nan", b"1e999", b"\t", b"\n", b"<", b'"', b"\0", "²".encode()])
        pieces[at] = rng.choice([odd, rng.choice(pieces), pieces[at] * 2])
    return b"".join(pieces[: rng.randrange(len(pieces))] if rng.random() < 0.1 else pieces)


JUNK = (b"\x81", b"\xc3", b"\xe2\x82", b"\xff", b"\xf0\x9f")


@pytest.mark.parametrize("name", NAMES)
def test_damaged_bytes_give_the_clean_score_or_an_error(offkey, tmp_path, name):
    """Damage that changes no letter or digit. Other damage can leave a sound file that says something else."""
    inputs, rng = copy_of(name, tmp_path / "copy"), random.Random(name)
    clean = offkey("score", *arguments(inputs), "--format", "json").json["runs"][0]["headline"]
    statuses = []
    for _ in range(15):
        path = rng.choice(files_in(rng.choice([inputs.key, inputs.runs[0]])))
        original = path.read_bytes()
        at = rng.randrange(len(original))
        path.write_bytes(original[:at] + rng.choice(JUNK) + original[at:])
        outcome = offkey("score", *arguments(inputs), "--format", "json")
        statuses.append(outcome.status)
        if outcome.status:
            assert f"error: {path}" in outcome.err or path.name in outcome.err
        else:
            assert outcome.json["runs"][0]["headline"] == clean, (path, at)
        path.write_bytes(original)
    assert any(statuses)


@pytest.mark.parametrize("name", NAMES)
def test_other_damage_gives_a_message_and_no_traceback(offkey, tmp_path, name):
    inputs, rng = copy_of(name, tmp_path / "copy"), random.Random(name)
    for _ in range(15):
        path = rng.choice(files_in(rng.choice([inputs.key, inputs.runs[0]])))
        original = path.read_bytes()
        rewrite(path, lambda content: damaged(content, rng))
        outcome = offkey(rng.choice(["score", "judgments"]), *arguments(inputs), "--format", "json")
        assert outcome.status == 0 or "error: " in outcome.err
        assert outcome.status == 2 or outcome.json
        path.write_bytes(original)
