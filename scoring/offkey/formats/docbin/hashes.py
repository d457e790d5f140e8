"""spaCy stores a string as its MurmurHash64A, or as its number if it is one of the built-in symbols."""

import ctypes
from collections.abc import Callable, Iterable
from functools import cache

from offkey_resources import FOLDER

_SEED = 1


def strings_by_number(strings: Iterable[str]) -> dict[int, str]:
    lines = (FOLDER / "spacy-symbols.tsv").read_text(encoding="utf-8").splitlines()
    symbols = {int(number): name for number, _, name in (line.partition("\t") for line in lines if line[0] != "#")}
    hash64 = _hash64()
    return {hash64(data := each.encode(), len(data), _SEED): each for each in strings} | symbols


@cache
def _hash64() -> Callable[[bytes, int, int], int]:
    """murmurhash offers the 64-bit function only through its C interface, which is how spaCy calls it."""
    from murmurhash import mrmr

    capsule = mrmr.__pyx_capi__["hash64"]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
    address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    signature = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_char_p, ctypes.c_int, ctypes.c_uint64)
    return signature(address_of(capsule, name_of(capsule)))
