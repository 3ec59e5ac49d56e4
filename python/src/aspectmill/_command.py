"""Runs the binary, and turns its logs, progress and exit code into Python's."""

import functools
import importlib.metadata
import json
import logging
import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

from ._errors import RunError, error_for
from ._progress import Progress

log = logging.getLogger("aspectmill")

# These may hold a password, so they go by the environment, which `ps` does not show.
SECRET_FLAGS = ("nats", "nats_token")


@functools.cache
def installed_binary() -> str:
    try:
        recorded = [str(file.locate()) for file in importlib.metadata.files("aspectmill") or ()]
    except importlib.metadata.PackageNotFoundError:
        recorded = []
    beside = str(Path(__file__).parent.parent / "bin" / "aspectmill")  # after pip install --target
    for candidate in (*recorded, beside, "aspectmill"):
        if Path(candidate).name == "aspectmill" and (found := shutil.which(candidate)):
            return found
    raise RunError("the aspectmill command is missing: install the wheel again, or set ASPECTMILL_BINARY to its path")


def spell(flags: Mapping[str, Any]) -> Iterator[str]:
    """Yields keywords as flags. A list or a dict repeats its flag, and None leaves it out."""
    for name, given in flags.items():
        for value in values_of(given):
            yield f"--{name.replace('_', '-')}={value}"


def values_of(given: Any) -> Iterator[str]:
    if isinstance(given, bool):
        yield str(given).lower()
    elif isinstance(given, Mapping):
        for key, inner in given.items():
            yield from (f"{key}={value}" for value in values_of(inner))
    elif isinstance(given, Iterable) and not isinstance(given, str):
        for inner in given:
            yield from values_of(inner)
    elif isinstance(given, float) and given.is_integer():  # as pandas holds whole numbers beside a null
        yield str(int(given))
    elif given is not None:
        yield str(given)


def call(
    command: str,
    *arguments: object,
    flags: Mapping[str, Any],
    stdin: IO[bytes] | None = None,
    progress: Progress | None = None,
) -> bytes:
    """Returns what a subcommand prints, or raises the exception for its exit code."""
    flags = {"log_level": "debug", **flags, "log_format": "json"}
    secrets = {
        f"ASPECTMILL_{name.upper()}": ",".join(values_of(flags.pop(name)))
        for name in SECRET_FLAGS
        if flags.get(name) is not None
    }
    binary = os.environ.get("ASPECTMILL_BINARY") or installed_binary()
    process = subprocess.Popen(
        [binary, command, *spell(flags), "--", *map(str, arguments)],
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | secrets,
        # Ctrl-C must reach it only through us: it takes a second signal as an order to quit at once.
        start_new_session=True,
    )
    assert process.stdout
    assert process.stderr
    with process, ThreadPoolExecutor(1) as reader:
        try:
            output = reader.submit(process.stdout.read)
            message = follow(process.stderr, progress)
        except BaseException:
            stop(process, process.stderr)
            raise
    if process.returncode != 0:
        raise error_for(process.returncode, message)
    return output.result()


def follow(stderr: IO[bytes], progress: Progress | None) -> str:
    """Passes on the logs until they end, and returns the rest, which is the error's message."""
    message = []
    for raw in stderr:
        line = raw.decode(errors="replace").rstrip("\n")
        try:
            record = json.loads(line)
            level, text = logging.getLevelNamesMapping()[record.pop("level")], record.pop("msg")
        except (ValueError, KeyError, TypeError, AttributeError):
            message.append(line.removeprefix("aspectmill: "))
            continue
        record.pop("time", None)
        if text == "progress":
            if progress:
                progress.show(f"{record['stage']}: {record['done']} of {record['tasks']} tasks")
        elif log.isEnabledFor(level):
            if progress:
                progress.clear()
            log.log(level, " ".join([text, *(f"{key}={value}" for key, value in record.items())]))
    return "\n".join(message)


def stop(process: subprocess.Popen[bytes], stderr: IO[bytes]) -> None:
    """Lets the command release its output. A second interrupt does not wait for that."""
    try:
        process.terminate()
        stderr.read()
        process.wait()
    finally:
        process.kill()
