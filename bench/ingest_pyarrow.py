"""Turn gzipped JSON Lines into zstd Arrow IPC with pyarrow, and print the CPU seconds that took.

Usage: python bench/ingest_pyarrow.py CORPUS.jsonl.gz OUT.arrow
"""

import sys
import time

from pyarrow import ipc, json


def main(corpus: str, out: str) -> None:
    start = time.process_time()
    table = json.read_json(corpus)
    options = ipc.IpcWriteOptions(compression="zstd")
    with ipc.new_stream(out, table.schema, options=options) as writer:
        writer.write_table(table)
    print(time.process_time() - start)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
