"""Times torch.topk on the rows of strake-bench's top_k cells, which CUB cannot do.

Each call is replayed from a CUDA graph on keys that are not in L2, so that the figure is the GPU's
time alone, as strake-bench's is.
"""

import statistics

import torch

# k, rows, and the length of each
SHAPES = [(50, rows, 131072) for rows in (1, 64, 1024)] + [
    (32, 16384, 4096),
    (8, 262144, 128),
]
ROUNDS = 15


def microseconds(keys: torch.Tensor, k: int, filler: torch.Tensor) -> float:
    torch.topk(keys, k)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        torch.topk(keys, k)
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    samples: list[float] = []
    for _ in range(ROUNDS):
        filler.sum()  # empties L2, and keeps the GPU busy while the host queues the rest
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        samples.append(1000 * start.elapsed_time(stop))
    return statistics.median(samples)


def main() -> None:
    print(f"torch {torch.__version__} on {torch.cuda.get_device_name()}")
    filler = torch.zeros(1 << 27, device="cuda")
    for k, rows, length in SHAPES:
        keys = 8 * sum(torch.rand(rows, length, device="cuda") for _ in range(3)) - 12
        time = microseconds(keys, k, filler)
        print(f"top_k/f32-{k}/{rows}x{length}  {time:.1f} us")


if __name__ == "__main__":
    main()
