"""Find what reviewers praise and complain about: data frames in, Arrow tables out.

This is a thin layer over the `aspectmill` command, which does all the work.
"""

from ._api import extract, open, run
from ._errors import Error, InputError, LockedError, LossError, RunError
from ._results import Results

__all__ = ["Error", "InputError", "LockedError", "LossError", "Results", "RunError", "extract", "open", "run"]
