"""Whatever is added to an input is counted in its account, or else the input is refused. It never vanishes."""

import gzip
import json
import random
import re
import shutil

import pytest

from offkey.campaigns.loading import prepare
from offkey.formats.format import Ledger
from offkey.formats.registry import FORMATS
from offkey.model import Inputs
from offkey_gui.samples import samples
from offkey_resources import SAMPLES
from tests.support.formats import WRITABLE, made_up, written
from tests.support.small_files import SMALL, small_file

STRANGE = "qzx"


def add_line(rng, text):
    lines = text.split("\n")
    lines.insert(
        rng.randrange(len(lines)), rng.choice([STRANGE, f"{STRANGE} {STRANGE}", f"{STRANGE}\t7", f"# {STRANGE}"])
    )
    return "\n".join(lines)


def add_column(rng, text):
    lines = text.split("\n")
    filled = [at for at, line in enumerate(lines) if line.strip() and "-DOCSTART-" not in line and "|" not in line]
    for at in rng.choice([filled, [rng.choice(filled)]]):
        lines[at] += ("\t" if "\t" in lines[at] else " ") + STRANGE
    return "\n".join(lines)


def add_inner_column(rng, text):
    return re.sub(r"(?m)^([^\t\n]+)\t", rf"\1\t{STRANGE}\t", text)


def add_member(rng, text):
    at = rng.choice([found.end() for found in re.finditer(r'\{(?=\s*")', text)])
    return f'{text[:at]}"{STRANGE}": {json.dumps(rng.choice([1, [2], {"a": 3}]))}, {text[at:]}'


def add_element(rng, text):
    at = rng.choice([found.start() for found in re.finditer(r"</", text)])
    return f"{text[:at]}<{STRANGE}>7</{STRANGE}>{text[at:]}"


def add_attribute(rng, text):
    at = rng.choice([found.end() for found in re.finditer(r"<(entity|type|EVENT|TIMEX3|TLINK|ENAMEX|COREF)\b", text)])
    return f'{text[:at]} {STRANGE}="7"{text[at:]}'


def add_line_between_elements(rng, text):
    at = rng.choice([found.end() for found in re.finditer(r"</entity>|</id>|</properties>|</DOC>", text)])
    return f"{text[:at]}\n{STRANGE}\n{text[at:]}"


def add_slot(rng, text):
    at = rng.choice([found.end() for found in re.finditer(r":=[ \t]*\n", text)])
    return f"{text[:at]}    {STRANGE.upper()}: {STRANGE}\n{text[at:]}"


LINES = (add_line, add_column)
# In a format with inline tags, a further line inside a document is a part of its text.
ADDITIONS = {
    "anafora": (add_element, add_attribute, add_line_between_elements),
    "timeml": (add_element, add_attribute),
    "muc": (add_attribute, add_line_between_elements),
    "brat": (add_line,),
    **dict.fromkeys(["inception", "bioc", "mae", "knowtator", "gate"], (add_element,)),
    "medcat": (add_member,),
    "dygie": (add_line, add_member),
    **dict.fromkeys(["conll-2012", "corefud", "drugprot", "tags"], (add_line,)),
    # A title with nothing under it holds nothing to count.
    "hipe": (add_line, lambda rng, text: text.replace("\t_\n", f"\t_\t{STRANGE}\n", 1)),
    **dict.fromkeys(["conll-u", "relation-table"], LINES),
    "records": (add_line, add_member),
    "conll": (*LINES, add_inner_column),
    **dict.fromkeys(["table", "pubtator", "kbp", "lre", "pplre"], LINES),
}
STUDIO = [
    {
        "id": 1,
        "data": {"text": "Ada met Bo"},
        "annotations": [
            {
                "id": 2,
                "completed_by": 5,
                "result": [{"id": "r", "type": "labels", "value": {"start": 0, "end": 3, "labels": ["PER"]}}],
            }
        ],
    }
]
BUNDLED = sorted({path for each in samples().values() for path in (each.inputs.key, *each.inputs.runs[:1]) if path})


def told(offkey, path, *more):
    result = offkey("inspect", path, "--format", "json", *more)
    if result.status == 2:
        return None
    numbers = [
        *result.json["layers"].values(),
        *(each["count"] for name in ("kept", "unread") for each in result.json[name]),
    ]
    return result.json["format"], sum(numbers), result.status


