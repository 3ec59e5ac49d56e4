"""Parse reviews with spaCy's small model, and print the CPU seconds that took, loading aside.

Usage: python bench/spacy_parse.py TEXT_FILE, a review a line.
"""

import sys
import time
from pathlib import Path

BATCH = 32  # the fastest of 8, 32 and 128


def main(path: Path) -> None:
    # spaCy loads PyTorch if it can, which would more than double its start.
    sys.modules["torch"] = None  # type: ignore[assignment]
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    reviews = path.read_text(encoding="utf-8").splitlines()
    start = time.process_time()
    for _ in nlp.pipe(reviews, batch_size=BATCH):
        pass
    print(time.process_time() - start)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
