"""spaCy's DocBin, read without spaCy."""

from offkey.formats.format import Format, later

FORMAT = Format(
    "docbin",
    "spaCy's DocBin",
    lambda file: 0.95 * (file.suffix == ".spacy"),
    later("offkey.formats.docbin.read:DocBinReader"),
)
