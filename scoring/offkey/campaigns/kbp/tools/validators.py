"""Stand-ins for the two Perl validators. They take the same arguments, but use our own words."""

from collections.abc import Sequence
from pathlib import Path

from offkey.campaigns.kbp.validation.submission import validate
from offkey.files.output import write_file
from offkey.files.source import file_at
from offkey.formats.kbp.queries import read_queries
from offkey.formats.kbp.sheet import read_sheet
from offkey.model import OffkeyError, Severity
from offkey.model.schemes.kbp import Kind
from offkey.model.wording import counted


def check_responses(arguments: Sequence[str]) -> int:
    return _validate(arguments, Kind.RESPONSES)


def check_dates(arguments: Sequence[str]) -> int:
    return _validate(arguments, Kind.TEMPORAL)


def _validate(arguments: Sequence[str], kind: Kind) -> int:
    if len(arguments) != 3:
        raise OffkeyError("The validator takes the list of document ids, the queries and the run.")
    doc_ids, queries_file, run = arguments
    queries = read_queries(queries_file, None)
    if any(bool(query.entity_type) != (kind is Kind.RESPONSES) for query in queries.values()):
        raise OffkeyError("These queries are for the other task. Use its validator.", queries_file)
    problems = validate(read_sheet(file_at(run)), kind, queries, doc_ids)
    log = Path(f"{run}.errlog")
    write_file(log, "".join(f"{problem.severity}: {problem}\n" for problem in problems))
    errors = sum(problem.severity is Severity.ERROR for problem in problems)
    print(f"{counted(errors, 'error')} and {counted(len(problems) - errors, 'warning')}, listed in {log}.")
    return 1 if errors else 0