def assert_never_vanishes(offkey, path):
    name, before, status = told(offkey, path)
    assert status == 0
    file = (
        path
        if path.is_file()
        else next(
            each
            for each in sorted(path.rglob("*"))
            if each.suffix in (".xml", ".xmi", ".tml", ".ann", ".sgml", ".tsv", ".tab")
        )
    )
    original, rng = file.read_text("utf-8"), random.Random(0)
    for add in (add_line, add_slot) if name == "muc" and ":=" in original else ADDITIONS[name]:
        for _ in range(8):
            file.write_text(changed := add(rng, original), "utf-8")
            after = told(offkey, path, "--run-format", name)
            assert after is None or after[1] > before or after[2] == 1, (
                add.__name__,
                changed[max(changed.find(STRANGE) - 200, 0) :][:400],
            )


def test_every_format_is_tried():
    assert set(ADDITIONS) == {each.name for each in FORMATS.ours()} - {"docbin", "replies"}  # Binary, and free text.


@pytest.mark.parametrize("name", WRITABLE)
def test_in_what_we_write(offkey, tmp_path, name):
    assert_never_vanishes(offkey, written(offkey, tmp_path, "key", *made_up()[:2], name))


def test_in_medcat_s_export(offkey, tmp_path):
    document = {"name": "a", "text": "Ada met Bo", "annotations": [{"start": 0, "end": 3, "cui": "C1"}]}
    (tmp_path / "export.json").write_text(json.dumps({"projects": [{"documents": [document]}]}))
    assert_never_vanishes(offkey, tmp_path / "export.json")


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: str(path).removeprefix(str(SAMPLES)))
def test_in_the_samples(offkey, tmp_path, path):
    original = SAMPLES / path
    if original.suffix == ".gz":
        (tmp_path / "plain").mkdir()
        content, original = gzip.decompress(original.read_bytes()), tmp_path / "plain" / original.stem
        original.write_bytes(content)
    assert_never_vanishes(
        offkey, (shutil.copytree if original.is_dir() else shutil.copyfile)(original, tmp_path / original.name)
    )


@pytest.mark.parametrize("name", SMALL)
def test_in_small_files(offkey, tmp_path, name):
    path = small_file(tmp_path, name)
    assert told(offkey, path)[0] == name
    assert_never_vanishes(offkey, path)


def test_in_label_studio(offkey, tmp_path):
    (tmp_path / "tasks.json").write_text(json.dumps(STUDIO, indent=1))
    assert offkey("inspect", tmp_path / "tasks.json", "--format", "json").json["annotators"] == ["5"]
    assert_never_vanishes(offkey, tmp_path / "tasks.json")


def test_an_account_in_full(offkey, tmp_path):
    lines = [
        "T1\tPER 0 3\tZoë",
        "T2\tMeet 4 7\tmet",
        "E1\tMeet:T2 Agent:T1",
        "A1\tNegated E1",
        "N1\tReference T1 Wiki:1\tZoë",
        "what?",
    ]
    (tmp_path / "d.ann").write_text("\n".join(lines), "utf-16")
    (tmp_path / "README.md").write_text("About")
    account = offkey("inspect", tmp_path, "--format", "json").json
    assert [problem["code"] for problem in account.pop("problems")] == ["stray-line"]
    assert account == {
        "format": "brat",
        "encoding": "utf-16-le",
        "offsets": "characters",
        "documents": 1,
        "annotators": [],
        "layers": {"spans": 2, "attributes": 1, "events": 1, "links": 1},
        "kept": [],
        "unread": [{"what": ".md file", "count": 1}, {"what": "stray line", "count": 1}],
        "labels": {"Meet": 2, "Negated": 1, "PER": 2},
    }


def test_a_document_is_read_without_the_others(tmp_path):
    (tmp_path / "run.tsv").write_text("document\tstart\tend\tlabel\na\t0\t3\tX\nb\tsoon\t3\tX\na\t4\t5\tY\n")
    _, request = prepare(Inputs(runs=(tmp_path / "run.tsv",)))
    reader, ledger = request.open(request.runs[0]), Ledger()
    assert list(reader.documents) == ["a", "b"]
    assert [each.label for each in reader.documents["a"](ledger).annotations] == ["X", "Y"]
    assert (ledger.problems, reader.ledger.problems, ledger.layers) == ([], [], {"spans": 2})
