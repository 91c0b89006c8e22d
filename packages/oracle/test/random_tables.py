"""Writes seeded random tables with pandas and NumPy into a folder, and prints what each holds as JSON."""

import json
import sys

import numpy as np
import pandas as pd

NAMES = ["id", "mass", "first name", "x1", "Größe", "price, net", "a;b", "2nd", "#1", "# of rooms", "score (%)"]
WORDS = ["Ada", "Bo", "New York", "São Paulo", "a,b", "c;d", "e|f", 'say "hi"', "two\nlines", "#FF0000", "# 2 hit", "it's"]
SEPARATORS = [",", ";", "\t", "|", " "]

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-8, 9),
    "rounded": lambda rng, n: rng.uniform(0, 100, n).round(rng.integers(0, 3)),
    "small": lambda rng, n: rng.integers(0, 4, n),
    "large": lambda rng, n: rng.integers(-(10**6), 10**6, n),
    "year": lambda rng, n: rng.integers(1990, 2025, n),
    "bool": lambda rng, n: rng.random(n) < 0.5,
    "word": lambda rng, n: rng.choice(WORDS[: rng.integers(2, len(WORDS) + 1)], n),
    "date": lambda rng, n: (np.datetime64("2020-01-01") + rng.integers(0, 999, n)).astype(str),
}


def cells_of(column):
    """Missing cells are null, and true and false are 1 and 0."""
    return [None if pd.isna(cell) else cell if isinstance(cell, str) else float(cell) for cell in column]


def with_pandas(rng, path, rows, width, separator):
    kinds = rng.choice(list(COLUMNS), width if rng.random() < 0.6 else 1)
    frame = pd.DataFrame({i: COLUMNS[kinds[i % len(kinds)]](rng, rows) for i in range(width)})
    if rng.random() < 0.5:
        frame = frame.mask(rng.random(frame.shape) < 0.15)
    header = rng.choice(["names", "positions", "none"], p=[0.5, 0.25, 0.25])
    if header == "names":
        frame.columns = rng.permutation(NAMES + [f"c{i}" for i in range(width)])[:width].tolist()
    return write_frame(rng, path, frame, header, separator)


def with_numbers_for_names(rng, path, rows, width, separator):
    """Names such as a crosstab, a pivot or a dropped column leaves: any over fractions, and a run over counts."""
    width = max(width, 2)
    kind = rng.choice(["run", "counts", "picked", "doses", "quantiles"])
    names = {
        "picked": np.sort(rng.permutation(width + 3)[:width]),
        "doses": np.sort(rng.permutation(500)[:width]),
        "quantiles": np.sort(rng.permutation(99)[:width] + 1) / 100,
    }.get(kind, np.arange(1, width + 1))
    if kind == "counts":
        rows, names = max(rows, 3), np.arange(1, width + 2)
    shape = (rows, len(names))
    cells = rng.integers(0, 256, shape) if kind == "counts" else rng.random(shape)
    return write_frame(rng, path, pd.DataFrame(cells, columns=names), "numbers", separator)


def write_frame(rng, path, frame, header, separator):
    rows, width = frame.shape
    index = rng.choice(["none", "range", "shuffled", "text", "named"], p=[0.4, 0.15, 0.15, 0.15, 0.15])
    if index == "shuffled":
        frame.index = rng.permutation(rows)
    if index == "text":
        frame.index = [f"row{i}" for i in range(rows)]
    if index == "named":
        frame.index.name = "key"
    options = {"index": index != "none", "header": header != "none", "lineterminator": rng.choice(["\n", "\r\n"])}
    frame.to_csv(path, sep=separator, **options)
    columns = [cells_of(frame.iloc[:, i]) for i in range(width)]
    return {
        "header": header,
        "names": list(frame.columns) if header == "names" else None,
        "columns": ([cells_of(frame.index)] if index != "none" else []) + columns,
    }


def with_numpy(rng, path, rows, width, separator):
    kind = rng.choice(["normal", "rounded", "small", "large", "year"])
    matrix = COLUMNS[kind](rng, rows * width).reshape(rows, width).astype(float)
    if kind == "normal":
        matrix[rng.random(matrix.shape) < 0.1] = np.nan
    formats = {"normal": ["%.18e", "%.17g"], "rounded": ["%.2f", "%8.2f", "%g"]}.get(kind, ["%d", "%8d", "%.18e"])
    names = [f"c{i}" for i in range(width)] if rng.random() < 0.5 else None
    options = {"header": separator.join(names or []), "comments": rng.choice(["# ", ""])}
    np.savetxt(path, matrix, fmt=str(rng.choice(formats)), delimiter=separator, **options)
    return {"header": "names" if names else "none", "names": names, "columns": [cells_of(one) for one in matrix.T]}


folder, seed, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
tables = []
for number in range(count + count // 4):
    rng = np.random.default_rng([seed, number])
    path, separator = f"{folder}/{number}.csv", SEPARATORS[number % len(SEPARATORS)]
    rows = int(rng.choice([1, 2, 3, 8, 40, 1500], p=[0.1, 0.15, 0.2, 0.3, 0.24, 0.01]))
    width = int(rng.choice([1, 2, 3, 5, 12]))
    writer, write = ("pandas", with_pandas) if rng.random() < 0.75 else ("numpy", with_numpy)
    if number >= count:
        writer, write = "pandas", with_numbers_for_names
    contents = write(rng, path, rows, width, separator)
    tables.append({"path": path, "writer": writer, "separator": separator, **contents})
json.dump(tables, sys.stdout)
