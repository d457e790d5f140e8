"""Invented LRE07 data. `python -m tests.support.lre FOLDER` makes the bundled sample again."""

import gzip
import io
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import numpy as np

from offkey.campaigns.fusing import fuse
from offkey.model.schemes.lre import GENERAL, TARGETS

LANGUAGES = (*TARGETS[GENERAL], "french")
_DIALECTS = {
    "chinese": ("chinese.mandarin.mainland", "chinese.cantonese", "chinese.mandarin.taiwan", "chinese.wu"),
    "english": ("english.american", "english.indian"),
    "french": ("french", "italian", "tagalog"),
}
_NOISE = {3: 1.5, 10: 1.1, 30: 0.85}
_ALIKE = [("bengali", "hindustani"), ("japanese", "korean"), ("thai", "vietnamese"), ("arabic", "farsi")]


class Corpus:
    """Development and evaluation segments, whose scores lie in a cloud for each language."""

    def __init__(self, development=300, evaluation=45, seed=7):
        self.random = np.random.default_rng(seed)
        self.development = development
        numbers = np.concatenate([np.arange(development), np.arange(evaluation)])
        self.names = np.array([f"{'de'[i >= development]}{number:05}" for i, number in enumerate(numbers)])
        self.classes, self.turns = numbers % 15, numbers // 15
        self.durations = np.array([3, 10, 30])[self.turns % 3]

    def key(self, evaluation=False):
        lines = ["# segment language unused unused unused duration\n"]
        for index in range(self.development, len(self.names)) if evaluation else range(self.development):
            language = LANGUAGES[self.classes[index]]
            dialects = _DIALECTS.get(language, (language,))
            label = dialects[self.turns[index] % len(dialects)]
            lines.append(f"{self.names[index]} {label} - - - {self.durations[index]}\n")
        return "".join(lines)

    def bundle(self, width=14, strength=3.0, digits=2):
        """The text of each of the 130 files."""
        means = np.eye(15, width) * strength
        for pair in _ALIKE:
            one, other = map(LANGUAGES.index, pair)
            means[one, other] = means[other, one] = strength * 0.45
        noise = np.array([_NOISE[duration] for duration in self.durations])[:, None]
        scores = means[self.classes] + noise * self.random.normal(size=(len(self.names), width))
        pattern = "%s" + f" %.{digits}f" * width + "\n"
        lines = np.array(
            [pattern % (name, *row) for name, row in zip(self.names, scores.tolist(), strict=True)], object
        )
        development, jacks = lines[: self.development], self.turns[: self.development] % 10
        files = {}
        for jack in range(10):
            rest = development[jacks != jack]
            files |= {f"back.{jack + 1}.{inner + 1}.wide": rest[inner::10] for inner in range(10)}
            files[f"test.{jack + 1}.wide"] = development[jacks == jack]
            files[f"sanity.{jack + 1}.wide"] = development
            files[f"eval.{jack + 1}.wide"] = lines[self.development :]
        return {name: "".join(rows) for name, rows in files.items()}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def write_tar(path, files):
    """A bundle repeats its rows from file to file, so this is a tenth of a zip's size."""
    with tarfile.open(path, "w:xz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    return path


def make_sample(folder):
    corpus = Corpus(300, 270)
    (folder / "bundles").mkdir(parents=True, exist_ok=True)
    (folder / "dev.key").write_text(corpus.key())
    (folder / "eval.key").write_text(corpus.key(evaluation=True))
    bundles = {
        name: str(write_tar(folder / "bundles" / f"{name}.tar.xz", corpus.bundle(14, strength, digits=1)))
        for name, strength in (("acoustic", 2.7), ("phonetic", 3.2))
    }
    for name, chosen in {"fused": list(bundles.values()), **{name: [path] for name, path in bundles.items()}}.items():
        with tempfile.TemporaryDirectory() as output:
            fuse(chosen, str(folder / "dev.key"), Path(output))
            content = Path(output, "eval.submit").read_bytes()
        (folder / f"{name}.submit.gz").write_bytes(gzip.compress(content, mtime=0))


if __name__ == "__main__":
    make_sample(Path(sys.argv[1]))
