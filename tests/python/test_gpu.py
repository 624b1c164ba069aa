"""PyTorch and CuPy. What this machine lacks is skipped, or with STRAKE_REQUIRE_GPU=1 fails."""

import importlib
import os
import unittest

import cases
import numpy as np
import strake

IS_REQUIRED = os.environ.get("STRAKE_REQUIRE_GPU") == "1"
# Long enough that work on a wrong stream would overtake it.
DELAY_CYCLES = 100_000_000
N = 100_000


def optional(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        if IS_REQUIRED:
            raise
        return None


torch = optional("torch")
cupy = optional("cupy")
needs_torch_gpu = unittest.skipUnless(
    IS_REQUIRED or (torch and torch.cuda.is_available()), "needs PyTorch and a GPU"
)
needs_cupy = unittest.skipUnless(
    IS_REQUIRED or (cupy and cupy.cuda.is_available()), "needs CuPy and a GPU"
)


class TorchCases(cases.Cases):
    def put(self, array):
        return torch.tensor(array, device=self.device)

    def get(self, array):
        self.assertEqual(array.device.type, self.device)
        return array.cpu().numpy()

    def test_bfloat16(self):
        x = torch.empty(100, dtype=torch.bfloat16, device=self.device)
        strake.fill(x, 0.1)
        self.assertTrue(torch.equal(x, torch.full_like(x, 0.1)))
        strake.fill(x, 1)
        self.same(strake.cumsum(x).float(), np.arange(1, 101, dtype="float32"))
        self.assertEqual(strake.cumsum(x, dtype=torch.float32).dtype, torch.float32)

    def test_a_tensor_with_a_gradient_is_refused(self):
        with self.assertRaisesRegex(strake.InvalidError, "detach"):
            strake.cumsum(torch.ones(3, device=self.device, requires_grad=True))


@unittest.skipUnless(torch, "needs PyTorch")
class TorchOnHost(TorchCases, unittest.TestCase):
    device = "cpu"


@needs_torch_gpu
class TorchOnGpu(TorchCases, unittest.TestCase):
    device = "cuda"

    def test_runs_on_the_current_stream(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            x, y = torch.zeros(2, N, dtype=torch.int64, device="cuda")
            strake.cumsum(x, out=y)  # compiles, which would outlast the delay
            torch.cuda._sleep(DELAY_CYCLES)
            x.fill_(1)
            self.same(strake.cumsum(x, out=y), np.arange(1, N + 1))

    def test_is_captured_into_a_graph(self):
        x, y = torch.zeros(2, N, dtype=torch.int64, device="cuda")
        strake.cumsum(x, out=y)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            strake.cumsum(x, out=y)
        for step in (1, 2):
            x.fill_(step)
            graph.replay()
            self.same(y, step * np.arange(1, N + 1))

    def test_host_and_gpu_do_not_mix(self):
        x = torch.ones(3, device="cuda")
        with self.assertRaisesRegex(strake.InvalidError, "out is on the host"):
            strake.cumsum(x, out=np.ones(3))
        with self.assertRaisesRegex(strake.InvalidError, "cannot reach"):
            strake.cumsum(x, policy="cpu")

    def test_pinned_memory_on_either_policy(self):
        for policy in (None, "cuda"):
            x = torch.ones(N, dtype=torch.int64).pin_memory()
            strake.cumsum(x, out=x, policy=policy)
            np.testing.assert_array_equal(x.numpy(), np.arange(1, N + 1))


@needs_cupy
class CuPy(cases.Cases, unittest.TestCase):
    def put(self, array):
        return cupy.array(array)

    def get(self, array):
        return array.get()

    def delay(self):
        body = f"for (long long t = clock64(); clock64() - t < {DELAY_CYCLES};) {{}}"
        source = f'extern "C" __global__ void delay() {{ {body} }}'
        cupy.RawKernel(source, "delay")((1,), (1,), ())

    def test_a_reversed_input(self):
        x = cases.digits(1000)
        self.same(strake.cumsum(self.put(x)[::-3]), np.cumsum(x[::-3]))

    def test_runs_on_the_current_stream(self):
        with cupy.cuda.Stream(non_blocking=True):
            x, y = cupy.zeros((2, N), "int64")
            for step in (1, 2):  # the first compiles, which would outlast the delay
                self.delay()
                x.fill(step)
                self.same(strake.cumsum(x, out=y), step * np.arange(1, N + 1))

    def test_many_short_lived_streams(self):
        for _ in range(100):
            with cupy.cuda.Stream(non_blocking=True):
                self.assertEqual(strake.reduce(cupy.ones(N)), N)

    @needs_torch_gpu
    def test_two_libraries_on_two_streams(self):
        with (
            torch.cuda.stream(torch.cuda.Stream()),
            cupy.cuda.Stream(non_blocking=True),
        ):
            x, y = (
                torch.zeros(N, dtype=torch.int64, device="cuda"),
                cupy.zeros(N, "int64"),
            )
            for step in (1, 2):
                self.delay()
                y.fill(-1)
                x.fill_(step)
                self.same(strake.cumsum(x, out=y), step * np.arange(1, N + 1))
