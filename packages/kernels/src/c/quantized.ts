// The quantised product template in C: the four functions of kernel.h's `Blocks`.
import type { QuantizedKernel } from "../language/templates.ts";
import {
  BLOCK_SLACK_BYTES,
  decodeStripe,
  maskStripe,
  multiplyStripes,
  periodOf,
  type ReadPieces,
  roundStripe,
  STRIPE_VECTORS,
  type Stripe,
  stripeOf,
  type VectorOperation,
  type Vectors,
  vectorsOf,
} from "../quantized.ts";
import { Permutes } from "./permutes.ts";

const onFloats = (operator: string) => (a: string, b: string) =>
  `(Words)((Floats)${a} ${operator} (Floats)${b})`;

const spellings: Record<VectorOperation, (...operands: string[]) => string> = {
  and: (a, b) => `${a} & ${b}`,
  or: (a, b) => `${a} | ${b}`,
  xor: (a, b) => `${a} ^ ${b}`,
  add: (a, b) => `${a} + ${b}`,
  multiply: (a, b) => `${a} * ${b}`,
  maximum: (a, b) => `(Words)maximum((Ints)${a}, (Ints)${b})`,
  toFloat: (a) => `(Words)__builtin_convertvector((Ints)${a}, Floats)`,
  widenHalf: (a) => `(Words)widen_float16(${a})`,
  multiplyFloats: onFloats("*"),
  divideFloats: onFloats("/"),
  mulAddFloats: (a, b, c) => `(Words)mul_add((Floats)${a}, (Floats)${b}, (Floats)${c})`,
};

/** Statements on vectors, which go by the names of their variables. */
class VectorStatements implements Vectors<string> {
  readonly lanes: number;
  readonly rotateRight: Vectors<string>["rotateRight"];
  readonly #lines: string[] = [];
  readonly #names = new Map<string, string>();
  readonly #permutes: Permutes | undefined;
  /**
   * For each vector that has only been moved about, where each lane's bytes lie. With `permutes` it is then gathered
   * straight from there, and the compiler drops the steps that led to it.
   */
  readonly #origins = new Map<string, number[]>();
  /** The same, where just the low half of each lane is known. */
  readonly #lowOrigins = new Map<string, number[]>();

  constructor(lanes: number, permutes?: Permutes) {
    this.lanes = lanes;
    this.#permutes = permutes;
    if (lanes === 16)
      this.rotateRight = (v, counts) =>
        this.#declare(`(Words)_mm512_rorv_epi32((Register)${v}, (Register)${this.constant(counts)})`);
  }

  #declare(expression: string): string {
    if (!this.#names.has(expression)) {
      this.#lines.push(`const Words v${this.#names.size} = ${expression};`);
      this.#names.set(expression, `v${this.#names.size}`);
    }
    return this.#names.get(expression) as string;
  }

  constant(words: readonly number[]): string {
    return `((Words){${Array.from({ length: this.lanes }, (_, lane) => words[lane % words.length] >>> 0)}})`;
  }

  pick(a: string, b: string, words: readonly number[]): string {
    const lanes = words.map((word, lane) => (lane & ~3) + (word & 3) + (word > 3 ? this.lanes : 0));
    const sources = [a, b].flatMap((v) => this.#origins.get(v) ?? []);
    const origins = sources.length === 2 * this.lanes ? lanes.map((lane) => sources[lane]) : undefined;
    const gathered = origins && this.#permutes?.gather(origins.flatMap((offset) => [offset, offset + 2]));
    const picked = this.#declare(gathered ?? `SHUFFLE(Ints, ${a}, ${b}, ${lanes})`);
    if (origins) this.#origins.set(picked, origins);
    return picked;
  }

  shiftRight(v: string, counts: readonly number[]): string {
    const isUniform = counts.every((count) => count === counts[0]);
    const shifted = this.#declare(`${v} >> ${isUniform ? counts[0] : this.constant(counts)}`);
    const origins = this.#origins.get(v)?.map((offset, lane) => offset + counts[lane % counts.length] / 8);
    if (origins && counts.every((count) => count % 16 === 0)) this.#lowOrigins.set(shifted, origins);
    return shifted;
  }

  shiftLeft(v: string, count: number): string {
    return this.#declare(`${v} << ${count}`);
  }

  readonly apply = (operation: VectorOperation, ...operands: string[]) => {
    const origins = operation === "widenHalf" ? this.#lowOrigins.get(operands[0]) : undefined;
    const halves = origins && this.#permutes?.gather([...origins, ...origins]);
    return this.#declare(
      halves
        ? `(Words)_mm512_cvtph_ps(_mm512_castsi512_si256((Register)${halves}))`
        : spellings[operation](...operands),
    );
  };

  dot(start: string, codes: readonly string[], x: readonly string[], bits: number): string {
    return this.#declare(
      `(Words)dot_codes((Ints)${start}, (Words[]){${codes}}, (Words[]){${x}}, ${bits}, has_dots)`,
    );
  }

  /** Reads from the C variable `bytes`. */
  readonly read: ReadPieces<string> = (offsets) => {
    const [first, ...others] = new Set(offsets);
    const maskOf = (wanted: number) =>
      offsets.reduce((mask, offset, piece) => (offset === wanted ? mask | (15 << (4 * piece)) : mask), 0);
    const pieces = this.#declare(
      others.reduce(
        (v, offset) => `WITH_PIECE(${v}, ${maskOf(offset)}, bytes + ${offset})`,
        `repeat_piece(bytes + ${first})`,
      ),
    );
    this.#origins.set(
      pieces,
      offsets.flatMap((offset) => [offset, offset + 4, offset + 8, offset + 12]),
    );
    return pieces;
  };

  /** The statements so far, and then those that put a stripe into the C array `target`. */
  storing(stripe: Stripe<string>, target: string, first = 0): string {
    return [this, ...vectorsOf(stripe).map((v, i) => `${target}[${first + i}] = ${v};`)].join("\n");
  }

  toString(): string {
    return this.#lines.join("\n");
  }
}

