"""`offkey as anafora.evaluate`: that tool's arguments, its way of pairing files, and its table."""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

from offkey.campaigns.anafora.rules import score
from offkey.files.source import SourceFile, file_at, unreadable
from offkey.files.texts import document_from
from offkey.formats.anafora.layout import name_pattern
from offkey.formats.anafora.read import LinkCycle, read_annotations
from offkey.measures.properties.closure import unclosable_links
from offkey.measures.properties.settings import RowName, Settings
from offkey.measures.properties.table import judge_row, tally_rows
from offkey.model import Annotation, Counts, OffkeyError, Severity, Side, total
from offkey.offsets.snippets import quoted

Table = Mapping[RowName, Counts]


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args(arguments)
    settings = Settings.from_options(vars(options))
    scorer = _Scorer(settings, name_pattern(options.xml_name_regex), options.verbose, options.text)
    if options.predicted is None:
        documents = list(scorer.agreement(options.reference))
    else:
        documents = list(scorer.scores(options.reference, options.predicted))
    lines = _per_document(documents, settings) if options.per_document else _merged(documents, settings)
    sys.stdout.write("".join(f"{line}\n" for line in lines))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="offkey as anafora.evaluate", description="Print the table that anafora.evaluate 1.2.0 prints."
    )
    add = parser.add_argument
    add("-r", "--reference", metavar="DIR", type=Path, required=True, help="the key's folder")
    add("-p", "--predicted", metavar="DIR", type=Path, help="the run's folder; without it, annotator agreement")
    add("-t", "--text", metavar="DIR", type=Path, help="a flat folder of texts, for --verbose")
    add("-i", "--include", metavar="EXPR", nargs="+", default=[], help="score only type[:property[:value]]")
    add("-e", "--exclude", metavar="EXPR", nargs="+", default=[], help="leave out type[:property[:value]]")
    add("-x", "--xml-name-regex", metavar="REGEX", default="[.]xml$", help="which files to read")
    add("--temporal-closure", action="store_true", help="credit links that the other side implies")
    add("--per-document", action="store_true", help="a table for each document")
    add("--verbose", action="store_true", help="log each miss and false alarm")
    add("--overlap", action="store_true", help="count spans that overlap as equal")
    return parser


def _log(level: str, message: object) -> None:
    print(f"{level}:{message}", file=sys.stderr)


