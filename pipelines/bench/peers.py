"""The numpy side of the benchmarks: prints the seconds that a peer's computation takes, leaving out its reading."""
import csv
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


def records(prefix, table):
    """Returns all allele counts, the rows that train, and their trait."""
    rows = {line.split()[1]: i for i, line in enumerate(open(prefix + ".fam"))}
    train = [r for r in csv.DictReader(open(table), delimiter="\t") if r["set"] == "train"]
    return read_bed(prefix), [rows[r["id"]] for r in train], np.array([float(r["y"]) for r in train])


def forest(prefix, table):
    """scikit-learn's forest at gsim's settings, without importance."""
    from sklearn.ensemble import RandomForestRegressor

    x, train, y = records(prefix, table)
    known = np.asfortranarray(x[train])
    model = RandomForestRegressor(1000, max_features="sqrt", min_samples_split=6, n_jobs=-1)
    return lambda: model.fit(known, y).predict(x)


def svr(prefix, table):
    """gsim's bandwidth search, with numpy's kernel and scikit-learn's solver, two folds at a time."""
    from joblib import parallel_backend
    from sklearn.model_selection import cross_val_score
    from sklearn.svm import SVR

    x, train, y = records(prefix, table)
    model = SVR(kernel="precomputed", C=3 * y.std(), epsilon=0.17 * y.std())

    def search():
        products = x @ x.T
        own = np.diag(products)
        distances = (own[:, None] + own - 2 * products)[:, train].astype(float)
        among = distances[train]
        gammas = 2.0 ** np.arange(-5, 3) / among.mean()
        with parallel_backend("threading", n_jobs=-1):
            scores = [cross_val_score(model, np.exp(-g * among), y, scoring="neg_mean_squared_error").mean() for g in gammas]
        kernel = np.exp(-gammas[np.argmax(scores)] * distances)
        return model.fit(kernel[train], y).predict(kernel)

    return search


if __name__ == "__main__":
    job = globals()[sys.argv[1]](*sys.argv[2:])
    start = time.perf_counter()
    job()
    print(f"{time.perf_counter() - start:.3f}")
