"""One made-up corpus, to be written in any format that holds spans."""

import json
import random

from offkey.formats.registry import FORMATS

WRITABLE = [each.name for each in FORMATS.ours() if each.create]
ENDINGS = {"table": ".tsv", "records": ".jsonl", "conll": ".conll", "pubtator": ".pubtator", "muc": ".sgml"}
LABELS = ("EVENT", "TIMEX3")
"""The only ones that TimeML holds."""
_WORDS = ["ferry", "Zoë", "left", "March", "4", "東京", "🙂", "R&D", "harbour", "later", "a<b", "rain"]


def made_up(seed=0):
    """The texts, and the key's and the run's spans as (document, start, end, label)."""
    rng, texts, sides = random.Random(seed), {}, (set(), set())
    for name in ("news-1", "news.2", "note3"):
        text = f"{name} "
        for _ in range(30):
            start = len(text)
            text += " ".join(rng.choices(_WORDS, k=rng.choice([1, 2])))
            end, label, luck = len(text), rng.choice(LABELS), rng.random()
            text += " then "
            if luck < 0.7:
                sides[0].add((name, start, end, label))
            if 0.15 < luck < 0.8:
                sides[1].add((name, start, end + 5 if luck < 0.25 else end, LABELS[0] if luck < 0.35 else label))
        texts[name] = text.strip()
    return texts, *sides


def as_records(path, texts, spans):
    def own(name):
        return [
            dict(zip(("start", "end", "label"), each[1:], strict=True)) for each in sorted(spans) if each[0] == name
        ]

    path.parent.mkdir(parents=True, exist_ok=True)
    records = ({"id": name, "text": text, "spans": own(name)} for name, text in texts.items())
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def written(offkey, folder, name, texts, spans, kind):
    """Each in a folder of its own, so that no text is found beside it."""
    original = as_records(folder / f"{name}-original/{name}.jsonl", texts, spans)
    target = folder / f"{name}-{kind}" / (name + ENDINGS.get(kind, ""))
    result = offkey("convert", original, "--to", kind, "-o", target)
    assert result.status == 0 and f"Wrote {len(spans)} annotations" in result.out, result.err
    return target


def text_folder(folder, texts):
    (folder / "sources").mkdir()
    for name, text in texts.items():
        (folder / f"sources/{name}.txt").write_bytes(text.encode())
    return folder / "sources"


def counts(row):
    return row["run_hits"], row["run"] - row["run_hits"], row["key"] - row["key_hits"]
