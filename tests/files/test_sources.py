"""Folders, archives and output, and the limits on them."""

import gzip
import io
import random
import subprocess
import sys
import tarfile
import zipfile

import pytest

from offkey.files import limits
from offkey.files.output import spreadsheet_cell, write_copy, write_file
from offkey.files.source import file_at, open_source
from offkey.files.staging import staged
from offkey.files.text import decode, split_lines
from offkey.files.texts import TextFinder
from offkey.model import OffkeyError

SPANISH = "Niño con fiebre y dolor torácico.\r\nSegunda línea €\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_decoding_drops_a_bom_and_keeps_line_ends(encoding):
    decoded = decode(SPANISH.encode(encoding), "f", "cp1252")
    assert (decoded.text, decoded.encoded(decoded.text)) == (SPANISH, SPANISH.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_unicode_is_never_taken_for_windows_1252(encoding):
    rng = random.Random(0)
    pieces = ["the cat ", "12\t", "\n", "<x>", *"αβ°µ×→€—“éñ中😀\u200b\x0c"]
    texts = ["".join(rng.choices(pieces, k=rng.choice([1, 3, 10, 100]))) for _ in range(300)]
    assert [decode(text.encode(encoding), "f", "cp1252").text for text in texts] == texts


def test_lines_break_only_at_line_ends():
    assert split_lines("a\x0cb\u2028c\r\nd\re\n") == ["a\x0cb\u2028c", "d", "e"]


def test_a_gzipped_file_reads_as_itself(tmp_path):
    (tmp_path / "run.tsv.gz").write_bytes(gzip.compress(b"content"))
    file = open_source(tmp_path / "run.tsv.gz").only_file()
    assert (file.name, file.read()) == ("run.tsv", b"content")


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz", "a.tar.Z", "a.gz"])
def test_a_damaged_archive_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"not an archive")
    with pytest.raises(OffkeyError, match=rf"{name}: It cannot be unpacked"):
        open_source(tmp_path / name).only_file().read()


def test_members_and_document_names_reach_nowhere(tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    with tarfile.open(tmp_path / "run.tar", "w") as archive:
        for name in ("../up.txt", "/top.txt", "a\\..\\..\\b.txt"):
            archive.addfile(tarfile.TarInfo(name), io.BytesIO())
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.txt")
        archive.addfile(link)
    source = open_source(tmp_path / "run.tar")
    write_copy(source, {}, tmp_path / "out")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.txt")}
    assert written == {"secret.txt", "out/up.txt", "out/top.txt", "out/a/b.txt"}
    finder = TextFinder(open_source(tmp_path / "out"))
    assert [finder.document(name).text for name in ("../secret", str(tmp_path / "secret"))] == [None, None]


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    (tmp_path / "a.txt").touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [file.name for file in open_source(tmp_path).files] == ["a.txt"]


def test_limits_on_count_and_depth(tmp_path, monkeypatch):
    tmp_path.joinpath(*"d" * (limits.FOLDER_DEPTH + 1)).mkdir(parents=True)
    with pytest.raises(OffkeyError, match="nested more than 32 deep"):
        open_source(tmp_path)
    monkeypatch.setattr(limits, "FILE_COUNT", 1)
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("a", "")
        archive.writestr("b", "")
    with pytest.raises(OffkeyError, match="more than 1 files"):
        open_source(tmp_path / "two.zip")


def huge_file(folder):
    with (folder / "huge.xml").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    return folder / "huge.xml"


def gzip_that_swells(folder):
    (folder / "swells.xml.gz").write_bytes(gzip.compress(bytes(limits.MEGABYTE)) * 4000)
    return folder / "swells.xml.gz"


def tar_that_swells(folder):
    member = tarfile.TarInfo("swells.xml")
    member.size = 4000 * limits.MEGABYTE
    (folder / "swells.tar").write_bytes(member.tobuf())
    return folder / "swells.tar"


def entities_that_swell(folder):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    (folder / "laughs.xml").write_text(f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]><data>&e9;</data>')
    return folder / "laughs.xml"


def deep_xml(folder):
    (folder / "deep.xml").write_text("<data>" + "<a>" * 100_000)
    return folder / "deep.xml"


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="the caps are set with Linux's resource limits")
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (huge_file, "more than 512 MB"),
        (gzip_that_swells, "more than 512 MB"),
        (tar_that_swells, "more than 512 MB"),
        (entities_that_swell, "XML is past a limit"),
        (deep_xml, "XML is past a limit"),
    ],
)
def test_past_a_limit_comes_a_refusal_within_a_cap_on_memory_and_time(tmp_path, make, message):
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "resource.setrlimit(resource.RLIMIT_CPU, (20, 20)); from offkey.cli.launch import main; main()"
    )
    path = make(tmp_path)
    result = subprocess.run([sys.executable, "-c", capped, "score", path, path], capture_output=True, encoding="utf-8")
    assert result.returncode == 2
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_write_that_fails_leaves_the_old_file_and_no_litter(tmp_path):
    write_file(tmp_path / "out", "old")
    with pytest.raises(OffkeyError, match="No space left"), staged(tmp_path / "out") as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file_at(path).read() for path in tmp_path.iterdir()] == [b"old"]


def test_formulas_stay_text_and_numbers_stay_numbers():
    assert [spreadsheet_cell(each) for each in ("=1+1", " @x", "a=b", -1.5, None)] == [
        "'=1+1",
        "' @x",
        "a=b",
        "-1.5",
        "",
    ]
