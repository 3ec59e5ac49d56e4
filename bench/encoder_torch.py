"""Run BERT layers of the tagger's shapes in PyTorch, and print the CPU seconds,
the seconds on the clock and the pieces in a batch, at the best batch size.

Usage: python bench/encoder_torch.py WORKLOAD [DEVICE], with the file that bench/encoder
writes. It is float32 on the processor and float16 on cuda. The weights are random, which
costs the same. Tokenizing, batching and the tagger's heads are left out.
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

VOCABULARY, POSITIONS = 30522, 128
BATCH_PIECES = {"cpu": (256, 512, 1024, 2048), "cuda": (8192, 32768, 131072)}


class Layer(nn.Module):
    def __init__(self, hidden: int, head_size: int, heads: int, neurons: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(hidden, 3 * heads * head_size)
        self.combine = nn.Linear(heads * head_size, hidden)
        self.expand = nn.Linear(hidden, neurons)
        self.contract = nn.Linear(neurons, hidden)
        self.attention_norm = nn.LayerNorm(hidden)
        self.output_norm = nn.LayerNorm(hidden)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        projected = self.project(x).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        attended = scaled_dot_product_attention(query, key, value, mask)
        x = self.attention_norm(x + self.combine(attended.transpose(1, 2).flatten(2)))
        x = self.output_norm(x + self.contract(gelu(self.expand(x))))
        return x


class Encoder(nn.Module):
    def __init__(self, config: dict[str, int], shapes: list[dict[str, int]]) -> None:
        super().__init__()
        hidden = config["hidden_size"]
        head_size = hidden // config["num_attention_heads"]
        self.words = nn.Embedding(VOCABULARY, hidden)
        self.positions = nn.Parameter(torch.randn(POSITIONS, hidden))
        self.norm = nn.LayerNorm(hidden)
        self.layers = nn.ModuleList(
            Layer(hidden, head_size, s["Heads"], s["Neurons"]) for s in shapes
        )

    def forward(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        x: Tensor = self.norm(self.words(ids) + self.positions[: ids.shape[1]])
        for layer in self.layers:
            x = layer(x, mask)
        return x


class Batch(NamedTuple):
    ids: Tensor
    mask: Tensor | None  # None when nothing is padded


def batches(lengths: list[int], pieces: int) -> Iterator[Batch]:
    """Sort by length, so that there is next to no padding."""
    ordered, start = sorted(lengths, reverse=True), 0
    while start < len(ordered):
        longest = ordered[start]
        batch = ordered[start : start + max(1, pieces // longest)]
        start += len(batch)
        mask = torch.arange(longest) < torch.tensor(batch).view(-1, 1, 1, 1)
        ids = torch.randint(VOCABULARY, (len(batch), longest))
        yield Batch(ids, mask if batch[-1] < longest else None)


class Seconds(NamedTuple):
    cpu: float
    clock: float


@torch.inference_mode()
def measure(model: Encoder, lengths: list[int], pieces: int) -> Seconds:
    device, ready = model.positions.device, list(batches(lengths, pieces))
    cpu, clock = time.process_time(), time.perf_counter()
    for ids, mask in ready:
        model(ids.to(device), None if mask is None else mask.to(device)).cpu()
    return Seconds(time.process_time() - cpu, time.perf_counter() - clock)


def main(workload: Path, device: torch.device) -> None:
    work = json.loads(workload.read_text(encoding="utf-8"))
    lengths, on_card = work["Lengths"], device.type == "cuda"
    torch.set_num_threads(1)
    precision = torch.float16 if on_card else torch.float32
    model = Encoder(work["Config"], work["Shapes"]).to(device, precision).eval()

    trial = lengths if on_card else lengths[:: max(1, len(lengths) // 200)]
    measure(model, trial, BATCH_PIECES[device.type][0])  # loads the kernels
    trials = {size: measure(model, trial, size) for size in BATCH_PIECES[device.type]}
    best = min(
        trials, key=lambda size: trials[size].clock if on_card else trials[size].cpu
    )
    print(*measure(model, lengths, best), best)


if __name__ == "__main__":
    main(Path(sys.argv[1]), torch.device(sys.argv[2] if len(sys.argv) > 2 else "cpu"))