/** The parts that depend on the width of a vector. */
function emitSteps({ name, format }: QuantizedKernel, lanes: number): string {
  const period = periodOf(format, lanes);
  const written = (write: (statements: VectorStatements) => string) => write(new VectorStatements(lanes));
  const decode = (stripe: number) => {
    const permutes = lanes === 16 ? new Permutes(period.bytes + BLOCK_SLACK_BYTES) : undefined;
    const s = new VectorStatements(lanes, permutes);
    const weights = maskStripe(s, decodeStripe(s, format, s.read, stripe), "mask");
    return `if (stripe == ${stripe}) {\n${s.storing(weights, "weights")}\n}`;
  };
  const multiply = (s: VectorStatements) => {
    const weights = stripeOf((i) => `weights[${i}]`, format.offset !== undefined);
    const sum = multiplyStripes(
      s,
      format,
      "total",
      weights,
      stripeOf((i) => `x[${i}]`, true),
    );
    return `${s.toString()}\nreturn ${sum};`;
  };
  return `#if VECTOR_BYTES == ${4 * lanes}
enum { ${name}_ITEMS = ${period.items}, ${name}_BYTES = ${period.bytes}, ${name}_STRIPES = ${period.stripes} };

INLINE void ${name}_round_stripe(Words *x, const char *bytes) {
${written((s) => s.storing(roundStripe(s, format, s.read), "x"))}
}

INLINE void ${name}_decode(Words *weights, const char *bytes, const int stripe, Words mask) {
${Array.from({ length: period.stripes }, (_, stripe) => decode(stripe)).join("\n")}
}

INLINE Words ${name}_multiply(Words total, const Words *weights, const Words *x, const int has_dots) {
${written(multiply)}
}
#endif`;
}

