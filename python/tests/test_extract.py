from typing import Any

import pandas as pd
import pyarrow as pa
import pytest

import aspectmill

TEXTS = ["😍 Hello.\r\n\nThe strap is soft.\u2028", None, "", 'I said "no". The clip is flimsy.']


@pytest.mark.parametrize("texts", [TEXTS, iter(TEXTS), pd.Series(TEXTS), pa.array(TEXTS)])
def test_offsets_slice_texts_with_line_breaks(texts: Any) -> None:
    found = [
        (row["review_id"], str(TEXTS[int(row["review_id"]) - 1])[row["aspect_start"] : row["aspect_end"]])
        for row in aspectmill.extract(texts, extractor="rules").to_pylist()
    ]
    assert found == [("1", "strap"), ("4", "clip")]


def test_no_pairs_still_have_their_columns() -> None:
    one = aspectmill.extract("The lid is flimsy.")
    assert one.select(["aspect", "polarity"]).to_pylist() == [{"aspect": "lid", "polarity": "negative"}]
    assert aspectmill.extract([], extractor="rules").schema == one.schema


def test_a_long_list_keeps_its_order() -> None:
    ids = aspectmill.extract(["The clip is flimsy."] * 3000, extractor="rules")["review_id"]
    assert ids.to_pylist() == [str(n + 1) for n in range(3000)]


def test_a_whole_frame_is_refused() -> None:
    with pytest.raises(TypeError, match="one column"):
        aspectmill.extract(pd.DataFrame({"text": TEXTS}))
