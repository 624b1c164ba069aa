"""Wall time by size of cumsum, sort, argsort and topk, against PyTorch and CuPy.

Calls are queued back to back and then waited for, so the host's share counts. Each makes its own
result, and Strake's is checked first. With --device cpu, NumPy takes CuPy's place.
"""

import argparse
import functools
import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import strake
import torch

ROUNDS = 25
ROUND_SECONDS = 0.005
SLOW_SECONDS = 0.25  # a peer that takes longer is left out at the larger sizes
K = 100


class Job(NamedTuple):
    name: str
    shape: Callable[[int], tuple[int, ...]]
    ours: Callable[[Any], Any]
    torchs: Callable[[Any], Any]
    others: Callable[[Any], Any]  # CuPy's or NumPy's
    is_right: Callable[[Any, Any], bool]  # of a tensor and Strake's result


def cumsum_job(name: str, shape: Callable[[int], tuple[int, ...]], axis: int) -> Job:
    def is_right(x: Any, sums: Any) -> bool:
        # Sums of ones and zeros, against integers: PyTorch is too slow along some axes.
        rows = x.movedim(axis, -1).long().contiguous()
        flat = rows.flatten().cumsum(0).view(rows.shape)
        exact = flat - (flat[..., :1] - rows[..., :1])
        return bool(torch.allclose(sums.movedim(axis, -1), exact.float(), rtol=1e-5))

    return Job(
        f"cumsum, {name}",
        shape,
        lambda x: strake.cumsum(x, axis),
        lambda x: torch.cumsum(x, axis),
        lambda x: x.cumsum(axis),
        is_right,
    )


def jobs(xp: Any) -> list[Job]:
    def flat(n: int) -> tuple[int, ...]:
        return (n,)

    def square(n: int) -> tuple[int, ...]:
        side = 1 << n.bit_length() // 2
        return (side, n // side)

    def top_by_partition(x: Any) -> Any:
        places = xp.argpartition(x, -K)[-K:]
        places = places[x[places].argsort()[::-1]]
        return x[places], places

    return [
        cumsum_job("flat", flat, 0),
        cumsum_job("rows of 32", lambda n: (n // 32, 32), 1),
        cumsum_job("rows of a square", square, 1),
        cumsum_job("columns of a square", square, 0),
        cumsum_job("4 columns", lambda n: (n // 4, 4), 0),
        cumsum_job("64 columns", lambda n: (n // 64, 64), 0),
        cumsum_job("columns of 8", lambda n: (8, n // 8), 0),
        cumsum_job(
            "middle axis of 256", lambda n: (max(n >> 17, 1), 256, min(n >> 8, 512)), 1
        ),
        # PyTorch has no sort that leaves out the indices.
        Job(
            "sort",
            flat,
            strake.sort,
            torch.sort,
            xp.sort,
            lambda x, y: torch.equal(y, x.sort().values),
        ),
        Job(
            "argsort",
            flat,
            strake.argsort,
            torch.argsort,
            xp.argsort,
            lambda x, y: torch.equal(y, x.argsort(stable=True)),
        ),
        Job(
            f"topk, k = {K}",
            flat,
            lambda x: strake.topk(x, K),
            lambda x: torch.topk(x, K),
            top_by_partition,
            lambda x, y: (
                torch.equal(y.values, x.topk(K).values)
                and torch.equal(y.values, x[y.indices])
            ),
        ),
    ]


def seconds(works: list[Callable[[], Any]], wait: Callable[[], None]) -> list[float]:
    """The rounds are interleaved, so that a change in the host's speed falls on all alike."""

    def batch(work: Callable[[], Any], calls: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        wait()
        return (time.perf_counter() - start) / calls

    for work in works:
        work()  # compiles, and fills the allocator's pool
    first = [batch(work, 1) for work in works]
    rounds = [
        [
            once if once > SLOW_SECONDS else batch(work, int(ROUND_SECONDS / once) + 1)
            for work, once in zip(works, first)
        ]
        for _ in range(ROUNDS)
    ]
    return [statistics.median(times) for times in zip(*rounds)]


def curve(job: Job, sizes: list[int], device: str, xp: Any) -> None:
    is_gpu = device == "cuda"
    wait = torch.cuda.synchronize if is_gpu else lambda: None
    too_slow = set()
    print(f"\n{job.name}")
    for size in sizes:
        x = torch.rand(job.shape(1 << size), device=device)
        if job.name.startswith("cumsum"):
            x.round_()
        same = xp.from_dlpack(x)
        for result in (job.ours(x), job.ours(same)):
            if isinstance(result, tuple):
                result = strake.ValuesAndIndices(*map(torch.from_dlpack, result))
            elif not torch.is_tensor(result):
                result = torch.from_dlpack(result)
            if not job.is_right(x, result):
                raise SystemExit(f"{job.name} is wrong at 2^{size} items")
        del result
        cells = []
        for peer, array in ((job.torchs, x), (job.others, same)):
            works = [functools.partial(f, array) for f in (job.ours, peer)]
            if peer in too_slow:
                (ours,) = seconds([works[0]], wait)
                cells.append(f"{1e6 * ours:12.1f}{'slow':>12}{'':8}")
                continue
            ours, theirs = seconds([*works], wait)
            if theirs > SLOW_SECONDS / 4:
                too_slow.add(peer)
            cells.append(f"{1e6 * ours:12.1f}{1e6 * theirs:12.1f}{theirs / ours:8.2f}")
        print(f"  2^{size:<4}{''.join(cells)}", flush=True)
    if is_gpu:
        torch.cuda.empty_cache()
        xp.get_default_memory_pool().free_all_blocks()


def small_numpy_calls() -> None:
    print("\ncumsum of NumPy's arrays: Strake, NumPy")
    for n in (10, 100, 1000):
        x = np.ones(n, "float32")
        times = seconds(
            [functools.partial(f, x) for f in (strake.cumsum, np.cumsum)], lambda: None
        )
        print(f"  {n:<6}" + "".join(f"{1e6 * t:12.2f}" for t in times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log2-items", type=int, default=28, help="the largest size")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument(
        "--only", default="", help="the jobs whose names have this text"
    )
    options = parser.parse_args()
    sizes = [x for x in (10, 14, 18, 20, 22, 24, 26) if x < options.log2_items]
    is_gpu = options.device == "cuda"
    xp = importlib.import_module("cupy" if is_gpu else "numpy")

    torch.manual_seed(1)
    where = torch.cuda.get_device_name() if is_gpu else "The host"
    print(f"{where}, PyTorch {torch.__version__}, {xp.__name__} {xp.__version__}")
    print(
        f"Microseconds a call on float32, median of {ROUNDS} rounds. Lead is their time over Strake's."
    )
    print(
        f"{'Items':8}"
        + "".join(
            f"{'Strake':>12}{name:>12}{'Lead':>8}" for name in ("torch", xp.__name__)
        )
    )
    for job in jobs(xp):
        if options.only in job.name:
            curve(job, [*sizes, options.log2_items], options.device, xp)
    small_numpy_calls()


if __name__ == "__main__":
    main()
