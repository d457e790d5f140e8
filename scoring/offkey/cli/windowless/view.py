"""`offkey view`."""

from offkey.cli.windowless import refusal

command = refusal
