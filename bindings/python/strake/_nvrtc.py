"""Finds NVRTC where PyTorch and CuPy install it, from PyPI or conda. Those folders are not
on the loader's path.
"""

import ctypes
import functools
import os
import sys
from contextlib import suppress
from pathlib import Path

_IN_WHEELS = ("cu13/lib/libnvrtc.so.13", "cuda_nvrtc/lib/libnvrtc.so.12")


def _is_loaded(soname: str) -> bool:
    try:
        ctypes.CDLL(soname, mode=os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


@functools.cache
def preload() -> None:
    """Loads each release, so that the library finds the one that suits the driver by name."""
    if os.environ.get("STRAKE_NVRTC"):
        return
    for file in _IN_WHEELS:
        in_wheels = [Path(folder, "nvidia", file) for folder in sys.path]
        for path in [*in_wheels, Path(sys.prefix, "lib", Path(file).name)]:
            # After a failure the library looks elsewhere, and says what to install.
            with suppress(OSError):
                if path.exists() and not _is_loaded(path.name):
                    ctypes.CDLL(str(path.absolute()))
