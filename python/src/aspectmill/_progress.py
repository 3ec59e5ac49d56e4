"""Shows how far a run has come, on standard error."""

import sys


class Progress:
    """One line that rewrites itself, in a notebook or a terminal. Elsewhere, a line for each stage."""

    def __init__(self) -> None:
        self.rewrites = "ipykernel" in sys.modules or sys.stderr.isatty()
        self.shown = ""

    def show(self, line: str) -> None:
        if self.rewrites and line != self.shown:
            print("\r" + line.ljust(len(self.shown)), end="", file=sys.stderr, flush=True)
        elif line.partition(":")[0] != self.shown.partition(":")[0]:
            print(line, file=sys.stderr, flush=True)
        self.shown = line

    def clear(self) -> None:
        if self.rewrites and self.shown:
            print("\r" + " " * len(self.shown), end="\r", file=sys.stderr, flush=True)
            self.shown = ""
