from pathlib import Path

import pandas as pd
import pytest

import aspectmill


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shop(tmp_path_factory: pytest.TempPathFactory) -> aspectmill.Results:
    """The whole job, with default settings. Only item 0 has a bad battery; a user reviews four items of six."""
    rows = [
        {
            "review_id": f"r{user}-{item}",
            "user_id": f"user{user}",
            "item_id": f"item{item}",
            "rating": 5 if item else 1,
            "text": ("The screen is bright." if item else "The battery is terrible.")
            + f" I have had it for {2 + 6 * user + item} days.",
        }
        for user in range(24)
        for item in range(6)
        if (user + item) % 3
    ]
    return aspectmill.run(pd.DataFrame(rows), out=tmp_path_factory.mktemp("out"))
