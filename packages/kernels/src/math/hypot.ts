import { hasDoubles } from "../language/doubles.ts";
import { select, type Value } from "../language/value.ts";
import { byWidth } from "./floats.ts";

/** √(big² + small²) for `big ≥ small ≥ 0`. */
function orderedHypot(big: Value, small: Value): Value {
  // Scaling by a power of two is exact, and keeps the squares that matter in range.
  const [bound, scale] = byWidth(big, [2 ** 40, 2 ** 80], [2 ** 400, 2 ** 600]);
  const scaleBy = (factor: number) =>
    select(big.greater(bound), 1 / factor, select(big.less(1 / bound), big.like(factor), 1));
  const [x, y] = [big, small].map((side) => side.multiply(scaleBy(scale)));
  const ySquared = y.multiply(y);
  const root = x.multiply(x).add(ySquared).sqrt();
  // One Newton step. With d = root − x, which is exact, root² − x² − y² = 2xd − y² + d².
  const d = root.subtract(x);
  const excess = x.add(x).multiply(d).subtract(ySquared).add(d.multiply(d));
  const corrected = root.subtract(excess.divide(root.add(root)));
  return select(root.equal(0), 0, corrected.multiply(scaleBy(1 / scale)));
}

/** √(a² + b²) within 1 ULP, with no overflow or underflow on the way. As in C, infinity wins over NaN. */
export function hypot(a: Value, b: Value): Value {
  const [x, y] = [a.abs(), b.abs()];
  const square = (side: Value) => side.convert("float64").multiply(side.convert("float64"));
  const finite =
    a.type === "float32" && hasDoubles()
      ? square(x).add(square(y)).sqrt().convert("float32")
      : orderedHypot(select(x.less(y), y, x), select(x.less(y), x, y));
  return select(x.equal(Infinity).or(y.equal(Infinity)), Infinity, finite);
}
