"""A key and a run of any size for each campaign. Each maker takes a folder, a number of documents and their length."""

import json
import random

from tests.support import anafora, kbp, muc, scate, timeml

WRONG = 5
"""One annotation in so many differs."""


def _words(length):
    return " ".join(f"w{n:05}" for n in range(length + 1))


def _spans(length, is_run):
    return [(7 * n, 7 * n + 6 + 7 * (is_run and not n % WRONG), f"L{n % 4}") for n in range(length)]


def _files(folder, contents, ending=""):
    for name, content in zip(("key", "run"), contents, strict=True):
        (folder / f"{name}{ending}").write_text(content, encoding="utf-8")
    return [folder / f"key{ending}", folder / f"run{ending}"]


def _in_anafora(folder, documents, annotations, length):
    for number in range(documents):
        pair = anafora.write_pair(folder, annotations(False), annotations(True), _words(length), f"doc{number}")
    return list(pair)


def linked_anafora(folder, documents, length):
    def annotations(is_run):
        spans = enumerate(_spans(length, is_run))
        return [anafora.entity(f"e{n}", f"{a},{b}", label, Next=f"e{n - 1}" * (n % 2)) for n, (a, b, label) in spans]

    return _in_anafora(folder, documents, annotations, length)


def nested_anafora(folder, documents, length):
    def annotations(is_run):
        return [anafora.entity(f"e{n}", f"{7 * n},{7 * (2 * length - n - is_run) + 6}", "L") for n in range(length)]

    return [*_in_anafora(folder, documents, annotations, 2 * length), "--overlap"]


def intervals(folder, documents, length):
    def annotations(is_run):
        years = (scate.year(1000 + n + (is_run and not n % WRONG), f"{7 * n},{7 * n + 6}") for n in range(length))
        return scate.entities(*years)

    return [*_in_anafora(folder, documents, annotations, length), "--task", "intervals"]


def table(folder, documents, length):
    def rows(is_run):
        lines = (f"d{d}\t{a}\t{b}\t{label}\n" for d in range(documents) for a, b, label in _spans(length, is_run))
        return "document\tstart\tend\tlabel\n" + "".join(lines)

    return _files(folder, map(rows, (False, True)), ".tsv")


def json_lines(folder, documents, length):
    def lines(is_run):
        spans = [{"start": a, "end": b, "label": label} for a, b, label in _spans(length, is_run)]
        return "".join(
            json.dumps({"id": f"d{d}", "text": _words(length), "spans": spans}) + "\n" for d in range(documents)
        )

    return _files(folder, map(lines, (False, True)), ".jsonl")


def brat(folder, documents, length):
    text = _words(length)
    for side in ("key", "run"):
        (folder / side).mkdir()
        spans = enumerate(_spans(length, side == "run"), 1)
        lines = "".join(f"T{n}\t{label} {a} {b}\t{text[a:b]}\n" for n, (a, b, label) in spans)
        for number in range(documents):
            (folder / side / f"d{number}.ann").write_text(lines)
            (folder / side / f"d{number}.txt").write_text(text)
    return [folder / "key", folder / "run"]


def conll(folder, documents, length):
    def lines(is_run):
        sentence = "".join(f"w{n} B-L{n % 4 + (is_run and not n % WRONG)}\nx O\n" for n in range(length))
        return f"{sentence}\n" * documents

    return _files(folder, map(lines, (False, True)), ".conll")


def tempeval(folder, documents, length):
    def document(is_run):
        wrong = (is_run and not n % WRONG for n in range(1, length))
        links = (f"e{n} {'AFTER' if each else 'BEFORE'} e{n + 1}" for n, each in enumerate(wrong, 1))
        return timeml.document(timeml.events(length), ",".join(links))

    for number in range(documents):
        pair = timeml.write_pair(folder, document(False), document(True), f"doc{number}")
    return list(pair)


def _in_muc(folder, documents, document):
    return _files(folder, ("".join(document(is_run, str(n)) for n in range(documents)) for is_run in (False, True)))


def muc_entities(folder, documents, length):
    def document(is_run, number):
        kinds = ("LOCATION" if is_run and not n % WRONG else "PERSON" for n in range(length))
        return muc.entities(" ".join(f"{{{kind}:w{n}}}" for n, kind in enumerate(kinds)), number)

    return _in_muc(folder, documents, document)


def muc_chains(folder, documents, length):
    """Three at a time, of ten mentions each."""

    def document(is_run, number):
        links = ("" if (n - 1) % 30 < 3 or (is_run and not n % WRONG) else f">{n - 3}" for n in range(1, length + 1))
        return muc.mentions(" ".join(f"{{{n}{link}:w{n}}}" for n, link in enumerate(links, 1)), number)

    return _in_muc(folder, documents, document)


def muc_elements(folder, documents, length):
    def document(is_run, number):
        titles = ("Dr." if is_run and not n % WRONG else "Ms." for n in range(length))
        return muc.templates(
            *(f'PERSON-{n}; PER_NAME: "w{n}"; PER_TITLE: "{t}"' for n, t in enumerate(titles, 1)), number=number
        )

    return _in_muc(folder, documents, document)


def slot_filling(folder, documents, length):
    fillers = [(f"Q{d}", n) for d in range(documents) for n in range(length)]
    key = [
        kbp.assessed(f"f{n}", "C" if n % WRONG else "W", (n + 1) * bool(n % WRONG), query=q, at=10 * n)
        for q, n in fillers
    ]
    return list(kbp.write_pair(folder, key, [kbp.response(f"f{n}", query=q, at=10 * n) for q, n in fillers if n % 7]))


def protein_locations(folder, documents, length):
    pairs = [(100 + d, n) for d in range(documents) for n in range(length)]
    key = "".join(f"t{d}-{n}\t{d}\t{n}\tE. coli\tP{n}\tcytoplasm\t{int(n % WRONG > 0)}\n" for d, n in pairs)
    (folder / "OPL.test.tab").write_text("TUPLE_ID\tPSID\tSENTENCE_ID\tORGANISM\tPROTEIN\tLOCATION\tLABEL\n" + key)
    (folder / "run.PL.tab").write_text(
        "".join(f"l{d}-{n}\tP{n}\t{d}\t{n}\tcytoplasm\t{d}\t{n}\t-{n}\n" for d, n in pairs)
    )
    return [folder / "OPL.test.tab", folder / "run.PL.tab"]


def languages(folder, documents, length):
    """A segment has a trial for each target and no more, so its length only multiplies the segments."""
    rng, targets = random.Random(0), ("English", "Hindustani")
    segments = [(f"s{n}", targets[n % 2]) for n in range(documents * length)]
    (folder / "eval.key").write_text("".join(f"{name} {language.lower()} - - - 30\n" for name, language in segments))
    scores = ((name, target, rng.gauss(2 * (target == own) - 1, 1)) for name, own in segments for target in targets)
    lines = (
        f"General_LR {target} closed-set {name} {'T' if score > 0 else 'F'} {score:.3f}\n"
        for name, target, score in scores
    )
    (folder / "run.submit").write_text("".join(lines))
    return [folder / "eval.key", folder / "run.submit"]


MAKERS = {
    linked_anafora: 300,
    nested_anafora: 200,
    intervals: 100,
    table: 1_000,
    json_lines: 2_000,
    brat: 500,
    conll: 500,
    tempeval: 30,
    muc_entities: 300,
    muc_chains: 300,
    muc_elements: 49,
    slot_filling: 30,
    protein_locations: 30,
    languages: 100,
}
"""Each with the length of a long document. Ten times that is still within the limits."""
