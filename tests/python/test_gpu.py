"""PyTorch and CuPy on a GPU."""

import unittest

import all_cases
import cases
import numpy as np
import strake
import torch_cases
from libraries import cupy, needs_cupy, needs_torch_gpu, torch

# Long enough that work on a wrong stream would overtake it.
DELAY_CYCLES = 100_000_000
N = 100_000
SORTED_ITEMS = 1 << 26


def check_scratch(test, x, reserved, free_cached):
    """The library's allocator grows by a sort's scratch, and all comes back when it is emptied."""
    strake.argsort(x[:N])
    with strake.warm_up():
        strake.argsort(x)
    free_cached()
    before, free = reserved(), cupy.cuda.runtime.memGetInfo()[0]
    strake.argsort(x)
    test.assertGreater(reserved() - before, (8 + 4) * SORTED_ITEMS)
    cupy.cuda.runtime.deviceSynchronize()
    free_cached()
    test.assertLess(free - cupy.cuda.runtime.memGetInfo()[0], SORTED_ITEMS)


@needs_torch_gpu
class OperatorsOnGpu(torch_cases.Operators, unittest.TestCase):
    device = "cuda"

    def test_inductor_with_its_cuda_graphs(self):
        self.check_compiled([700] * 4, mode="reduce-overhead")

    def test_both_passes_in_a_cuda_graph(self):
        def inputs():
            return self.random(2, 700, 3), self.random(2, 700, 3)

        graphed = torch.cuda.make_graphed_callables(self.layer, inputs())
        for _ in range(2):
            given = inputs()
            found, expected = (
                torch.autograd.grad(f(*given), given) for f in (graphed, self.layer)
            )
            torch.testing.assert_close(found, expected)


@needs_torch_gpu
class TorchOnGpu(torch_cases.Tensors, unittest.TestCase):
    device = "cuda"

    def test_runs_on_the_current_stream(self):
        with torch.cuda.stream(torch.cuda.Stream()):
            x, y = torch.zeros(2, N, dtype=torch.int64, device="cuda")
            for step in (1, 2, 3):  # the first compiles, which would outlast the delay
                torch.cuda._sleep(DELAY_CYCLES)
                x.fill_(step)
                self.same(strake.cumsum(x, out=y), step * np.arange(1, N + 1))

    def test_a_plan_follows_the_current_stream(self):
        x = torch.zeros(N, dtype=torch.int64, device="cuda")
        for step in (1, 2, 3, 4):
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):
                torch.cuda._sleep(DELAY_CYCLES)
                x.fill_(step)
                self.same(strake.cumsum(x), step * np.arange(1, N + 1))

    @needs_cupy
    def test_scratch_is_pytorchs(self):
        x = torch.rand(SORTED_ITEMS, device="cuda")
        check_scratch(self, x, torch.cuda.memory_reserved, torch.cuda.empty_cache)

    def test_new_arrays_and_scratch_in_a_graph(self):
        x = torch.zeros(1 << 20, 3, dtype=torch.int64, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            sums, order = strake.cumsum(x, 0), strake.argsort(x, None)
        for _ in range(2):
            x.random_(100)
            graph.replay()
            self.same(sums, np.cumsum(self.get(x), 0))
            self.assertTrue(torch.equal(order, x.ravel().argsort(stable=True)))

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
class CuPy(all_cases.AllCases, unittest.TestCase):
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
        table = x.reshape(20, 50)
        for _ in range(3):
            self.same(strake.cumsum(self.put(table)[::-1, ::-1]), np.cumsum(x[::-1]))

    def test_scratch_is_cupys(self):
        pool = cupy.get_default_memory_pool()
        x = cupy.random.random(SORTED_ITEMS, "float32")
        check_scratch(self, x, pool.total_bytes, pool.free_all_blocks)

    @needs_torch_gpu
    def test_the_per_thread_stream_with_a_pytorch_output(self):
        y = torch.zeros(N, dtype=torch.int64, device="cuda")
        with cupy.cuda.Stream.ptds:
            x = cupy.zeros(N, "int64")
            for step in (1, 2):
                self.delay()
                x.fill(step)
                strake.cumsum(x, out=y)
                np.testing.assert_array_equal(y.cpu(), step * np.arange(1, N + 1))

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
