"""Builds the Go binary into the wheel, as a script, so that pip puts it on the path."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BinaryHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        tag = platform_tag()
        repository = Path(self.root).parent
        if not shutil.which("go") or not (repository / "go.mod").exists():
            raise RuntimeError(
                "building aspectmill needs its whole repository, Go and a C compiler; a wheel needs none"
            )
        self.scratch = tempfile.TemporaryDirectory()
        binary, licences = f"{self.scratch.name}/aspectmill", f"{self.scratch.name}/licenses"
        subprocess.run(["go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/aspectmill"], cwd=repository, check=True)
        subprocess.run(["bash", "infra/licences.sh", licences], cwd=repository, check=True)
        for name in ("LICENSE", "NOTICE"):
            shutil.copy(repository / name, licences)
        build_data["shared_scripts"][binary] = "aspectmill"
        build_data["extra_metadata"][licences] = "licenses"
        build_data.update(pure_python=False, tag=f"py3-none-{tag}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()


def platform_tag() -> str:
    """The binary needs a system as new as the one that built it, and no particular Python."""
    machine = platform.machine()
    if sys.platform == "darwin":
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{machine}"
    library, release = platform.libc_ver()
    if library != "glibc":
        raise RuntimeError("aspectmill runs on Linux with glibc, on macOS, and on Windows through WSL")
    return f"manylinux_{release.replace('.', '_')}_{machine}"