class _Scorer:
    def __init__(self, settings: Settings, pattern: re.Pattern[str], verbose: bool, texts: Path | None) -> None:
        self._settings = settings
        self._pattern = pattern
        self._verbose = verbose
        self._texts = texts

    def scores(self, reference: Path, predicted: Path) -> Iterator[tuple[str, Table]]:
        for folder, files in self._documents(reference):
            name = folder.resolve().name if folder == reference else folder.name
            run_folder = predicted / folder.relative_to(reference)
            candidates = [
                path
                for path in (_listing(run_folder) if run_folder.is_dir() else [])
                if path.name.startswith(name) and path.suffix == ".xml" and self._pattern.search(str(path))
            ]
            key = self._first(files, name, "skipping the document")
            if key is None:
                continue
            if not candidates:
                _log("WARNING", f"{run_folder}: no prediction, scoring against nothing")
            run = self._first(candidates, name, "scoring against nothing") or [] if candidates else []
            if self._verbose:
                self._log_errors(name, file_at((self._texts or folder) / name), key, run)
            yield name, tally_rows(self._settings, key, run)

    def agreement(self, reference: Path) -> Iterator[tuple[str, Table]]:
        for folder, files in self._documents(reference):
            files = [f for f in files if not re.search(r"\.(inprogress|preannotation)\.", f.name) and f.stat().st_size]
            if len(files) < 2:
                _log("WARNING", f"{folder}: fewer than two annotators, skipping the document")
                continue
            annotated = [(_annotator(path), self._read(path, folder.name)) for path in files]
            shares: defaultdict[RowName, list[Counts]] = defaultdict(list)
            for (first, key), (second, run) in combinations(annotated, 2):
                general = [name if name == "gold" else "annotator" for name in (first, second)]
                for row, counts in tally_rows(self._settings, key, run).items():
                    for names in ([first, second], general):
                        shares["-vs-".join(sorted(names)), *row].append(counts)
            yield folder.name, {row: total(parts) for row, parts in shares.items()}

    def _documents(self, folder: Path) -> Iterator[tuple[Path, list[Path]]]:
        """Each folder that has no subfolder and some matching files."""
        entries = _listing(folder)
        subfolders = [path for path in entries if path.is_dir()]
        for subfolder in subfolders:
            if not subfolder.is_symlink():
                yield from self._documents(subfolder)
        if not subfolders and (files := [path for path in entries if self._pattern.search(path.name)]):
            yield folder, files

    def _first(self, paths: Sequence[Path], document: str, after_cycle: str) -> list[Annotation] | None:
        if len(paths) > 1:
            _log("WARNING", f"{paths[0].parent}: {len(paths)} files match, using {paths[0].name}")
        try:
            return self._read(paths[0], document)
        except LinkCycle as cycle:
            _log("WARNING", f"{str(cycle).rstrip('.')}; {after_cycle}")
            return None

    def _read(self, path: Path, document: str) -> list[Annotation]:
        annotations = read_annotations(file_at(path), document)
        if self._settings.closure:
            for problem in unclosable_links(Side("", {document: annotations}), self._settings):
                if problem.severity is Severity.ERROR:
                    message = f"{problem.message} anafora.evaluate stops here; `offkey score` scores the rest."
                    raise OffkeyError(message, problem.file, problem.line)
                _log("WARNING", problem)
        return annotations

    def _log_errors(self, name: str, text_file: SourceFile, key: list[Annotation], run: list[Annotation]) -> None:
        text = document_from(name, text_file).text
        text = text and text.replace("\r\n", "\n")
        for row in sorted(self._settings.rows(key, run)):
            for judgment in sorted(judge_row(self._settings, row, name, key, run), key=lambda each: each.position):
                for absent_from, twins in (("predicted", judgment.key), ("reference", judgment.run)):
                    if judgment.differs and twins:
                        item = f"{twins[0].label} {twins[0].offsets} {quoted(twins[0], text) if text else ''}"
                        _log("DEBUG", f"{name}: {':'.join(row)}: not in {absent_from}: {item.rstrip()}")


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError as error:
        raise unreadable(str(folder), error) from None


def _annotator(path: Path) -> str:
    parts = path.name.split(".")
    if len(parts) < 4:
        raise OffkeyError("For agreement, name each file DOCUMENT.SCHEMA.ANNOTATOR.completed.xml.", str(path))
    return parts[-3]


def _merged(documents: Iterable[tuple[str, Table]], settings: Settings) -> Iterator[str]:
    shares: defaultdict[RowName, list[Counts]] = defaultdict(list)
    for _, table in documents:
        for row, counts in table.items():
            shares[row].append(counts)
    yield _HEADER
    for row in sorted(shares, key=":".join):
        yield _line(row, total(shares[row]), settings)


def _per_document(documents: Iterable[tuple[str, Table]], settings: Settings) -> Iterator[str]:
    yield f"{'':40}\t{_HEADER}"
    for name, table in documents:
        for row in sorted(table):
            yield f"{name:40}\t{_line(row, table[row], settings)}"


_HEADER = "\t".join([" " * 40, *(f"{title:^5}" for title in ("ref", "pred", "corr", "P", "R", "F1"))])


def _line(row: RowName, counts: Counts, settings: Settings) -> str:
    correct = (counts.run_hits, counts.key_hits) if settings.closure else counts.run_hits
    numbers = [f"{number!s:5}" for number in (counts.key, counts.run, correct)]
    return "\t".join([f"{':'.join(row):40}", *numbers, *(f"{value:.3f}" for value in score(counts).values())])
