// Numbers with about twice a float's precision, after Dekker. A function that keeps its leading terms in
// these is rounded only once, at the end, and so stays within 1 ULP.
import { ifFused, select, Value } from "../language/value.ts";
import { byWidth, fromBits, toBits } from "./floats.ts";

/** Two floats of half the precision, whose products are exact. Masking, unlike Dekker's split, cannot overflow. */
function halves(x: Value): Value[] {
  const upper = fromBits(toBits(x).and(-(2 ** byWidth(x, 12, 27))));
  return [upper, x.subtract(upper)];
}

/** `a × b − c` without rounding the product, for a `c` within a few ULP of it. */
export function residual(a: Value, b: Value, c: Value): Value {
  const products = halves(a).flatMap((left) => halves(b).map((right) => left.multiply(right)));
  const start = c.negate();
  return ifFused(
    a.mulAdd(b, start),
    products.reduce((sum, product) => sum.add(product), start),
  );
}

/** `sum` plus the terms that are there. */
function total(sum: Value, ...terms: (Value | undefined)[]): Value {
  return terms.reduce((sum: Value, term) => term?.add(sum) ?? sum, sum);
}

/** `sum` plus `a × b`, if there is an `a`. */
function plusProduct(sum: Value, a: Value | undefined, b: Value): Value {
  return a?.mulAdd(b, sum) ?? sum;
}

/** `high + low`. Without a `low` it is a plain float, and no work is spent on one. */
export class Wide {
  readonly high: Value;
  readonly low: Value | undefined;

  constructor(high: Value, low?: Value) {
    this.high = high;
    this.low = low;
  }

  /** The nearest float. */
  get rounded(): Value {
    return total(this.high, this.low);
  }

  /** The same number with a `low` that is below an ULP of `high`, as a divisor needs. */
  get normalized(): Wide {
    return this.low ? wide(this.high).addSmaller(this.low) : this;
  }

  /** Times a power of two, a sign or zero, for which both products are exact. */
  scale(factor: Value | number): Wide {
    return new Wide(this.high.multiply(factor), this.low?.multiply(factor));
  }

  add(other: Wide | Value): Wide {
    const { high, low } = wide(other);
    const sum = this.high.add(high);
    const added = sum.subtract(this.high);
    const error = this.high.subtract(sum.subtract(added)).add(high.subtract(added));
    return new Wide(sum, total(error, this.low, low));
  }

  /** A quicker `add`, for when this number is 0 or has no bits below the last one of `other`. */
  addSmaller(other: Wide | Value): Wide {
    const { high, low } = wide(other);
    const sum = this.high.add(high);
    return new Wide(sum, total(this.high.subtract(sum).add(high), this.low, low));
  }

  /** The product of the two `low`s is left out, so one of the factors must be normalized. */
  multiply(other: Wide | Value): Wide {
    const { high, low } = wide(other);
    const product = this.high.multiply(high);
    const error = residual(this.high, high, product);
    return new Wide(product, plusProduct(plusProduct(error, low, this.high), this.low, high));
  }

  get squared(): Wide {
    return this.multiply(this);
  }

  divide({ high, low }: Wide): Wide {
    const inverse = high.like(1).divide(high);
    const quotient = this.high.multiply(inverse);
    const excess = plusProduct(residual(quotient, high, this.high), low, quotient);
    return new Wide(quotient, total(excess.negate(), this.low).multiply(inverse));
  }

  sqrt(): Wide {
    const root = this.high.sqrt();
    const shortfall = total(residual(root, root, this.high).negate(), this.low);
    return new Wide(root, select(root.equal(0), 0, shortfall.divide(root.add(root))));
  }
}

export function wide(x: Wide | Value): Wide {
  return x instanceof Value ? new Wide(x) : x;
}

/** The constant `nearest + rest`, where `nearest` is the float64 nearest to it, in the type of `model`. */
export function wideConstant(model: Value, nearest: number, rest: number): Wide {
  const high = byWidth(model, Math.fround(nearest), nearest);
  return new Wide(model.like(high), model.like(nearest - high + rest));
}

/** {@link select}, for wide numbers. */
export function selectWide(condition: Value, whenTrue: Wide, whenFalse: Wide): Wide {
  const low = whenTrue.low ?? whenFalse.low;
  return new Wide(
    select(condition, whenTrue.high, whenFalse.high),
    low && select(condition, whenTrue.low ?? 0, whenFalse.low ?? 0),
  );
}
