// What every product's shader has: functions that load its two factors, and one that keeps a sum.
//
// Both factors are seen as lines of `depth` items: the rows of the first, and the columns of the second. A workgroup sums
// the terms from `depthStart` up to `depthEnd`, for one matrix of the stack.
//
// Short loops are left for the driver to unroll. Written out, they can take SwiftShader minutes to compile.
import type { ZerosWinIn } from "@ndkit/engine";
import { elementwiseKernel } from "@ndkit/kernels";
import { range, typeOf } from "@ndkit/kernels/wgsl";
import type { NumericDType } from "@ndkit/primitives";
import { type Dims, sizeOf } from "@ndkit/shape";
import type { Shader } from "../../shaders/shader.ts";

/** Each of these is the body of a function of `line` and `k`, which are in range. */
export interface Loads {
  /** It gives an item as its array holds it. */
  readonly item?: string;
  /** It gives a `vec4u` of four neighbours, from a multiple of four on. */
  readonly quad?: string;
}

export interface Factor {
  /** The dtype of its array, and then that of the items that it loads, if the two differ. */
  readonly dtype: NumericDType;
  readonly loadedDType?: NumericDType;
  /** Whether neighbours in memory lie along the depth, and otherwise across the lines. */
  readonly isAlongDepth: boolean;
  /** How many neighbours along the depth are cheaper to load together, if more than four. */
  readonly run?: number;
  /** @param array Its number in the shader. */
  loads(shader: Shader, array: number, stack: readonly string[]): Loads;
}

export interface Product {
  /** The dtype of the sums: float32, float64, int32 or int64. */
  readonly dtype: NumericDType;
  readonly stack: Dims;
  readonly lines: readonly [rows: number, columns: number];
  readonly depth: number;
  readonly factors: readonly [Factor, Factor];
  readonly zerosWinIn?: ZerosWinIn;
  /** Where the sum at `row` and `column` goes. */
  positionOf(shader: Shader, stack: readonly string[]): string;
}

/** Split-K: the depth is cut into parts, whose sums another pass adds. `depth` is one part's, and a multiple of 16. */
export interface Split {
  readonly parts: number;
  readonly depth: number;
}

/** The body of a function that gives an expression for each `i` below 4. */
const fourOf = (type: string, expression: string) =>
  `var items: ${type}; for (var i = 0u; i < 4u; i++) { items[i] = ${expression}; } return items;`;

export class Terms {
  /** The WGSL type of a sum. Only the 32-bit types are native, and so only they have vectors. */
  readonly type: string;
  readonly #shader: Shader;
  readonly #product: Product;
  readonly #split: Split;
  readonly #stack: string[];
  readonly #loads: Loads[];

  constructor(shader: Shader, product: Product, split: Split) {
    this.#shader = shader;
    this.#product = product;
    this.#split = split;
    this.type = product.dtype === "float32" ? "f32" : typeOf(product.dtype);
    this.#stack = product.stack.map((_, axis) => `stack${axis}`);
    for (const name of [...this.#stack, "matrix", "firstTerm", "endTerm"])
      shader.declare(name, () => `var<private> ${name}: u32;`);
    this.#loads = product.factors.map((factor, side) => factor.loads(shader, side, this.#stack));
  }

  /** Statements that find a workgroup's share from `unit`, and the names of its indices along `shape`. */
  begin(unit: string, shape: Dims): { lines: string; indices: string[] } {
    const [shader, { stack, depth }, split] = [this.#shader, this.#product, this.#split];
    const own = shader.unravel(unit, [split.parts, ...stack, ...shape], "unit");
    const lines = `${own.lines}
      ${this.#stack.map((name, axis) => `${name} = ${own.indices[1 + axis]};`).join("\n")}
      matrix = ${unit} / ${shader.uniform(sizeOf(shape))};
      let depthStart = ${own.indices[0]} * ${shader.uniform(split.depth)};
      let depthEnd = min(depthStart + ${shader.uniform(split.depth)}, ${shader.uniform(depth)});
      firstTerm = depthStart;
      endTerm = depthEnd;`;
    return { lines, indices: own.indices.slice(1 + stack.length) };
  }

  #function(name: string, result: string, body: () => string): string {
    return this.#shader.declare(name, () => `fn ${name}(line: u32, k: u32) -> ${result} {\n${body()}\n}`);
  }

  #converted(side: number, item: string): string {
    const { dtype, loadedDType = dtype } = this.#product.factors[side];
    const bits = this.#shader.cast(item, loadedDType, this.#product.dtype);
    return this.type === "f32" ? `bitcast<f32>(${bits})` : bits;
  }

  /** Beyond the edges it loads the first item and drops it, since branches would keep loads from overlapping. */
  #loadIfInRange(side: number, stored: string, type: string, convert: (loaded: string) => string): string {
    return `let isInside = (line < ${this.#shader.uniform(this.#product.lines[side])}) & (k < endTerm);
      let loaded = ${stored}(select(0u, line, isInside), select(0u, k, isInside));
      return select(${type}(), ${convert("loaded")}, isInside);`;
  }

