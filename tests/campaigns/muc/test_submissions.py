"""`offkey check` on folders and tars, and the runs that a submission opens as."""

import io
import shutil
import tarfile

import pytest

from offkey import evaluate
from tests.support.muc import SAMPLE, entities, mentions, sample_files, templates

NE = entities("{PERSON:Ana}")
SOUND = {"Acme-NE-response": NE, "Acme-NE-trace": "done"}


def packed(path, files):
    with tarfile.open(path, "w:gz" if path.suffix == ".gz" else "w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return path


def faults(offkey, *arguments):
    result = offkey("check", *arguments, "--format", "json")
    found = [each for each in result.json["problems"] if each["severity"] != "note"]
    assert result.status == any(each["severity"] == "error" for each in found)
    return [
        f"{each['severity']} {each['file'].replace(chr(92), '/').rpartition('/')[2]}: {each['message']}"
        for each in found
    ]


@pytest.mark.parametrize(
    "files",
    [
        SOUND,
        {"out/response.ne.acme.txt": NE, "out/trace.ne.acme.log": ""},
        {"AcmeNEresponse": NE, "AcmeNEtrace": ""},
        {"Acme-Co_NE_Responses": NE, "Acme-Co_NE_Trace": ""},
        {"Acme-Tracer-NE-response": NE, "Acme-Tracer-NE-trace": ""},
        {**SOUND, "Acme-NE-response.threshold20": NE, "Acme-NE-threshold20-trace": ""},
    ],
)
def test_sound_submissions(offkey, tmp_path, files):
    assert faults(offkey, packed(tmp_path / "Acme-NE.tar.gz", files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Acme-NE-response": NE}, "error Acme-NE-response: Each run needs a response and a trace"),
        ({**SOUND, "Acme-NE-trace.fast": ""}, "error Acme-NE-trace.fast: Each run needs"),
        ({"Acme-response": NE, "Acme-trace": ""}, "error Acme-response: Its name must give one task"),
        ({"NE-response": NE, "NE-trace": ""}, "error NE-response: Its name must give your site"),
        ({**SOUND, "Bolt-NE-trace": ""}, "error Bolt-NE-trace: Its name must give the same site"),
        ({"Acme-NE-response": NE, "Bolt-NE-trace": ""}, "error Bolt-NE-trace: Its name must give the same site"),
        ({"Acme-NE-output": NE}, "error Acme-NE-output: Its name must say whether it is a response"),
        ({**SOUND, "README": "Hello"}, "warning README: It is named as neither"),
        ({**SOUND, "more/Acme-NE-response": NE}, "error Acme-NE-response: Acme-NE-response is this run's response too"),
        ({**SOUND, "Acme-NE-trace": "." * 1_100_000}, "warning Acme-NE-trace: A trace should be no larger"),
        (
            {**SOUND, "Acme-NE-response": mentions("{1:a}")},
            "error Acme-NE-response: It is named for NE, but holds coref",
        ),
        ({**SOUND, "Acme-NE-response": ""}, "error Acme-NE-response: The file is empty"),
        (
            {**SOUND, "Acme-CO-response": mentions("{1:Ana}"), "Acme-CO-trace": ""},
            "error Acme-NE.tar.gz: It holds 2 tasks",
        ),
        ({"a": NE, "b": templates('PERSON-1; PER_NAME: "Ana"')}, "error a: Its name must say"),
    ],
)
def test_faulty_submissions(offkey, tmp_path, files, expected):
    assert any(each.startswith(expected) for each in faults(offkey, packed(tmp_path / "Acme-NE.tar.gz", files)))


@pytest.mark.parametrize(("name", "words"), [("Acme-NE.tar", "a compressed tar"), ("NE.tar.gz", "the same site")])
def test_the_tar_itself(offkey, tmp_path, name, words):
    (fault,) = faults(offkey, packed(tmp_path / name, SOUND))
    assert fault.startswith(f"error {name}")
    assert words in fault


def test_a_folder_of_parts_is_not_held_to_the_names(offkey, tmp_path):
    for number in "12":
        (tmp_path / f"part{number}").write_text(entities("{PERSON:Ana}", number))
    (fault,) = faults(offkey, tmp_path)
    assert "warning" in fault
    assert "the parts of one" in fault


def test_a_folder_holds_one_tar_for_each_task(offkey, tmp_path):
    packed(tmp_path / "Acme-NE.tar.gz", SOUND)
    packed(tmp_path / "Acme-CO.tar.gz", {"Acme-CO-response": mentions("{1:Ana}"), "Acme-CO-trace": ""})
    assert faults(offkey, tmp_path) == []
    packed(tmp_path / "Acme-NE2.tar.gz", {f"{name}.fast": content for name, content in SOUND.items()})
    assert faults(offkey, tmp_path) == [
        "error Acme-NE2.tar.gz: Acme-NE.tar.gz holds files of NE too. Put all runs of a task in one tar."
    ]


def test_a_tar_from_unix_compress_opens_with_its_basic_run_first(offkey):
    key, basic = sample_files("ne")
    assert faults(offkey, SAMPLE / "Fieldfare-NE.tar.Z", "--key", key) == []
    expected = evaluate(key, basic, basic.with_suffix(".eager")).runs
    for source in ("Fieldfare-NE.tar.Z", "submission"):
        runs = evaluate(key, SAMPLE / source).runs
        assert [(run.name, run.headline) for run in runs] == [(run.name, run.headline) for run in expected]


@pytest.mark.parametrize("basic", ["Acme-NE-response", "Acme-NE-response.basic"])
def test_the_basic_run_comes_first(tmp_path, basic):
    (tmp_path / "key").write_text(NE)
    source = packed(tmp_path / "Acme.tar.gz", {"Acme-NE-aggressive-response": NE, basic: NE})
    assert [run.name for run in evaluate(tmp_path / "key", source).runs] == [basic, "Acme-NE-aggressive-response"]


@pytest.mark.parametrize("against", [(), ("--key", SAMPLE / "ne.key"), ("--text", SAMPLE / "texts.sgml")])
def test_absent_documents_are_listed(offkey, tmp_path, against):
    folder = shutil.copytree(SAMPLE / "submission", tmp_path / "submission")
    response = folder / "Fieldfare-NE-response.eager"
    response.write_text(response.read_text().rpartition("<DOC>")[0])
    (fault,) = faults(offkey, folder, *against)
    assert fault.startswith("warning Fieldfare-NE-response.eager")
    assert "9502080107" in fault


def test_a_response_is_checked_against_the_texts(offkey, tmp_path):
    (tmp_path / "response").write_text(sample_files("ne")[1].read_text().replace("didn't", "did n't"))
    (fault,) = faults(offkey, tmp_path / "response", "--text", SAMPLE / "texts.sgml")
    assert "“n” and the run has a space" in fault
