"""Finding when each document was written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from offkey.corpus.request import Request
from offkey.files.source import Source, SourceFile, open_source
from offkey.files.text import split_lines
from offkey.files.xml import line_of
from offkey.formats.timeml.markup import read_markup
from offkey.measures.intervals.timex import DATE
from offkey.measures.intervals.units import last_written_unit
from offkey.model import Code, OffkeyError, Problem
from offkey.model.timeline import Interval
from offkey.model.wording import counted, listed

_CONSEQUENCE = "Expressions that rest on a creation time are left out there."


def find_times(request: Request, documents: Iterable[str]) -> tuple[dict[str, Interval], list[Problem]]:
    wanted = {name: name.rpartition("/")[2] for name in documents}
    files: dict[str, SourceFile] = {}
    for source in _places(request):
        found = [file for file in source.files if file.suffix in (".dct", ".tml")]
        by_stem = {file.stem: file for file in sorted(found, key=lambda file: file.suffix == ".dct")}
        files = {name: by_stem[stem] for name, stem in wanted.items() if stem in by_stem} | files
        if len(files) == len(wanted):
            break
    times, problems = {}, []
    for name, file in files.items():
        try:
            times[name] = _read(file)
        except OffkeyError as error:
            problems.append(error.with_consequence(_CONSEQUENCE, name))
    if lacking := [name for name in wanted if name not in files]:
        message = (
            f"No creation time was found for {counted(len(lacking), 'document')}. {_CONSEQUENCE} "
            f"Name a folder of .dct files with --dct. Lacking: {listed(lacking)}."
        )
        problems.append(Code.NO_CREATION_TIME.problem(message, request.options["dct"] or request.sources[0].label))
    return times, problems


def _places(request: Request) -> Iterator[Source]:
    """The one that was named; or the key itself, its texts, and a folder called dct beside it or its parent."""
    if request.options["dct"]:
        yield open_source(request.options["dct"], encoding=request.encoding)
        return
    home = request.sources[0]
    yield from filter(None, [home, request.text])
    path = home.path.absolute() if home.path else Path()
    if home.is_file:
        yield from (open_source(file, encoding=request.encoding) for file in sorted(path.parent.glob("*.dct")))
    for parent in path.parents[: 2 + home.is_file]:
        for folder in (parent / "dct", parent / "DCT"):
            if folder.is_dir():
                yield open_source(folder, encoding=request.encoding)


def _read(file: SourceFile) -> Interval:
    if file.suffix == ".tml":
        element = read_markup(file).creation_time
        line = None if element is None else line_of(element)
        # The campaign's own .dct files hold the date alone.
        written = "" if element is None else element.get("value", "").partition("T")[0]
    else:
        lines = ((number, text.strip()) for number, text in enumerate(split_lines(file.text()), 1) if text.strip())
        line, written = next(lines, (1, ""))
    try:
        if match := DATE.fullmatch(written.replace(" ", "T")):
            return last_written_unit(*map(int, filter(None, match.groups())))
    except ValueError:
        raise OffkeyError(f"The creation time {written} does not exist.", file.label, line) from None
    raise OffkeyError("The creation time must be written like 1998-02-13 or 1998-02-13T14:26.", file.label, line)