  /** A function that gives one item, or 0 beyond the edges. */
  item(side: number): string {
    const { dtype, loadedDType = dtype } = this.#product.factors[side];
    const stored = this.#function(
      `stored${side}`,
      typeOf(loadedDType),
      () => this.#loads[side].item as string,
    );
    return this.#function(`item${side}`, this.type, () =>
      this.#loadIfInRange(side, stored, this.type, (item) => this.#converted(side, item)),
    );
  }

  /** A function that gives four items, along the depth or across the lines. */
  quad(side: number, isAlongDepth: boolean): string {
    const { quad } = this.#loads[side];
    const type = `vec4<${this.type}>`;
    return this.#function(`${isAlongDepth ? "along" : "across"}${side}`, type, () => {
      if (quad === undefined || isAlongDepth !== this.#product.factors[side].isAlongDepth)
        return fourOf(type, `${this.item(side)}(${isAlongDepth ? "line, k + i" : "line + i, k"})`);
      const stored = this.#function(`storedQuad${side}`, "vec4u", () => quad);
      const converted = (items: string) =>
        `${type}(${range(4).map((i) => this.#converted(side, `${items}[${i}]`))})`;
      return this.#loadIfInRange(side, stored, type, converted);
    });
  }

  /** A function that gives four lines at four depths, as a vector across the lines for each depth. */
  block(side: number): string {
    const { isAlongDepth } = this.#product.factors[side];
    const type = `array<vec4<${this.type}>, 4>`;
    const quads = this.#function(`quads${side}`, type, () =>
      fourOf(type, `${this.quad(side, isAlongDepth)}(${isAlongDepth ? "line + i, k" : "line, k + i"})`),
    );
    if (!isAlongDepth) return quads;
    const transposed = range(4).map((k) => `vec4(${range(4).map((i) => `lines[${i}][${k}]`)})`);
    return this.#function(
      `block${side}`,
      type,
      () => `let lines = ${quads}(line, k); return ${type}(${transposed});`,
    );
  }

  /** Statements that store a sum. Under `zerosWinIn`, 0 × Infinity must be 0, so a NaN sum is recomputed by {@link sumAt}. */
  keep(row: string, column: string, sum: string): string {
    const [shader, product] = [this.#shader, this.#product];
    const [rows, columns] = product.lines.map((length) => shader.uniform(length));
    // One shader serves whether or not the depth is split, since a batch's size decides that.
    const position = `select(${product.positionOf(shader, this.#stack)}, (matrix * ${rows} + row) * ${columns} + column,
      ${shader.uniform(this.#split.parts)} > 1u)`;
    const bitsOf = (value: string) => (this.type === "f32" ? `rounded(${value})` : value);
    return `let row = ${row};
      let column = ${column};
      if (row < ${rows} && column < ${columns}) {
        var bits = ${bitsOf(sum)};
        ${product.zerosWinIn === undefined ? "" : `if (isNanSingle(bits)) { bits = ${bitsOf(this.sumAt("row", "column"))}; }`}
        ${shader.store(2, position, "bits")}
      }`;
  }

  /** {@link keep}, for each item of some vectors. The row and the column are expressions in `i`, which counts those. */
  keepAll(vectors: readonly string[], row: string, column: string): string {
    return `var sums = array(${vectors});
      for (var i = 0u; i < ${4 * vectors.length}u; i++) { ${this.keep(row, column, "sums[i / 4u][i % 4u]")} }`;
  }

  /** One sum, by this thread alone. It heeds `zerosWinIn`. */
  sumAt(row: string, column: string): string {
    const [shader, { dtype, zerosWinIn }] = [this.#shader, this.#product];
    shader.declare("sumAt", () => {
      const apply = (name: "add" | "multiply", ...items: string[]) =>
        shader.call(elementwiseKernel(name, dtype), ...items);
      const next =
        this.type === "vec2u"
          ? apply("add", "sum", apply("multiply", "factor0", "factor1"))
          : "sum + factor0 * factor1";
      return `fn sumAt(row: u32, column: u32) -> ${this.type} {
        var sum = ${this.type}();
        for (var k = firstTerm; k < endTerm; k++) {
          let factor0 = ${this.item(0)}(row, k);
          let factor1 = ${this.item(1)}(column, k);
          if (${zerosWinIn === undefined ? "true" : `absSingle(rounded(factor${zerosWinIn})) != 0u`}) { sum = ${next}; }
        }
        return sum;
      }`;
    });
    return `sumAt(${row}, ${column})`;
  }
}
