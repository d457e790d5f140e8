"""The `offkey` script: the scoring package's commands, and those of the window."""

import gc
import os
import sys
from typing import NoReturn

PACKAGES = ("offkey.cli.commands", "offkey_gui.commands")


def main() -> NoReturn:
    # A command makes millions of objects and next to no garbage; the window collects on its own schedule.
    gc.disable()
    try:
        # Imported here, so that Ctrl-C is as quiet while offkey starts as it is later.
        from offkey.cli.main import outlast_closed_pipes, run

        outlast_closed_pipes()
        status = run(sys.argv[1:] or ["view"], PACKAGES)
    except KeyboardInterrupt:
        status = 130
    # Freeing a large corpus object by object would take a tenth of the time that scoring it did.
    sys.stderr.flush()
    os._exit(status)
