"""Compare a card's results with the processor's, and its speed with PyTorch's.

Usage: python gpu_check.py [DEVICE], in the folder that `task gpu-check` packs, with a
Python that has PyTorch. DEVICE is cuda unless given; rehearsal needs no card.
It prints a table, and exits with 1 if a figure is short of its target.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

PACK = Path(__file__).resolve().parent
SPANS = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")
# What makes two rows of a table the same, and the % of rows that must be.
AGREEMENT = {
    "pairs": (("review_id", "field", *SPANS, "polarity"), 99.0),
    "statements": (("review_id", "field", "start", "end", "kind", "polarity"), 98.0),
}


def use_pack() -> None:
    """Point the programs at the packed downloads, and at PyTorch's CUDA and cuDNN."""
    libraries = Path(sysconfig.get_path("purelib")).glob("nvidia/*/lib")
    paths = [*map(str, libraries), os.environ.get("LD_LIBRARY_PATH", "")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, paths))
    os.environ["XDG_CACHE_HOME"] = str(PACK / "cache")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}failed: {' '.join(map(str, command))}")
    return done.stdout


class Job:
    """The whole default job on one device."""

    def __init__(self, device: str, out: Path) -> None:
        run(
            PACK / "aspectmill",
            "run",
            PACK / "corpus",
            "--out",
            out,
            "--device",
            device,
        )
        self.out = out
        self.manifest = json.loads((out / "latest/run.json").read_bytes())

    def table(self, name: str) -> list[dict[str, Any]]:
        lines = run(PACK / "aspectmill", "export", self.out, name)
        return [json.loads(line) for line in lines.split("\n") if line]

    def rows(self, name: str, key: tuple[str, ...]) -> set[tuple[object, ...]]:
        return {tuple(map(row.get, key)) for row in self.table(name)}

    def rating_error(self) -> float:
        rows = [row for row in self.table("predictions") if row["split"] == "test"]
        return float(sum((r["rating"] - r["predicted"]) ** 2 for r in rows) / len(rows))

    def encode_rate(self) -> float:
        """Reviews a second, from the start of the stage to that of count, which waits for it."""
        stages = self.manifest["stages"]
        starts = {s["stage"]: datetime.fromisoformat(s["started"]) for s in stages}
        seconds = (
            starts["pairs.count-terms"] - starts["analyze.encode-reviews"]
        ).total_seconds()
        return float(self.manifest["rows"]["reviews"] / seconds)


def against_torch(job: Job, device: str, folder: Path) -> float:
    """How many times as fast as PyTorch the encoder is, on the clock."""
    text, workload = folder / "reviews.txt", folder / "workload.json"
    reviews = (
        " ".join((row.get("text") or "").split()) for row in job.table("reviews")
    )
    text.write_text("\n".join(reviews), encoding="utf-8")
    ours = run(
        PACK / "encoder", "-device", device, "-text", text, "-workload", workload
    )
    torch_device = device if device.startswith("cuda") else "cpu"
    theirs = run(sys.executable, PACK / "encoder_torch.py", workload, torch_device)
    return float(theirs.split()[1]) / float(ours.split()[1])


def main(device: str, folder: Path) -> bool:
    use_pack()
    print(run(PACK / "aspectmill", "doctor", "--device", device))
    card, processor = Job(device, folder / "card"), Job("cpu", folder / "processor")
    figures = []
    for name, (key, least) in AGREEMENT.items():
        ours, theirs = card.rows(name, key), processor.rows(name, key)
        shared = 100 * len(ours & theirs)
        figures += [
            (f"% of the processor's {name} on the card", shared / len(theirs), least),
            (f"% of the card's {name} on the processor", shared / len(ours), least),
        ]
    if "ratings" in card.manifest["steps"]:
        ratio = processor.rating_error() / card.rating_error()
        figures.append(("rating MSE, the processor's over the card's", ratio, 0.99))
    speeds = [
        ("encoder, times PyTorch's speed", against_torch(card, device, folder), 2.0),
        ("encode stage, reviews a second", card.encode_rate(), 20_000.0),
    ]
    if device.startswith("cuda"):  # a rehearsal's speed says nothing of a card's
        figures += speeds

    print(f"| on {device} | figure | target | |\n|---|---|---|---|")
    for name, figure, target in figures:
        verdict = "met" if figure >= target else "short"
        print(f"| {name} | {figure:.5g} | {target:g} | {verdict} |")
    return all(figure >= target for _, figure, target in figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        met = main(sys.argv[1] if len(sys.argv) > 1 else "cuda", Path(scratch))
    sys.exit(0 if met else 1)
