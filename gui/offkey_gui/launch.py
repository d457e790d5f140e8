"""The `offkey` script: the scoring package's commands, and those of the window."""

import gc
import os
import sys
from typing import NoReturn

from offkey.cli.main import COMMANDS, run

PACKAGES = (COMMANDS, "offkey_gui.commands")


def main() -> NoReturn:
    # A command makes millions of objects and next to no garbage; the window collects on its own schedule.
    gc.disable()
    status = run(sys.argv[1:] or ["view"], PACKAGES)
    # Freeing a large corpus object by object would take a tenth of the time that scoring it did.
    sys.stderr.flush()
    os._exit(status)
