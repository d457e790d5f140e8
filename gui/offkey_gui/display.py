"""Finding out, before Qt starts, whether it can: with no display it aborts the whole process."""

import ctypes
import os
import sys

from offkey.model import OffkeyError

_ADVICE = "On Debian or Ubuntu, scripts/system-packages.sh in offkey's source installs all that Qt needs."


def why_no_window() -> str | None:
    if not sys.platform.startswith("linux") or os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"):
        return None
    display = os.environ.get("DISPLAY")
    if not display:
        return "There is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)."
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
        for library in ("libxcb-cursor.so.0", "libxkbcommon-x11.so.0", "libxcb-icccm.so.4", "libxcb-keysyms.so.1"):
            ctypes.CDLL(library)
    except OSError as error:
        return f"A library that Qt needs is missing ({error}). {_ADVICE}"
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection is left open: an X server resets when its last client leaves, and would turn Qt away meanwhile.
    if xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None))):
        return f"The display {display} does not answer."
    return None


def load_qt(offscreen: bool = False) -> None:
    if offscreen and sys.platform.startswith("linux"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise OffkeyError(f"Qt cannot be loaded ({error}). {_ADVICE}") from None
