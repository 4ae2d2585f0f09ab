"""The numpy side of the benchmarks: prints the seconds that a peer's computation takes, leaving out its reading."""
import sys
import time

import numpy as np


def read_bed(prefix):
    """Returns allele counts as individuals x markers, with NaN for missing calls."""
    n = sum(1 for _ in open(prefix + ".fam"))
    packed = np.fromfile(prefix + ".bed", np.uint8, offset=3).reshape(-1, (n + 3) // 4)
    counts = np.array([2, np.nan, 1, 0], np.float32)[(np.arange(256)[:, None] >> [0, 2, 4, 6]) & 3]
    return np.ascontiguousarray(counts[packed].reshape(len(packed), -1)[:, :n].T)


def product(prefix):
    """One float32 syrk, as for G or D."""
    z = read_bed(prefix)
    z -= np.nanmean(z, axis=0)
    np.nan_to_num(z, copy=False)
    return lambda: z @ z.T


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    job()
    print(f"{time.perf_counter() - start:.3f}")
