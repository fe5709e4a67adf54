"""What the peers share. They run on all the cores that the process may use."""
import json
import os
import sys

import numpy as np
import pandas as pd

CORES = len(os.sched_getaffinity(0))


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def emit(name, labels):
    sys.stdout.write("".join(json.dumps({name: label}) + "\n" for label in labels))


def batches_by_length(ids, tokens):
    """Row numbers, longest first, in batches of at most so many tokens with their padding."""
    order = np.argsort([-len(row) for row in ids], kind="stable")
    at = 0
    while at < len(order):
        size = max(1, tokens // len(ids[order[at]]))
        yield order[at : at + size]
        at += size


def padded(rows):
    ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
    for i, row in enumerate(rows):
        ids[i, : len(row)] = row
    return ids, (ids > 0).astype(np.int64)
