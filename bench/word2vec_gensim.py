"""Time gensim's CBOW with aspectmill's settings: the peer of BenchmarkTrain in internal/nlp/word2vec.

Usage: python bench/word2vec_gensim.py TEXT_FILE, a sentence a line.
"""

import sys
import time
from pathlib import Path

from gensim.models import (
    Word2Vec,  # type: ignore[import-untyped, import-not-found, unused-ignore]
)

PASSES = 15


def main(path: Path) -> None:
    sentences = [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
    model = Word2Vec(
        vector_size=200, window=5, negative=5, min_count=5, sg=0, workers=1
    )
    model.build_vocab(sentences)
    start = time.process_time()
    model.train(sentences, total_examples=len(sentences), epochs=PASSES)
    seconds = time.process_time() - start
    print(f"{PASSES * sum(map(len, sentences)) / seconds:.0f} words/cpu-s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
