"""Count what the encode stage asks of a card, with no card.

Usage: python card_counts.py ASPECTMILL CORPUS STUBS, on Linux. STUBS is a folder of
do-nothing CUDA libraries: see docs/gpu.md. It prints a table, and exits with 1 if a
figure is over its target.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import IO, TypeVar

T = TypeVar("T")
COUNTS = re.compile(
    r"COUNTS launches (?P<kernels>\d+) blas (?P<products>\d+) .*"
    r"downloads \d+ \((?P<bytes>\d+) bytes\) .*plans (?P<plans>\d+)"
)


def read_counts(log: IO[str]) -> list[tuple[float, dict[str, int]]]:
    """The stubs' running totals, each with the time that it came."""
    totals = []
    for line in log:
        if found := COUNTS.match(line):
            counts = {name: int(n) for name, n in found.groupdict().items()}
            totals.append((time.time(), counts))
        elif line.strip() not in ("PLAN", "EXEC"):
            sys.stderr.write(line)
    return totals


def watch_cpu(process: "subprocess.Popen[str]") -> list[tuple[float, float]]:
    """The process's CPU-seconds, every hundredth of a second until it ends."""
    seconds = []
    while process.poll() is None:
        fields = Path(f"/proc/{process.pid}/stat").read_text().split(")")[-1].split()
        ticks = int(fields[11]) + int(fields[12])
        seconds.append((time.time(), ticks / os.sysconf("SC_CLK_TCK")))
        time.sleep(0.01)
    return seconds


def at(samples: list[tuple[float, T]], moment: float) -> T:
    return [value for taken, value in samples if taken <= moment][-1]


def main(program: str, corpus: str, stubs: str, out: str) -> bool:
    setup = subprocess.check_output([program, "setup", "--device", "cuda"], text=True)
    environment = os.environ | {
        "ASPECTMILL_ONNXRUNTIME": setup.splitlines()[0].removeprefix("ONNX Runtime: "),
        "LD_LIBRARY_PATH": stubs,
        "MOCK_COUNTS": "1",
    }
    # With one worker and no categories, nothing runs beside the encode stage.
    flags = "--device cuda --workers 1 --steps pairs,themes,ratings --log-level warn"
    with (
        subprocess.Popen(
            [program, "run", corpus, "--out", out, *flags.split()],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
        ThreadPoolExecutor() as pool,
    ):
        assert process.stderr
        watched = pool.submit(watch_cpu, process)
        totals, cpu = read_counts(process.stderr), watched.result()
    if process.returncode != 0 or not totals:
        sys.exit(f"the run failed, or {stubs} does not hold the stubs")

    manifest = json.loads(Path(out, "latest/run.json").read_bytes())
    stage = {s["stage"]: s for s in manifest["stages"]}["analyze.encode-reviews"]
    start = datetime.fromisoformat(stage["started"]).timestamp()
    end, reviews = start + stage["seconds"], manifest["rows"]["reviews"]
    before, after = at(totals, start), at(totals, end)
    each = {name: (after[name] - before[name]) / reviews for name in after}
    figures = [
        ("cuDNN plans, in the whole process", float(totals[-1][1]["plans"]), 40),
        ("KB brought back for a review", each["bytes"] / 1000, 16),
        ("launches for a review, cuBLAS's too", each["kernels"] + each["products"], 1),
        ("host µs for a review", 1e6 * (at(cpu, end) - at(cpu, start)) / reviews, 200),
    ]
    print(f"| encoding {reviews} reviews | figure | at most | |\n|---|---|---|---|")
    for name, figure, target in figures:
        verdict = "met" if figure <= target else "over"
        print(f"| {name} | {figure:.3g} | {target} | {verdict} |")
    return all(figure <= target for _, figure, target in figures)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        met = main(sys.argv[1], sys.argv[2], sys.argv[3], f"{scratch}/out")
    sys.exit(0 if met else 1)
