"""PyTorch and CuPy. What this machine lacks is skipped, or with STRAKE_REQUIRE_GPU=1 fails."""

import importlib
import os
import unittest

IS_REQUIRED = os.environ.get("STRAKE_REQUIRE_GPU") == "1"


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        if IS_REQUIRED:
            raise
        return None


torch = optional("torch")
cupy = optional("cupy")
needs_torch = unittest.skipUnless(torch, "needs PyTorch")
needs_torch_gpu = unittest.skipUnless(
    IS_REQUIRED or (torch and torch.cuda.is_available()), "needs PyTorch and a GPU"
)
needs_cupy = unittest.skipUnless(
    IS_REQUIRED or (cupy and cupy.cuda.is_available()), "needs CuPy and a GPU"
)
