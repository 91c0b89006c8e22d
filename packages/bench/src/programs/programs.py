"""The programs of this folder, line for line, for NumPy, PyTorch and JAX. contenders/libraries.py defines `xp` and `lib`."""

import math

# stencils.ts

INNER = slice(1, -1)


def heat_step(u):
    centre = u[1:-1, 1:-1]
    neighbours = u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2]
    return (lib.assign(u, (INNER, INNER), centre + (neighbours - centre * 4) * 0.2),)


def heat(initial, steps):
    return lib.repeat(heat_step, steps, (lib.copy(initial),))[0]


def wave_step(previous, u, courant):
    centre = u[1:-1, 1:-1, 1:-1]
    laplacian = (
        u[2:, 1:-1, 1:-1]
        + u[:-2, 1:-1, 1:-1]
        + u[1:-1, 2:, 1:-1]
        + u[1:-1, :-2, 1:-1]
        + u[1:-1, 1:-1, 2:]
        + u[1:-1, 1:-1, :-2]
        - centre * 6
    )
    inner = centre * 2 - previous[1:-1, 1:-1, 1:-1] + courant * laplacian
    return u, lib.assign(xp.zeros_like(u), (INNER, INNER, INNER), inner)


def wave(initial, courant, steps):
    return lib.repeat(wave_step, steps, (initial, initial), courant)[1]


def periodic_laplacian(x):
    return xp.roll(x, 1, 0) + xp.roll(x, -1, 0) + xp.roll(x, 1, 1) + xp.roll(x, -1, 1) - x * 4


def gray_scott_step(u, v, feed=0.035, kill=0.065):
    reaction = u * v * v
    u = u + (periodic_laplacian(u) * 0.16 - reaction + (1 - u) * feed)
    v = v + (periodic_laplacian(v) * 0.08 + reaction - v * (feed + kill))
    return u, v


def gray_scott(u, v, steps):
    return lib.repeat(gray_scott_step, steps, (u, v))


def sobel(image):
    p = lib.pad_with_edge(image)
    right = p[:-2, 2:] + p[1:-1, 2:] * 2 + p[2:, 2:]
    left = p[:-2, :-2] + p[1:-1, :-2] * 2 + p[2:, :-2]
    below = p[2:, :-2] + p[2:, 1:-1] * 2 + p[2:, 2:]
    above = p[:-2, :-2] + p[:-2, 1:-1] * 2 + p[:-2, 2:]
    return xp.sqrt((right - left) ** 2 + (below - above) ** 2)


def life_step(cells):
    columns = cells + xp.roll(cells, 1, 0) + xp.roll(cells, -1, 0)
    neighbours = columns + xp.roll(columns, 1, 1) + xp.roll(columns, -1, 1) - cells
    return (lib.astype((neighbours == 3) | ((neighbours == 2) & (cells == 1)), xp.uint8),)


def life(cells, steps):
    return lib.repeat(life_step, steps, (cells,))[0]


# pricing.ts

RATE = 0.02
VOLATILITY = 0.3
DRIFT = RATE - VOLATILITY**2 / 2


def normal_cdf(x):
    t = 1 / (xp.abs(x) * 0.2316419 + 1)
    series = t * 1.330274429
    for coefficient in [-1.821255978, 1.781477937, -0.356563782, 0.31938153]:
        series = (series + coefficient) * t
    tail = xp.exp(x**2 * -0.5) * series / math.sqrt(2 * math.pi)
    return xp.where(x > 0, 1 - tail, tail)


def black_scholes(spot, strike, years):
    spread = xp.sqrt(years) * VOLATILITY
    d1 = (xp.log(spot / strike) + years * (RATE + VOLATILITY**2 / 2)) / spread
    discounted = strike * xp.exp(years * -RATE)
    n1, n2 = normal_cdf(d1), normal_cdf(d1 - spread)
    return spot * n1 - discounted * n2, discounted * (1 - n2) - spot * (1 - n1)


def european_call(normals):
    final = xp.exp(normals * VOLATILITY + DRIFT) * 100
    payoff = xp.clip(final - 105, min=0) * math.exp(-RATE)
    return payoff.mean(), xp.std(payoff, correction=0) / math.sqrt(len(normals))


def asian_call(normals):
    dt = 1 / normals.shape[1]
    returns = normals * (VOLATILITY * math.sqrt(dt)) + DRIFT * dt
    paths = xp.exp(returns.cumsum(1)) * 100
    return xp.clip(paths.mean(1) - 105, min=0).mean() * math.exp(-RATE)


# geometry.ts


