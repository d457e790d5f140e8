"""The window for `Evaluation.view`. It takes pickled inputs, and answers with a line: empty, or why it cannot open."""

import pickle
import sys

from offkey.model import OffkeyError
from offkey_gui.display import load_qt, why_no_window


def main() -> None:
    inputs = pickle.loads(sys.stdin.buffer.read())
    try:
        if reason := why_no_window():
            raise OffkeyError(reason)
        load_qt(offscreen=False)
    except OffkeyError as error:
        sys.stdout.buffer.write(f"{' '.join(str(error).split())}\n".encode())
        return
    sys.stdout.buffer.write(b"\n")
    sys.stdout.flush()
    from offkey_gui.application import run_window

    run_window(inputs)


if __name__ == "__main__":
    main()
