"""The example programs, in float64 NumPy. `np` is in scope, as packages/oracle provides it."""


def search(embeddings, queries, k):
    embeddings, queries = embeddings.astype(float), queries.astype(float)
    lengths = np.outer(np.linalg.norm(queries, axis=1), np.linalg.norm(embeddings, axis=1))
    cosines = queries @ embeddings.T / lengths
    rows = np.argsort(-cosines, axis=1, stable=True)[:, :k]
    return {"similarities": np.take_along_axis(cosines, rows, 1).astype(np.float32), "rows": rows.astype(np.int32)}


def triangle_filter(old, new):
    scale = old / new
    distances = abs(np.arange(old) + 0.5 - scale * (np.arange(new)[:, None] + 0.5))
    weights = np.maximum(1 - distances / max(scale, 1), 0)
    return weights / weights.sum(axis=1, keepdims=True)


def prepare(photos, size):
    batch = []
    for photo in photos:
        down, across = map(triangle_filter, photo.shape, size)
        resized = np.einsum("ih,hwc,jw->ijc", down, photo / 255, across, optimize=True)
        batch.append((resized - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225])
    return np.transpose(batch, (0, 3, 1, 2)).astype(np.float32)


def suppress(boxes, scores, limit):
    left, top, right, bottom = boxes.astype(float).T
    overlap = lambda low, high: np.clip(np.minimum.outer(high, high) - np.maximum.outer(low, low), 0, None)
    shared = overlap(left, right) * overlap(top, bottom)
    shares = shared / (np.add.outer(shared.diagonal(), shared.diagonal()) - shared)
    kept = []
    for box in np.argsort(-scores, stable=True):
        if not (shares[box, kept] > limit).any():
            kept.append(int(box))
    return kept


def forward(block, x):
    def norm(x, layer):
        gaps = x - x.mean(axis=1, keepdims=True)
        return gaps / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5) * layer["weight"] + layer["bias"]

    x = x.astype(float)
    projections = np.split(norm(x, block["beforeAttention"]) @ block["queryKeyValue"], 3, axis=1)
    heads = []
    for query, key, value in zip(*(np.split(part, block["heads"], axis=1) for part in projections)):
        weights = np.tril(np.exp(query @ key.T / np.sqrt(key.shape[1])))
        heads.append(weights / weights.sum(axis=1, keepdims=True) @ value)
    x = x + np.hstack(heads) @ block["mix"]
    hidden = norm(x, block["beforeExpansion"]) @ block["expand"]
    hidden = hidden / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (hidden + 0.044715 * hidden**3)))
    return (x + hidden @ block["contract"]).astype(np.float32)
