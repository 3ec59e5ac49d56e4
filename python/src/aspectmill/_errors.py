"""An exception for each of the command's exit codes."""


class Error(Exception):
    """The command failed. The message is its own."""

    exit_code: int


class RunError(Error):
    """The run failed or was stopped. The same call goes on from there."""

    exit_code = 1


class InputError(Error, ValueError):
    """A wrong call, or input that cannot be read. No retry will mend it."""

    exit_code = 2


class LockedError(Error):
    """Another run holds the output."""

    exit_code = 3


class LossError(Error):
    """The input lacks too much of the corpus. Check it, or pass `accept_loss=True`."""

    exit_code = 4


def error_for(exit_code: int, message: str) -> Error:
    kind = next((kind for kind in Error.__subclasses__() if kind.exit_code == exit_code), RunError)
    ending = f"was ended by signal {-exit_code}" if exit_code < 0 else f"exited with {exit_code}"
    error = kind(message or f"aspectmill {ending}")
    error.exit_code = exit_code
    return error