export function emitQuantized(kernel: QuantizedKernel): string {
  const { name, format } = kernel;
  const weightVectors = format.offset === undefined ? STRIPE_VECTORS - 1 : STRIPE_VECTORS;
  /** Runs `body` on each stripe of the row at `bytes`, which is in `weights`. */
  const eachStripe = (body: string) => {
    const period = (mask: string) => `
    UNROLLED for (int stripe = 0; stripe < ${name}_STRIPES; stripe++) {
      Words weights[STRIPE_VECTORS];
      ${name}_decode(weights, bytes, stripe, ${mask});
      ${body}
    }`;
    return `
    for (int64_t k = depth / ${name}_ITEMS; k > 0; k--, bytes += ${name}_BYTES) {
      UNROLLED for (int at = 0; at < ${name}_BYTES; at += CACHE_LINE) __builtin_prefetch(bytes + PREFETCH_BYTES + at);
      ${period("~(Words){0}")}
    }
    if (${name}_ITEMS > ${format.items} && depth % ${name}_ITEMS > 0) {
      const Words mask = (Words)((Ints){EACH_Ints(0, RUN_ITEMS)} < (int)(depth % ${name}_ITEMS));
      ${period("mask")}
    }`;
  };
  return `
${[16, 8, 4].map((lanes) => emitSteps(kernel, lanes)).join("\n")}

static void ${name}_round(char *stripes, const char *items, int64_t count) {
  for (int64_t i = 0; i < count; i++) ${name}_round_stripe((Words *)stripes + i * STRIPE_VECTORS, items + i * RUN_ITEMS * VECTOR_BYTES);
}

static void ${name}_unpack(char *stripes, const char *bytes, int64_t depth) {
  Words *target = (Words *)stripes;
  ${eachStripe(`UNROLLED for (int i = 0; i < ${weightVectors}; i++) target[i] = weights[i];
      target += STRIPE_VECTORS;`)}
}

INLINE void ${name}_rows(const Product *p, const int has_dots) {
  const int64_t depth = p->depth;
  Floats totals[WORDS] = {0};
  for (int64_t first = 0; first < p->rows; first += WORDS) {
    const int64_t count = p->rows - first < WORDS ? p->rows - first : WORDS;
    for (int64_t row = 0; row < count; row++) {
      const char *bytes = p->a + (first + row) * p->a_row_stride;
      const Words *x = (const Words *)p->b;
      Words total = {0};
      ${eachStripe(`total = ${name}_multiply(total, weights, x, has_dots);
        x += STRIPE_VECTORS;`)}
      totals[row] = (Floats)total;
    }
    Floats sums[WORDS];
    UNROLLED for (int i = 0; i < WORDS; i++) sums[i] = totals[i];
    SUM_EACH(Ints, sums, WORDS)
    const Floats all = sums[0];
    if (count == WORDS) *(Floats *)((float *)p->c + first) = all;
    else memcpy((float *)p->c + first, &all, count * sizeof(float));
  }
}

static void ${name}_by_one(const Product *p) {
  if (CAN_HAVE_DOTS && p->has_dots) ${name}_rows(p, 1);
  else ${name}_rows(p, 0);
}

INLINE void ${name}_tile(const Product *p, int64_t row, int64_t column, const int count, const int has_dots) {
  const int64_t a_row = p->a_row_stride / VECTOR_BYTES, b_column = p->b_column_stride / VECTOR_BYTES;
  const Words *a = (const Words *)p->a + row * a_row, *b = (const Words *)p->b + column * b_column;
  Floats sums[STRIPE_ROWS * 8];
  UNROLLED for (int i = 0; i < count; i++) {
    UNROLLED for (int r = 0; r < STRIPE_ROWS; r++) sums[i * STRIPE_ROWS + r] = (Floats){0};
  }
  for (const Words *end = a + a_row; a < end; a += STRIPE_VECTORS, b += STRIPE_VECTORS) {
    Words weights[STRIPE_ROWS][STRIPE_VECTORS];
    UNROLLED for (int r = 0; r < STRIPE_ROWS; r++) {
      UNROLLED for (int i = 0; i < ${weightVectors}; i++) weights[r][i] = a[r * a_row + i];
    }
    UNROLLED for (int i = 0; i < count; i++) {
      UNROLLED for (int r = 0; r < STRIPE_ROWS; r++) {
        Floats *sum = &sums[i * STRIPE_ROWS + r];
        *sum = (Floats)${name}_multiply((Words)*sum, weights[r], b + i * b_column, has_dots);
      }
    }
  }
  SUM_EACH(Ints, sums, count * STRIPE_ROWS)
  UNROLLED for (int i = 0; i < count; i++) {
    float *c = (float *)p->c + (column + i) * p->c_column_stride + row;
    UNROLLED for (int r = 0; r < STRIPE_ROWS; r++) {
      if (r == 0 || row + r < p->rows) c[r] = sums[(i * STRIPE_ROWS + r) / WORDS][(i * STRIPE_ROWS + r) % WORDS];
    }
  }
}

INLINE void ${name}_tiles(const Product *p, const int has_dots) {
  int64_t column = 0;
  UNROLLED for (int level = 3; level >= 0; level--) {
    for (; column + (1 << level) <= p->columns; column += 1 << level) {
      for (int64_t row = 0; row < p->rows; row += STRIPE_ROWS) ${name}_tile(p, row, column, 1 << level, has_dots);
    }
  }
}

static void ${name}_by_many(const Product *product) {
  const Product p = *product;
  if (CAN_HAVE_DOTS && p.has_dots) ${name}_tiles(&p, 1);
  else ${name}_tiles(&p, 0);
}

const Blocks FOR_ISA(${name}) = {${format.items}, ${format.bytes}, ${name}_round, ${name}_unpack, ${name}_by_one, ${name}_by_many};`;
}
