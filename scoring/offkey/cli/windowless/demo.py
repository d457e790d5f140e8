"""`offkey demo`."""

from offkey.cli.windowless import refusal

command = refusal
