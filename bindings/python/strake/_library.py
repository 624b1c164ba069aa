"""Loads the extension, over the library that STRAKE_LIBRARY names if it is set."""

import os
import sys
from pathlib import Path

from ._errors import InvalidError

try:
    if _chosen := os.environ.get("STRAKE_LIBRARY"):
        import ctypes

        # The library looks for its modules beside this path, perhaps after a chdir.
        _path = Path(_chosen).absolute()
        ctypes.CDLL(str(_path))
        # With no install, the extension is in the build folder too.
        sys.modules["strake"].__path__.append(str(_path.parent))
    import strake._core as core
except (ImportError, OSError) as error:
    raise ImportError(
        f"{error}; install the package with pip, "
        "or set STRAKE_LIBRARY to the path of libstrake.so in a build folder"
    ) from error

__all__ = ["core", "text"]


def text(name: str, string: str | None) -> str | None:
    if string is not None and not isinstance(string, str):
        raise TypeError(f"{name} must be a str, not {type(string).__name__}")
    if string and "\0" in string:
        raise InvalidError(f"{name} holds a NUL")
    return string
