"""Device time of torch.sort on the shapes of strake-bench's sort_rows cells."""

import statistics

import torch

RUNS = 11
HOLD_CYCLES = 4_000_000


def microseconds(rows: torch.Tensor, stable: bool) -> float:
    """Sorts into given tensors, as the cells do. The first run warms PyTorch's pool."""
    out = torch.empty_like(rows), torch.empty_like(rows, dtype=torch.int64)
    times: list[float] = []
    for _ in range(1 + RUNS):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # The GPU waits while Python queues the work, so that only its own time counts.
        torch.cuda._sleep(HOLD_CYCLES)
        start.record()
        torch.sort(rows, dim=1, stable=stable, out=out)
        end.record()
        end.synchronize()
        times.append(1e3 * start.elapsed_time(end))
    return statistics.median(times[1:])


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"{'':40}{'stable us':>12}{'unstable us':>12}")
    torch.manual_seed(1)
    for length in 128, 1024, 4096, 8192, 32768, 131072:
        for n in 2**20, 2**26:
            rows = torch.randn(n // length, length, device="cuda")
            name = f"sort_rows/f32-argsort-{length}/{4 * n >> 20}MiB"
            stable, unstable = microseconds(rows, True), microseconds(rows, False)
            print(f"{name:40}{stable:12.1f}{unstable:12.1f}")


if __name__ == "__main__":
    main()
