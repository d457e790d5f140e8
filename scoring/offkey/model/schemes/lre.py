"""LRE07's tests, the class that a language has in each, and a trial's decision."""

from collections.abc import Mapping

from offkey.model import Annotation

GENERAL = "general_lr"
CONDITIONS = ("closed", "open")
DURATIONS = ("3", "10", "30")
OUT_OF_SET = "out-of-set"

TARGETS: Mapping[str, tuple[str, ...]] = {
    GENERAL: (
        "arabic",
        "bengali",
        "chinese",
        "english",
        "farsi",
        "german",
        "hindustani",
        "japanese",
        "korean",
        "russian",
        "spanish",
        "tamil",
        "thai",
        "vietnamese",
    ),
    "chinese_lr": ("cantonese", "mandarin", "min", "wu"),
    "english_dr": ("american", "indian"),
    "hindustani_dr": ("hindi", "urdu"),
    "mandarin_dr": ("mainland", "taiwan"),
    "spanish_dr": ("caribbean", "noncaribbean"),
}
_FAMILIES = {
    GENERAL: "",
    "chinese_lr": "chinese.",
    "english_dr": "english.",
    "hindustani_dr": "hindustani.",
    "mandarin_dr": "chinese.mandarin.",
    "spanish_dr": "spanish.",
}
ACCEPTED = (("decision", "T"),)
REJECTED = (("decision", "F"),)


def class_of(language: str, test: str) -> str:
    """`chinese.mandarin.taiwan` is chinese, mandarin, taiwan or out of set, depending on the test."""
    return next((part for part in language.split(".") if part in TARGETS[test]), OUT_OF_SET)


def language_of(name: str, test: str) -> str:
    """A label for the key that has this class."""
    return "other" if name == OUT_OF_SET else _FAMILIES[test] + name


def is_accepted(answer: Annotation | None) -> bool:
    return answer is not None and answer.fields == ACCEPTED
