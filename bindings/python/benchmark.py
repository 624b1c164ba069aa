"""Device time of a float32 cumsum in Strake, PyTorch and CuPy. Each result is checked first."""

import argparse
import statistics
from collections.abc import Callable
from typing import Any

import cupy
import strake
import torch

RUNS = 21
HOLD_CYCLES = 4_000_000


def microseconds(work: Callable[[], Any]) -> float:
    """All three libraries queue on the default stream, which is where the events are."""
    times: list[float] = []
    for _ in range(RUNS):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # The GPU waits while Python queues the work, so that only its own time counts.
        torch.cuda._sleep(HOLD_CYCLES)
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(1e3 * start.elapsed_time(end))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log2-items", type=int, default=28)
    n = 2 ** parser.parse_args().log2_items

    torch.manual_seed(1)
    x = torch.rand(n, device="cuda")
    same_in_cupy = cupy.from_dlpack(x)
    exact = torch.cumsum(x, 0, dtype=torch.float64)
    # Each allocates its result, from a pool that the check has warmed.
    contenders: dict[str, Callable[[], Any]] = {
        "strake.cumsum, PyTorch": lambda: strake.cumsum(x),
        "strake.cumsum, CuPy": lambda: strake.cumsum(same_in_cupy),
        "torch.cumsum": lambda: torch.cumsum(x, 0),
        "cupy.cumsum": lambda: cupy.cumsum(same_in_cupy),
    }

    versions = f"PyTorch {torch.__version__}, CuPy {cupy.__version__}"
    print(f"{torch.cuda.get_device_name()}, {versions}, {n} items, median of {RUNS}")
    print(f"{'':24}{'us':>9}{'GB/s':>8}{'/ Strake':>10}{'largest relative error':>24}")
    first = None
    for name, work in contenders.items():
        error = ((torch.from_dlpack(work()) - exact).abs() / (exact + 1)).max().item()
        if not error < (1e-5 if name.startswith("strake") else 1e-2):
            raise SystemExit(f"{name} is wrong: its relative error is {error}")
        time = microseconds(work)
        first = first or time
        print(
            f"{name:24}{time:9.1f}{8e-3 * n / time:8.0f}{time / first:10.2f}{error:24.1e}"
        )


if __name__ == "__main__":
    main()
