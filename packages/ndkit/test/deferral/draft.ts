// A program while it is being written. Each statement runs as it is added, so that the next can suit the shapes and
// dtypes that there are.
import { FLAVOURS, nd, sample } from "./runtime.ts";

/** Larger results are thrown away, or repeated tiling and broadcasting would take all the time. */
const MOST_ITEMS = 200_000;

const FLOATS = ["float32", "float32", "float64", "float64", "float16", "bfloat16"];
export const INTEGERS = ["int32", "int32", "uint8", "int8", "int16", "uint16", "uint32", "int64", "uint64"];
export const DTYPES = [...FLOATS, ...FLOATS, ...FLOATS, ...INTEGERS, "bool", "complex64", "complex128"];

export const json = (value) => JSON.stringify(value).replaceAll(",", ", ");
export const sameShape = (a, b) => String(a) === String(b);
const fits = (shape, target) =>
  shape.length <= target.length && shape.every((n, i) => n === 1 || n === target.at(i - shape.length));

function kindOf(dtype) {
  return ["bool", "complex", "float"].find((kind) => dtype.includes(kind)) ?? "integer";
}

/** An array variable, which prints as its name. */
function variable(name, { dtype, shape, size, ndim }, isWritable) {
  return { dtype, shape, size, ndim, isWritable, kind: kindOf(dtype), name, toString: () => `v.${name}` };
}

export class Draft {
  /** The block that is being written. */
  body = [];
  top = this.body;
  /** The variables that later statements may use, oldest first. */
  arrays = [];
  /** The variables that hold typed arrays over some array's memory. */
  buffers = [];
  /** How many times the block will run. */
  repeats = 1;
  isFused = false;
  values = {};
  #names = 0;
  #rng;

  constructor(seed) {
    this.#rng = nd.random.defaultRng(seed);
  }

  /** From `low` to `high`, both included. */
  between(low, high) {
    return low + Math.floor(this.#rng.random().item() * (high - low + 1));
  }

  chance(probability) {
    return this.#rng.random().item() < probability;
  }

  /** One item of a list, or one word of a string. */
  pick(items) {
    const list = typeof items === "string" ? items.split(" ") : items;
    return list[this.between(0, list.length - 1)];
  }

  /** Calls one function of `[weight, function]` pairs. */
  choose(table, ...args) {
    let mark = this.between(
      1,
      table.reduce((total, [weight]) => total + weight, 0),
    );
    for (const [weight, f] of table) {
      mark -= weight;
      if (mark <= 0) return f(...args);
    }
  }

  shuffled(items) {
    const rest = [...items];
    return items.map(() => rest.splice(this.between(0, rest.length - 1), 1)[0]);
  }

  /** Large enough to be deferred, with short axes and long ones. */
  largeShape() {
    const size = this.between(10_000, this.pick([20_000, 60_000]));
    const odd = (low, high) => this.between(low, high) | 1;
    const lengths = this.pick([
      [],
      [odd(60, 250)],
      [odd(60, 250)],
      [this.between(2, 33)],
      [this.between(2, Math.floor(size / 4100))],
      [this.between(2, 33), odd(5, 41)],
    ]);
    return this.shuffled([...lengths, Math.ceil(lengths.reduce((rest, n) => rest / n, size)) | 1]);
  }

  smallShape() {
    return Array.from({ length: this.between(1, 3) }, () => this.between(1, 9));
  }

  /** An expression for a new random array. */
  sample(shape, dtype = this.pick(DTYPES)) {
    const flavour = this.chance(0.65) ? "plain" : this.pick(["huge", ...Object.keys(FLAVOURS)]);
    return `sample(${this.between(0, 999)}, "${dtype}", ${json(shape)}, "${flavour}")`;
  }

  /** A variable that passes `test`, if there is one. It is usually the newest, so that chains form. */
  array(test = () => true) {
    const all = this.arrays.filter(test);
    const queued = all.filter(({ size }) => this.isFused || size >= 5000);
    const some = queued.length > 0 && this.chance(0.85) ? queued : all;
    return this.pick(some.slice(-this.pick([1, 1, 1, 3, some.length])));
  }

  /** In a loop it may change from turn to turn, which a cached schedule must not miss. */
  scalar(kind) {
    const varies = this.repeats > 1 && this.chance(0.4);
    if (kind === "bool" && this.chance(0.7)) return this.pick("true false");
    if (kind === "integer" && this.chance(0.85))
      return varies ? "BigInt(i % 5)" : this.pick("0n 1n 2n 3n 7n 100n");
    if (kind === "complex" && this.chance(0.4)) return "new nd.Complex(0.5, -1.25)";
    if (varies) return this.pick(["i % 3", "1 / (i + 1)"]);
    return this.pick(
      this.chance(0.9) ? "0.5 2 -1.5 0.1 3 1 -1 0.3" : "0 -0 NaN Infinity -Infinity 1e30 1e-30 1e300",
    );
  }

  /** An expression that broadcasts to the shape of `x`, and is mostly of its kind. */
  partner(x) {
    const anyKind = this.chance(0.2);
    const suits = ({ shape, kind }) => fits(shape, x.shape) && (anyKind || kind === x.kind);
    const other = this.array((y) => y !== x && suits(y));
    if (this.chance(0.25)) return this.scalar(x.kind);
    if (other && this.chance(0.75)) return other;
    if (this.chance(0.3)) return this.pick([x, `nd.flip(${x})`]);
    const shape = x.shape.map((n) => (this.chance(0.4) ? 1 : n)).slice(this.between(0, 1));
    return this.input(this.sample(shape, anyKind ? undefined : x.dtype)) ?? x;
  }

  /** Adds a statement, even if it throws, and says whether it ran. */
  emit(statement, body = this.body) {
    body.push(statement);
    try {
      new Function("nd", "sample", "v", "see", "i", statement)(nd, sample, this.values, () => {}, 0);
      return true;
    } catch (error) {
      // Anything else is a mistake in the statement, or a crash.
      if (error instanceof nd.NdkitError) return false;
      throw new Error(`in ${statement}`, { cause: error });
    }
  }

  newName(prefix) {
    return `${prefix}${this.#names++}`;
  }

  /** Keeps an expression's array in a new variable, and gives that unless it threw. */
  define(expression, { isWritable = true, body = this.body } = {}) {
    const name = this.newName("x");
    if (!this.emit(`v.${name} = ${expression}`, body)) return undefined;
    // `all` and `any` can give a boolean.
    if (typeof this.values[name] === "boolean") {
      body.push(`see(v.${name})`);
      return undefined;
    }
    if (this.values[name].size > MOST_ITEMS) {
      body.pop();
      return undefined;
    }
    this.arrays.push(variable(name, this.values[name], isWritable));
    return this.arrays.at(-1);
  }

  /** As `define`, but before the outermost block, so that a loop does not draw it on every turn. */
  input(expression) {
    const x = this.define(expression, { body: this.top });
    if (x) this.arrays.unshift(this.arrays.pop());
    return x;
  }
}
