"""Time BERTopic with MiniLM and its default settings, from texts to named topics.

Usage: python bench/themes_bertopic.py TEXT_FILE, a review a line.
"""

import sys
import time
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer


def main(path: Path) -> None:
    reviews = path.read_text(encoding="utf-8").splitlines()
    encoder = SentenceTransformer(
        "sentence-transformers/all-MiniLM-L6-v2", device="cpu"
    )
    start = time.process_time()
    BERTopic(embedding_model=encoder).fit_transform(reviews)
    print(f"{time.process_time() - start:.3f} cpu-s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
