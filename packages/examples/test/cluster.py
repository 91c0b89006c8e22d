"""The clustering example in NumPy, from the file on. `np` is in scope, as packages/oracle provides it."""

import json


def k_means(x, k, rng):
    squares = lambda centres: ((x[:, None] - np.array(centres)) ** 2).sum(axis=2)
    centres = [rng.choice(x)]
    while len(centres) < k:
        nearest = squares(centres).min(axis=1)
        centres.append(rng.choice(x, p=nearest / nearest.sum()))
    for _ in range(100):
        labels = squares(centres).argmin(axis=1)
        centres = [x[labels == label].mean(axis=0) for label in range(k)]
    return float(squares(centres).min(axis=1).sum()), labels.tolist()


def analyse(path, columns, header_lines):
    x = np.genfromtxt(path, delimiter=",", usecols=[int(c) for c in columns], skip_header=int(header_lines))
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    # The correlations' eigenvectors, where the example takes an SVD.
    variances, vectors = np.linalg.eigh(np.corrcoef(x.T))
    directions = np.array([v * np.sign(v[abs(v).argmax()]) for v in vectors.T[::-1]])
    rng = np.random.default_rng(1)
    inertia, labels = min((k_means(x, 3, rng) for _ in range(10)), key=lambda attempt: attempt[0])
    parts = {"shares": variances[::-1] / x.shape[1], "directions": directions, "scores": x @ directions.T}
    return json.dumps({name: part.tolist() for name, part in parts.items()} | {"inertia": inertia, "labels": labels})
