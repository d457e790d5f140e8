"""The `offkey` script: the scoring package's commands, and those of the window."""

import gc
import os
import sys
from importlib.util import find_spec
from typing import NoReturn

HAS_WINDOW = find_spec("offkey_gui") is not None
PACKAGES = ("offkey.cli.commands", "offkey_gui.commands" if HAS_WINDOW else "offkey.cli.windowless")


def main() -> NoReturn:
    # A command makes millions of objects and next to no garbage; the window collects on its own schedule.
    gc.disable()
    try:
        # Imported here, so that Ctrl-C is as quiet while offkey starts as it is later.
        from offkey.cli.main import outlast_closed_pipes, run

        outlast_closed_pipes()
        status = run(sys.argv[1:] or ["view" if HAS_WINDOW else "--help"], PACKAGES)
    except KeyboardInterrupt:
        status = 130
    # Freeing a large corpus object by object would take a tenth of the time that scoring it did.
    sys.stderr.flush()
    os._exit(status)
