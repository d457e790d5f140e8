"""The option for chains of one mention, which several campaigns have."""

from offkey.model import Option

SINGLETONS = Option(
    "singletons",
    "choice",
    "Whether a chain of one mention counts. Else it does, except in CorefUD.",
    None,
    ("keep", "drop"),
)
