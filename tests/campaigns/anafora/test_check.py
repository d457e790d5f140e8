"""Submission rules and the schema."""

import shutil

import pytest

from tests.support.anafora import entity, write_document

SCHEMA = """<schema><defaultattribute><required>True</required></defaultattribute><definition><entities>
<entity type="Day"/>
<entity type="Month"><properties>
<property type="Type" input="choice">,May,June</property>
<property type="Sub" input="list" maxlink="1" required="False" instanceOf="Day"/>
</properties></entity></entities></definition></schema>"""


@pytest.fixture
def submission(tmp_path):
    for name in ("a", "b"):
        write_document(tmp_path / "run/Newswire", name, [])
        write_document(tmp_path / "key/Newswire", name, [])
    return tmp_path / "run"


def messages(offkey, *arguments):
    result = offkey("check", *arguments, "--format", "json")
    errors = [each["message"] for each in result.json["problems"] if each["severity"] == "error"]
    assert result.status == bool(errors)
    return " ".join(errors)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("stray", "message"),
    [
        (None, ""),
        ("readme.txt", "may hold only the folders Newswire and Cancer, but this holds readme.txt"),
        ("Newswire/notes.txt", "may hold only the folders of documents"),
        ("Newswire/a/a", "may hold only its annotation file"),
        ("Newswire/c/c.xml", "The data set has no document c."),
        ("Cancer/b/other.xml", "must start with its document's, b."),
        ("Cancer/b/b.json", "must end in .xml"),
        ("Cancer/b/b.xml", "The data set has b in Newswire, not Cancer."),
        ("Cancer/", "This folder is empty."),
    ],
)
def test_directory_rules(offkey, submission, packed, stray, message):
    if stray and stray.endswith("/"):
        (submission / stray).mkdir()
    elif stray:
        (submission / stray).parent.mkdir(parents=True, exist_ok=True)
        (submission / stray).write_text("<data/>")
    given = shutil.make_archive(str(submission), "zip", submission) if packed else submission
    found = messages(offkey, given, "--key", submission.parent / "key")
    assert message in found if stray else found == ""


def test_a_key_is_not_held_to_the_rules_for_submissions(offkey, tmp_path):
    (tmp_path / "corpus").mkdir()
    write_document(tmp_path / "gold", "a", [], "May").parents[1].rename(tmp_path / "corpus/Newswire")
    assert messages(offkey, tmp_path / "corpus") == ""


@pytest.mark.parametrize(
    ("annotation", "message"),
    [
        (entity("m", "0,3", "Month", Type="May", Sub="d"), ""),
        (entity("m", "0,3", "Moon"), "has a type that the schema does not define"),
        (entity("m", "0,3", "Month", Type=""), "lacks Type"),
        (entity("m", "0,3", "Month", Type="Smarch"), "has “Smarch” as its Type, where the schema allows May and June"),
        (entity("m", "0,3", "Month", Type="May", Size="3"), "has a property Size"),
        (entity("m", "0,3", "Month", Type="May", Sub="gone"), "the id of no annotation"),
        (entity("m", "0,3", "Month", Type="May", Sub="n"), "links Sub to a Month"),
        (entity("m", "0,3", "Month", ("Sub", "d"), Type="May", Sub="d"), "has 2 values of Sub"),
    ],
)
def test_schema(offkey, tmp_path, annotation, message):
    (tmp_path / "schema.xml").write_text(SCHEMA)
    write_document(
        tmp_path / "run", "a", [entity("d", "4,6", "Day"), entity("n", "7,9", "Month", Type="June"), annotation]
    )
    found = messages(offkey, tmp_path / "run", "--schema", tmp_path / "schema.xml")
    assert message in found if message else found == ""