def accelerations(positions, masses):
    offsets = positions[:, None] - positions
    squares = (offsets**2).sum(2) + 0.01
    pulls = -masses / (squares * xp.sqrt(squares))
    return (offsets * pulls[..., None]).sum(1)


def distances(a, b):
    return xp.sqrt(((a[:, None] - b) ** 2).sum(2))


def k_means_step(points, centres):
    squares = ((points[:, None] - centres) ** 2).sum(2)
    members = lib.astype(squares.argmin(1)[:, None] == xp.arange(len(centres)), points.dtype)
    return members.T @ points / members.sum(0)[:, None], xp.amin(squares, 1).sum()


def haversine(*degrees):
    lat1, lon1, lat2, lon2 = (angle * (math.pi / 180) for angle in degrees)
    north = xp.sin((lat2 - lat1) / 2) ** 2
    east = xp.sin((lon2 - lon1) / 2) ** 2
    return xp.asin(xp.sqrt(north + xp.cos(lat1) * xp.cos(lat2) * east)) * (2 * 6371)


# fractals.ts


def mandelbrot_step(x, y, counts, cx, cy):
    xx, yy = x * x, y * y
    inside = xx + yy <= 4
    return xp.where(inside, xx - yy + cx, x), xp.where(inside, x * 2 * y + cy, y), counts + inside


def mandelbrot(cx, cy, steps):
    return lib.repeat(mandelbrot_step, steps, (cx, cy, xp.zeros_like(cx, dtype=xp.int32)), cx, cy)[2]


def complex_mandelbrot_step(z, counts, c):
    inside = xp.abs(z) <= 2
    return xp.where(inside, z * z + c, z), counts + inside


def complex_mandelbrot(c, steps):
    return lib.repeat(complex_mandelbrot_step, steps, (c, xp.zeros_like(c, dtype=xp.uint8)), c)[1]


# learning.ts


def sigmoid(x):
    return 1 / (xp.exp(-x) + 1)


def gelu(x):
    return x * 0.5 * (xp.tanh((x + x * x * x * 0.044715) * math.sqrt(2 / math.pi)) + 1)


def layer_norm(x, weight, bias):
    centred = x - x.mean(axis=1, keepdims=True)
    variance = (centred**2).mean(axis=1, keepdims=True)
    return centred / xp.sqrt(variance + 1e-5) * weight + bias


def cross_entropy(logits, labels):
    batch, classes = logits.shape
    shifted = logits - xp.amax(logits, axis=1, keepdims=True)
    log_probabilities = shifted - xp.log(xp.exp(shifted).sum(axis=1, keepdims=True))
    loss = -log_probabilities[xp.arange(batch), labels].mean()
    targets = labels[:, None] == xp.arange(classes, dtype=xp.int32)
    return loss, (xp.exp(log_probabilities) - lib.astype(targets, logits.dtype)) / batch


def standardise(x):
    return (x - x.mean(0)) / xp.std(x, axis=0, correction=0)


def adam_step(weights, gradient, mean, square):
    m = mean * 0.9 + gradient * 0.1
    v = square * 0.999 + gradient**2 * 0.001
    m_hat, v_hat = m / (1 - 0.9**10), v / (1 - 0.999**10)
    return weights - m_hat * 0.001 / (xp.sqrt(v_hat) + 1e-8), m, v


def logistic_step(weights, bias, x, y):
    error = sigmoid(x @ weights + bias) - y
    gradient = x.T @ error / len(y) + weights * 0.01
    return weights - gradient * 0.5, bias - error.mean() * 0.5


def logistic_regression(x, y, weights, bias, steps):
    return lib.repeat(logistic_step, steps, (weights, bias), x, y)


# filters.ts


def kalman_step(x, P, z, F, H, Q, R):
    x = F @ x
    P = F @ P @ F.T + Q
    gain = P @ H.T @ xp.linalg.inv(H @ P @ H.T + R)
    return x + gain @ (z - H @ x), P - gain @ H @ P


def kalman(F, H, Q, R, x, P, *observations):
    step = lib.compile(kalman_step)
    for z in observations:
        x, P = step(x, P, z, F, H, Q, R)
    return x, P


def lstm_step(h, c, x, input_weights, hidden_weights, bias):
    n = h.shape[1]
    gates = x @ input_weights + h @ hidden_weights + bias
    input, forget, candidate, output = (gates[:, i * n : (i + 1) * n] for i in range(4))
    c = sigmoid(forget) * c + sigmoid(input) * xp.tanh(candidate)
    return sigmoid(output) * xp.tanh(c), c


def lstm(input_weights, hidden_weights, bias, h, c, *sequence):
    step = lib.compile(lstm_step)
    for x in sequence:
        h, c = step(h, c, x, input_weights, hidden_weights, bias)
    return h, c
