// The product template's case of one column, in C. The matrix is read once, where it lies.
//
// Its sums are taken in one order whichever way the matrix lies. Term k goes to accumulator k % LANES, the
// accumulators are added up in turn, and the terms left over follow one by one. A short sum has only those.
import { isInexact } from "@ndkit/primitives";
import type { ProductKernel } from "../language/templates.ts";
import { memoryType } from "./expression.ts";

/** Defines `NAME_column`, which takes a `Product`. */
export function emitMatrixVector({ name, type }: ProductKernel): string {
  const item = memoryType(type);
  const fused = type === "float32" ? "MUL_ADDf" : "MUL_ADD";
  const addTo = (sum: string, a: string, x: string) =>
    isInexact(type) ? `${sum} = ${fused}(${a}, ${x}, ${sum});` : `${sum} += ${a} * ${x};`;
  const lanes = `LANES = VECTOR_BYTES / sizeof(${item})`;
  return `
/* Dot products with a few rows at once, so that no sum waits for the one before. */
static inline __attribute__((always_inline)) void ${name}_dots(${item} *restrict totals, const ${item} *a,
    const ${item} *x, int64_t a_row, int64_t in_lanes, int64_t depth, const int rows) {
  enum { ${lanes} };
  ${item} sums[DOT_ROWS] = {0};
  if (in_lanes > 0) {
    ${name}_vector lanes[DOT_ROWS];
    UNROLLED for (int r = 0; r < rows; r++) lanes[r] = (${name}_vector){0};
    for (int64_t k = 0; k < in_lanes; k += LANES) {
      const ${name}_vector factor = *(const ${name}_vector *)(x + k);
      UNROLLED for (int r = 0; r < rows; r++) lanes[r] += *(const ${name}_vector *)(a + r * a_row + k) * factor;
    }
    UNROLLED for (int r = 0; r < rows; r++) {
      for (int l = 0; l < LANES; l++) sums[r] += lanes[r][l];
    }
  }
  for (int64_t k = in_lanes; k < depth; k++) {
    UNROLLED for (int r = 0; r < rows; r++) ${addTo("sums[r]", "a[r * a_row + k]", "x[k]")}
  }
  UNROLLED for (int r = 0; r < rows; r++) totals[r] = sums[r];
}

/* Adds the columns from \`k\` up to \`end\`, \`step\` apart, each times its item of x. */
static void ${name}_add_columns(${item} *restrict sums, const Product *p, int64_t k, int64_t end, int64_t step) {
  const ${item} *x = (const void *)p->b;
  const int64_t rows = p->rows, apart = step * p->a_depth_stride;
  const ${item} *a = (const ${item} *)p->a + k * p->a_depth_stride;
  for (; k + 3 * step < end; k += 4 * step, a += 4 * apart) {
    for (int64_t r = 0; r < rows; r++) {
      UNROLLED for (int j = 0; j < 4; j++) ${addTo("sums[r]", "a[j * apart + r]", "x[k + j * step]")}
    }
  }
  for (; k < end; k += step, a += apart) {
    for (int64_t r = 0; r < rows; r++) ${addTo("sums[r]", "a[r]", "x[k]")}
  }
}

static void ${name}_column(const Product *p) {
  enum { ${lanes} };
  const int64_t rows = p->rows, depth = p->depth, in_lanes = depth < 4 * LANES ? 0 : depth - depth % LANES;
  _Alignas(VECTOR_BYTES) ${item} totals[MAX_COLUMN_BYTES / sizeof(${item})], lane[MAX_COLUMN_BYTES / sizeof(${item})];
  if (p->a_depth_stride == 1) {
    const ${item} *a = (const void *)p->a, *x = (const void *)p->b;
    const int64_t a_row = p->a_row_stride;
    int64_t r = 0;
    for (; r + DOT_ROWS <= rows; r += DOT_ROWS) ${name}_dots(totals + r, a + r * a_row, x, a_row, in_lanes, depth, DOT_ROWS);
    /* An odd row is done twice over, since a compiler may decline to fuse a lone chain of additions. */
    for (; r < rows; r += 2) ${name}_dots(totals + r, a + r * a_row, x, r + 1 < rows ? a_row : 0, in_lanes, depth, 2);
  } else {
    for (int64_t r = 0; r < rows; r++) totals[r] = 0;
    for (int l = 0; l < LANES && in_lanes > 0; l++) {
      for (int64_t r = 0; r < rows; r++) lane[r] = 0;
      ${name}_add_columns(lane, p, l, in_lanes, LANES);
      for (int64_t r = 0; r < rows; r++) totals[r] += lane[r];
    }
    ${name}_add_columns(totals, p, in_lanes, depth, 1);
  }
  ${item} *c = (void *)p->c;
  const int64_t c_row = p->c_row_stride;
  const int update = p->update;
  for (int64_t r = 0; r < rows; r++) c[r * c_row] = UPDATED(update, c[r * c_row], totals[r]);
}`;
}
