"""NumPy's side of the benchmark."""

import time
from functools import partial

import numpy as np

job = None


def prepare(source, digest, *inputs):
    """Makes `job` the call to time, and returns the digest of its result."""
    global job
    job = partial(eval(source), *inputs)
    return eval(digest)(job())


def seconds_for(calls):
    run = job
    start = time.perf_counter()
    for _ in range(calls):
        run()
    return time.perf_counter() - start


def train_epoch(x, y, seed, hidden, batch_size, learning_rate, momentum, classes=10):
    """The example's network, step for step. Returns the mean loss."""
    rng = np.random.default_rng(seed)
    parameters = []
    for rows, columns in [(x.shape[1], hidden), (hidden, classes)]:
        parameters.append(rng.normal(0, np.sqrt(2 / rows), (rows, columns)).astype(np.float32))
        parameters.append(np.zeros(columns, np.float32))
    velocities = [np.zeros_like(parameter) for parameter in parameters]
    w1, b1, w2, b2 = parameters

    order = np.random.default_rng(seed).permutation(len(x))
    total = 0.0
    for start in range(0, len(x), batch_size):
        batch = order[start : start + batch_size]
        images, labels = x[batch], y[batch]
        activations = np.maximum(images @ w1 + b1, 0)
        scores = activations @ w2 + b2
        probabilities = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        one_hot = labels[:, None] == np.arange(classes, dtype=np.int32)

        output_error = (probabilities - one_hot) / len(batch)
        hidden_error = (output_error @ w2.T) * (activations > 0)
        gradients = [images.T @ hidden_error, hidden_error.sum(axis=0), activations.T @ output_error, output_error.sum(axis=0)]
        for parameter, velocity, gradient in zip(parameters, velocities, gradients):
            velocity *= momentum
            velocity += gradient
            parameter -= velocity * learning_rate
        total -= float(np.log(np.maximum((probabilities * one_hot).sum(axis=1), 1e-30)).mean()) * len(batch)
    return np.float32(total / len(x))
