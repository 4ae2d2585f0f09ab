"""The Python peers. Each job reads its input, computes and writes, and adds the seconds of its computation alone to the file core."""
import contextlib
import csv
import sys
import time

import numpy as np


@contextlib.contextmanager
def computing():
    start = time.perf_counter()
    yield
    print(time.perf_counter() - start, file=open("core", "a"))


def packed_calls(prefix):
    n = sum(1 for _ in open(prefix + ".fam"))
    return np.fromfile(prefix + ".bed", np.uint8, offset=3).reshape(-1, (n + 3) // 4), n


def read_counts(name):
    """Returns allele counts as individuals x markers, with a missing call at its marker's mean."""
    if name.endswith(".csv"):
        import polars

        return polars.read_csv(name, infer_schema_length=1).drop("id").to_numpy().astype(np.float32)
    packed, n = packed_calls(name)
    table = np.array([2, np.nan, 1, 0], np.float32)[(np.arange(256)[:, None] >> [0, 2, 4, 6]) & 3]
    x = table.take(packed, axis=0).reshape(len(packed), -1)[:, :n].T
    if np.isnan(x.sum()):
        np.copyto(x, np.nanmean(x, axis=0), where=np.isnan(x))
    return x


def relationships(name, *kinds):
    """G and D, by one float32 syrk each."""
    x = read_counts(name)
    p = x.mean(axis=0) / 2
    heterozygous = x == 1 if "dominance" in kinds else None
    x -= 2 * p
    v = 2 * p * (1 - p)
    for kind in kinds:
        if kind == "dominance":
            x *= 2 * p - 1
            x += heterozygous
            x -= v
            v = v * v
        with computing():
            k = x @ x.T
        k /= v.sum()
        k.tofile("out." + kind)


def records(prefix):
    """Returns all allele counts, the rows that train, and their trait."""
    rows = {line.split()[1]: i for i, line in enumerate(open(prefix + ".fam"))}
    train = [r for r in csv.DictReader(open(prefix + ".tsv"), delimiter="\t") if r["set"] == "train"]
    return read_counts(prefix), [rows[r["id"]] for r in train], np.array([float(r["y"]) for r in train])


def forest(prefix, trees):
    """scikit-learn's forest at gsim's settings, but without importance."""
    from sklearn.ensemble import RandomForestRegressor

    x, train, y = records(prefix)
    known = x.T[:, train].T
    model = RandomForestRegressor(int(trees), max_features="sqrt", min_samples_split=6, n_jobs=-1)
    with computing():
        predictions = model.fit(known, y).predict(x)
    np.savetxt("out.txt", predictions)


def svr(prefix):
    """gsim's bandwidth search, with numpy's kernel and scikit-learn's solver, two folds at a time."""
    from joblib import parallel_backend
    from sklearn.model_selection import cross_val_score
    from sklearn.svm import SVR

    x, train, y = records(prefix)
    model = SVR(kernel="precomputed", C=3 * y.std(), epsilon=0.17 * y.std())
    with computing():
        products = x @ x.T
        own = np.diag(products)
        distances = (own[:, None] + own - 2 * products)[:, train].astype(float)
        among = distances[train]
        gammas = 2.0 ** np.arange(-5, 3) / among.mean()
        with parallel_backend("threading", n_jobs=-1):
            scores = [cross_val_score(model, np.exp(-g * among), y, scoring="neg_mean_squared_error").mean() for g in gammas]
        kernel = np.exp(-gammas[np.argmax(scores)] * distances)
        predictions = model.fit(kernel[train], y).predict(kernel)
    np.savetxt("out.txt", predictions)


def lose_calls(prefix):
    """Not a peer: makes 5% of a .bed file's calls missing."""
    packed, n = packed_calls(prefix)
    random = np.random.default_rng(1)
    for field in range(4):
        calls = packed[:, : (n + 3 - field) // 4]
        lost = random.random(calls.shape) < 0.05
        calls[lost] = calls[lost] & (255 - (3 << 2 * field)) | 1 << 2 * field
    open(prefix + ".bed", "wb").write(b"\x6c\x1b\x01" + packed.tobytes())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
