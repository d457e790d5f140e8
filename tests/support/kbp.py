"""Small slot-filling files, and the bundled samples."""

import gzip

from offkey_resources import SAMPLES

SF = SAMPLES / "kbp"
TSF = SAMPLES / "kbp-temporal"


def offsets_at(at):
    return [f"{at}-{at + 4}", "0-2", f"0-{at + 9}"]


def assessed(filler, verdict="C", answer=0, *, slot="per:title", query="Q1", document="D1", at=10, offsets="CCC"):
    return ["1", f"{query}:{slot}", document, filler, *offsets_at(at), *offsets, verdict, str(answer)]


def response(filler, *, slot="per:title", query="Q1", document="D1", at=10):
    return [query, slot, "Team1", document, filler, *offsets_at(at), "0.5"]


def nil(slot="per:title", query="Q1"):
    return [query, slot, "Team1", "NIL"]


def constraint(name, date, query="TEMP1", document="D1"):
    return [query, "per:spouse", "Team1", name, document, *offsets_at(10), date, "3-6"]


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    return path


def read_rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]


def write_pair(folder, key, run):
    return write_rows(folder / "key.tab", key), write_rows(folder / "run.tab", run)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def newswire(name, body):
    return f'<DOC id="{name}" type="story" >\n{body}\n</DOC>\n'


def write_corpus(folder, files):
    """`files` gives each file's texts by document id. Returns the corpus folder and its list of offsets."""
    (folder / "corpus").mkdir()
    listed = []
    for file, texts in files.items():
        (folder / "corpus" / file).write_bytes(gzip.compress("".join(texts.values()).encode()))
        position = 0
        for name, text in texts.items():
            listed.append([name, file, str(position)])
            position += units(text)
    return folder / "corpus", write_rows(folder / "doc_offsets.txt", listed)


def citing(name, text, filler, query="Q1"):
    """A response whose three spans all select the first `filler` in a document."""
    start = units(text[: text.index(filler)])
    return [query, "per:title", "Team1", name, filler, *[f"{start}-{start + units(filler) - 1}"] * 3, "1"]


def messages(problems, severity=None):
    return [(each.line, each.message) for each in problems if severity in (None, each.severity)]
