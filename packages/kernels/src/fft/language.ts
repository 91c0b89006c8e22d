// The language of the FFT's kernels: loops over vectors of complex doubles, whose width is the target's. Unlike the
// kernel language's scalar bodies, these address memory themselves, since a butterfly reads and writes many items.

export type Operator =
  | "variable"
  | "integer"
  | "vectorBytes"
  | "plus"
  | "minus"
  | "times"
  | "least"
  | "half"
  | "constant"
  | "load"
  | "loadPart"
  | "loadItem"
  | "add"
  | "subtract"
  | "multiply"
  | "mulAdd"
  | "flip"
  | "swap"
  | "reals";

/** A tree, which is computed wherever it is used. {@link Body.keep} makes a variable of one. */
export abstract class Expression {
  readonly operator: Operator;
  readonly operands: readonly Expression[];
  /** A variable's number, an integer's value, or the two parts of a constant. */
  readonly literals: readonly number[];

  constructor(operator: Operator, operands: Expression[], ...literals: number[]) {
    this.operator = operator;
    this.operands = operands;
    this.literals = literals;
  }
}

/** A count, or an address in bytes. */
export class Int extends Expression {
  plus(other: Int | number): Int {
    return new Int("plus", [this, int(other)]);
  }

  minus(other: Int | number): Int {
    return new Int("minus", [this, int(other)]);
  }

  times(other: Int | number): Int {
    return new Int("times", [this, int(other)]);
  }

  atMost(other: Int): Int {
    return new Int("least", [this, other]);
  }

  /** Rounded down. */
  half(): Int {
    return new Int("half", [this]);
  }
}

/** An item of each of some lanes. Arithmetic is on each part by itself. */
export class Vector extends Expression {
  add(other: Vector): Vector {
    return new Vector("add", [this, other]);
  }

  subtract(other: Vector): Vector {
    return new Vector("subtract", [this, other]);
  }

  multiply(other: Vector): Vector {
    return new Vector("multiply", [this, other]);
  }

  /** `this × factor + term`, rounded once where the processor can. */
  mulAdd(factor: Vector, term: Vector): Vector {
    return new Vector("mulAdd", [this, factor, term]);
  }

  /** Negates the parts for which `signs` has -0, and leaves those for which it has 0. */
  flip(signs: Vector): Vector {
    return new Vector("flip", [this, signs]);
  }

  /** Exchanges the two parts of each item. */
  swap(): Vector {
    return new Vector("swap", [this]);
  }

  /** Items of this one's real parts, whose imaginary parts are the real parts of `other`. */
  reals(other: Vector): Vector {
    return new Vector("reals", [this, other]);
  }
}

export const ITEM_BYTES = 16;

export const int = (value: Int | number) => (value instanceof Int ? value : new Int("integer", [], value));
export const vectorBytes = () => new Int("vectorBytes", []);
export const constant = (real: number, imag: number) => new Vector("constant", [], real, imag);
export const load = (address: Int) => new Vector("load", [address]);
/** One double, in every part. */
const loadPart = (address: Int) => new Vector("loadPart", [address]);
/** One complex number, in every lane. */
export const loadItem = (address: Int) => new Vector("loadItem", [address]);

export type Statement =
  | { readonly kind: "declare" | "assign"; readonly variable: Expression; readonly value: Expression }
  | { readonly kind: "store"; readonly address: Int; readonly value: Vector }
  | {
      readonly kind: "loop";
      readonly variable: Int;
      readonly from: Int;
      readonly limit: Int;
      /** An integer, or the bytes of a vector. */
      readonly step: Int;
      readonly body: readonly Statement[];
    };

/** Records the statements of a function. Its parameters are its first variables. */
export class Body {
  statements: Statement[] = [];
  #variables = 0;

  /** They must be asked for before anything else. */
  parameters(count: number): Int[] {
    return Array.from({ length: count }, () => new Int("variable", [], this.#variables++));
  }

  keep(value: Int): Int;
  keep(value: Vector): Vector;
  keep(value: Expression): Expression {
    const variable = new (value instanceof Int ? Int : Vector)("variable", [], this.#variables++);
    this.statements.push({ kind: "declare", variable, value });
    return variable;
  }

  assign<T extends Expression>(variable: T, value: T): void {
    this.statements.push({ kind: "assign", variable, value });
  }

  store(address: Int, value: Vector): void {
    this.statements.push({ kind: "store", address, value });
  }

  /** `for (index = from; index < limit; index += step) write(index)` */
  loop(from: Int | number, limit: Int, step: Int | number, write: (index: Int) => void): void {
    const end = this.keep(limit);
    const variable = new Int("variable", [], this.#variables++);
    const outer = this.statements;
    const body: Statement[] = [];
    this.statements = body;
    write(variable);
    this.statements = outer;
    outer.push({ kind: "loop", variable, from: int(from), limit: end, step: int(step), body });
  }
}

/** What a kernel is given. A tile has a row for each item of its lanes, and a row fills whole vectors. */
export interface Frame {
  readonly tile: Int;
  /** The tile's other buffer. */
  readonly other: Int;
  /** Complex numbers that every lane shares. */
  readonly table: Int;
  /** It begins with the step's pair of doubles. From {@link SPARE_OFFSET} on, the kernel may use it. */
  readonly work: Int;
  readonly rowBytes: Int;
  /** There are {@link COUNTS}, none of them negative. */
  readonly counts: readonly Int[];
}

export const COUNTS = 4;
export const SPARE_OFFSET = 64;

/** The first must be at most the second. */
export type Bound = readonly [Int | number, Int | number];

export interface FftKernel {
  readonly name: string;
  /** Whether it leaves its results in the other buffer. */
  readonly moves?: true;
  /** What keeps it within a tile of so many rows, and a table of so many items. The addon refuses all else. */
  bounds(counts: readonly Int[], rows: Int, tableItems: Int): Bound[];
  write(body: Body, frame: Frame): void;
}

/** A complex factor, with each of its parts in all those of a vector. */
export interface Factor {
  readonly cos: Vector;
  readonly sin: Vector;
}

export function factorAt(table: Int, index: Int | number): Factor {
  const address = table.plus(typeof index === "number" ? index * ITEM_BYTES : index.times(ITEM_BYTES));
  return { cos: loadPart(address), sin: loadPart(address.plus(ITEM_BYTES / 2)) };
}

/** The direction of a transform is in its signs, so the same code serves both. This is `x` times ±i. */
export const quarterTurn = (x: Vector, signs: Vector) => x.swap().flip(signs);

/** `x` times a factor, or in a forward transform times its conjugate. */
export function rotate(x: Vector, { cos, sin }: Factor, signs: Vector): Vector {
  return quarterTurn(x, signs).mulAdd(sin, x.multiply(cos));
}
