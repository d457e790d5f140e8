"""What is wrong with an input."""

from enum import StrEnum
from typing import Any, NamedTuple, Self


class Severity(StrEnum):
    ERROR = "error"
    """Something could not be scored as given, so the total is incomplete."""
    WARNING = "warning"
    NOTE = "note"


_ERROR, _WARNING, _NOTE = Severity


class Code(StrEnum):
    """Each kind of problem, with its usual severity. Programs may rely on these, and never on a message's words."""

    severity: Severity

    options: list[str]
    """Those that may mend it, where the campaign has them."""

    def __new__(cls, name: str, severity: Severity = _ERROR, options: str = "") -> Self:
        code = str.__new__(cls, name)
        code._value_, code.severity, code.options = name, severity, options.split()
        return code

    # Files.
    REFUSED = "refused", _ERROR
    UNREADABLE_FILE = "unreadable-file", _ERROR
    UNKNOWN_FORMAT = "unknown-format", _ERROR, "key_format run_format"
    MALFORMED = "malformed", _ERROR
    EMPTY_FILE = "empty-file", _ERROR
    LIMIT = "limit", _ERROR
    COLUMNS = "columns", _ERROR, "columns key_columns"
    ENCODING = "encoding", _ERROR, "encoding"
    PRESUMED_ENCODING = "presumed-encoding", _NOTE, "encoding"
    NO_ENTITIES = "no-entities", _ERROR, "entities"
    TAG_NAMES = "tag-names", _ERROR, "labels key_labels"
    OTHER_FILES = "other-files", _WARNING, "xml_name_regex"
    OTHER_LAYERS = "other-layers", _WARNING, "layer key_layer"
    OTHER_TAG_COLUMN = "other-tag-column", _WARNING, "layer key_layer"
    CHOSEN_LAYERS = "chosen-layers", _NOTE, "layer key_layer"
    SEVERAL_ANNOTATORS = "several-annotators", _ERROR, "annotators"
    UNFINISHED = "unfinished", _NOTE, "include_unfinished"
    OPEN_DISPUTES = "open-disputes", _WARNING
    OTHER_SHEETS = "other-sheets", _NOTE
    OWN_COLUMNS = "own-columns", _NOTE
    NO_LABELS = "no-labels", _WARNING, "columns"
    INDEX_NOT_KEPT = "index-not-kept", _NOTE
    # What is in them.
    FAULTY_LINE = "faulty-line", _ERROR
    UNKNOWN_RELATION = "unknown-relation", _ERROR, "relation"
    UNKNOWN_SLOT = "unknown-slot", _ERROR, "config"
    FAULTY_MARKUP = "faulty-markup", _ERROR
    STRAY_LINE = "stray-line", _WARNING
    FAULTY_STRUCTURE = "faulty-structure", _WARNING
    HEADING = "heading", _NOTE
    DOUBTFUL_VALUE = "doubtful-value", _WARNING
    NO_ANNOTATIONS = "no-annotations", _WARNING
    REPEAT = "repeat", _NOTE
    LOOSE_TAGS = "loose-tags", _NOTE, "strict_tags"
    REPEATED_FILES = "repeated-files", _WARNING
    LEFT_OUT = "left-out", _NOTE
    UNCLOSABLE_LINK = "unclosable-link", _ERROR
    CONTRADICTION = "contradiction", _WARNING
    # Key against run.
    SKIPPED_DOCUMENT = "skipped-document", _ERROR
    LACKING_DOCUMENTS = "lacking-documents", _WARNING
    EXTRA_DOCUMENTS = "extra-documents", _WARNING
    RENAMED_DOCUMENTS = "renamed-documents", _WARNING
    PARTIAL = "partial", _NOTE
    LACKING_TRIALS = "lacking-trials", _ERROR
    NO_CREATION_TIME = "no-creation-time", _ERROR, "dct"
    SWAPPED = "swapped", _WARNING
    SIMILAR_LABELS = "similar-labels", _WARNING, "label_map"
    SENTENCES_DIFFER = "sentences-differ", _ERROR
    TEXTS_DIFFER = "texts-differ", _WARNING, "realign"
    ALIGNED = "aligned", _NOTE
    # Offsets.
    NO_TEXT = "no-text", _WARNING, "text"
    UNCHECKED = "unchecked", _NOTE, "text queries doc_ids"
    UTF16_OFFSETS = "utf16-offsets", _NOTE, "offsets key_offsets"
    OFFSET_FAULT = "offset-fault", _WARNING, "offsets key_offsets"
    REVERSED_SPAN = "reversed-span", _WARNING
    OUTSIDE_TEXT = "outside-text", _WARNING
    OVERRUN = "overrun", _WARNING
    MISPLACED_OFFSETS = "misplaced-offsets", _ERROR
    PIECES_OVERLAP = "pieces-overlap", _WARNING
    OTHER_WORDS = "other-words", _WARNING
    MORE_SPANS = "more-spans", _WARNING
    LEFT_ALONE = "left-alone", _WARNING
    SNAPPED = "snapped", _NOTE
    CORRECTION = "correction", _NOTE
    NO_CORRECTION = "no-correction", _ERROR
    # Scores.
    OUR_READING = "our-reading", _WARNING
    UNSCORABLE = "unscorable", _NOTE
    QUIRK = "quirk", _NOTE
    OTHER_PROFILE = "other-profile", _NOTE, "profile"
    LACKING_LABEL = "lacking-label", _NOTE, "label"
    OTHER_SCORE = "other-score", _NOTE
    GROUNDED = "grounded", _NOTE, "occurrences"
    EMPTY_MEASURE = "empty-measure", _WARNING
    GRAPH_CUT_SHORT = "graph-cut-short", _WARNING, "sound_closure"
    ASSESSMENTS = "assessments", _NOTE
    NOT_SHARED = "not-shared", _NOTE
    TOO_FEW_DOCUMENTS = "too-few-documents", _NOTE
    UNEQUAL_COVERAGE = "unequal-coverage", _WARNING
    FUSION = "fusion", _WARNING
    # Submissions.
    SUBMISSION_RULE = "submission-rule", _ERROR
    SUBMISSION_ADVICE = "submission-advice", _WARNING
    SUBMISSION_NOTE = "submission-note", _NOTE
    SCHEMA = "schema", _ERROR
    # Reviews and outputs.
    REVIEW_CHANGED = "review-changed", _NOTE
    LAPSED = "lapsed", _WARNING
    OVERRULED = "overruled", _WARNING
    CONFLICTS = "conflicts", _WARNING
    OTHER_KEY = "other-key", _WARNING
    NOT_HEARD = "not-heard", _ERROR
    UNANSWERED = "unanswered", _WARNING
    DOUBTFUL_CORRECTION = "doubtful-correction", _ERROR
    NO_EFFECT = "no-effect", _WARNING
    CELL_CUT = "cell-cut", _WARNING
    NOT_CARRIED = "not-carried", _WARNING

    def problem(self, message: str, file: str = "", line: int | None = None, document: str = "") -> "Problem":
        return Problem(self.severity, message, file, line, document, self)


class Problem(NamedTuple):
    severity: Severity
    message: str
    """What is wrong and what to do about it, in whole sentences."""
    file: str
    line: int | None
    document: str
    code: Code

    @property
    def place(self) -> str:
        if not self.file:
            return self.document
        return self.file if self.line is None else f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class OffkeyError(Exception):
    """A fault of the input or the request, with a message that is fit to show."""

    def __init__(
        self, message: str, file: str = "", line: int | None = None, document: str = "", code: Code = Code.REFUSED
    ) -> None:
        self.problem = Problem(Severity.ERROR, message, file, line, document, code)
        super().__init__(str(self.problem))

    def __reduce__(self) -> tuple[Any, ...]:
        """Subclasses take other arguments, so a copy in another process is made without them."""
        return Exception.__new__, (type(self), *self.args), vars(self)

    def with_consequence(self, consequence: str, document: str = "") -> Problem:
        """The problem to report when the work goes on without this input."""
        problem = self.problem
        return problem._replace(message=f"{problem.message} {consequence}", document=problem.document or document)
