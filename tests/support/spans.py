"""One small corpus, written in any of the span formats."""

import csv
import io
import json
import re

TEXTS = {"a": "Zoë 🙂 met Ana Núñez in São Paulo .", "b": 'The "North, Star" left Oslo for NA .'}
KEY = [("a", 0, 3, "PER"), ("a", 10, 19, "PER"), ("a", 23, 32, "LOC"), ("b", 4, 17, "SHIP"), ("b", 23, 27, "LOC")]
RUN = [("a", 0, 3, "PER"), ("a", 10, 13, "PER"), ("a", 23, 32, "ORG"), ("b", 4, 17, "SHIP"), ("b", 32, 34, "LOC")]


def with_text(spans):
    return [(*span, TEXTS[span[0]][span[1] : span[2]]) for span in spans]


def own(spans, document):
    return [span[1:] for span in with_text(spans) if span[0] == document]


def delimited(spans, delimiter):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(_rows(spans))
    return buffer.getvalue()


def _rows(spans):
    return [("document", "start", "end", "label", "text"), *with_text(spans)]


def workbook(spans):
    from openpyxl import Workbook

    book, stream = Workbook(), io.BytesIO()
    for row in _rows(spans):
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def brat(spans):
    files = {f"{name}.txt": text for name, text in TEXTS.items()}
    for name in TEXTS:
        numbered = enumerate(own(spans, name), 1)
        files[f"{name}.ann"] = "".join(
            f"T{n}\t{label} {start} {end}\t{text}\n" for n, (start, end, label, text) in numbered
        )
    return files


def pubtator(spans):
    return "".join(
        f"{name}|t|{text}\n{name}|a|\n"
        + "".join(f"{name}\t{start}\t{end}\t{words}\t{label}\t-1\n" for start, end, label, words in own(spans, name))
        + "\n"
        for name, text in TEXTS.items()
    )


def conll(spans):
    lines = []
    for name, text in TEXTS.items():
        for token in re.finditer(r"\S+", text):
            inside = (span for span in own(spans, name) if span[0] <= token.start() < span[1])
            tags = [f"{'B' if start == token.start() else 'I'}-{label}" for start, _, label, _ in inside]
            lines.append(f"{token[0]} {tags[0] if tags else 'O'}\n")
        lines.append("\n")
    return "".join(lines)


def _named(spans, name):
    return [{"start": start, "end": end, "label": label} for start, end, label, _ in own(spans, name)]


def _json_lines(field, listed):
    return lambda spans: "".join(
        json.dumps({"text": text, field: listed(spans, name)}, ensure_ascii=False) + "\n"
        for name, text in TEXTS.items()
    )


def label_studio(spans):
    def results(name):
        return [{"type": "labels", "value": {**span, "labels": [span.pop("label")]}} for span in _named(spans, name)]

    tasks = [{"data": {"text": text}, "annotations": [{"result": results(name)}]} for name, text in TEXTS.items()]
    return json.dumps(tasks, ensure_ascii=False, indent=1)


FORMATS = {
    "tsv": lambda spans: "".join("\t".join(map(str, row)) + "\n" for row in _rows(spans)),
    "csv": lambda spans: delimited(spans, ","),
    "semicolon.csv": lambda spans: delimited(spans, ";"),
    "xlsx": workbook,
    "brat": brat,
    "pubtator": pubtator,
    "conll": conll,
    "prodigy.jsonl": _json_lines("spans", _named),
    "spacy.jsonl": _json_lines("ents", _named),
    "doccano.jsonl": _json_lines("label", lambda spans, name: [span[:3] for span in own(spans, name)]),
    "labelstudio.json": label_studio,
}


def save(path, content):
    """Text, bytes, or a folder's files by name."""
    if isinstance(content, dict):
        for name, each in content.items():
            save(path / name, each)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def corpus(folder, key="tsv", run="tsv"):
    """The paths of the key and the run, with the texts beside them."""
    save(folder / "text", {f"{name}.txt": text for name, text in TEXTS.items()})
    return save(folder / f"gold.{key}", FORMATS[key](KEY)), save(folder / f"run.{run}", FORMATS[run](RUN))


def listed(side):
    return sorted((each.document, *each.spans[0][:2], each.label) for each in side.annotations() if each.spans)


def counts(row):
    return row.counts.tp, row.counts.fp, row.counts.fn


def messages(evaluation):
    return "\n".join(map(str, evaluation.problems))
