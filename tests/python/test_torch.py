"""PyTorch on the host."""

import unittest

import torch_cases
from libraries import needs_torch


@needs_torch
class Tensors(torch_cases.Tensors, unittest.TestCase):
    device = "cpu"


@needs_torch
class Operators(torch_cases.Operators, unittest.TestCase):
    device = "cpu"
