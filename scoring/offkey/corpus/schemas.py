"""The schema that an option names."""

from collections.abc import Callable

from offkey.corpus.request import Request
from offkey.files.source import file_at
from offkey.formats.anafora.schema import read_schema
from offkey.model.vocabulary import Vocabulary


def schema_reader(request: Request) -> Callable[[], Vocabulary] | None:
    """It is read only when something is to be checked."""
    path, encoding = request.options.get("schema"), request.encoding
    return (lambda: read_schema(file_at(path, encoding))) if path else None
