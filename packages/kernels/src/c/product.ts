// The product template in C. Compilers do not find this register tile by themselves, so products
// use vector types. Its size for each instruction set is in kernel.h.
import { isInexact } from "@ndkit/primitives";
import type { GemmKernel } from "../language/templates.ts";
import { memoryType } from "./expression.ts";

export function emitProduct(kernel: GemmKernel): string {
  const { name, type, inputs } = kernel;
  const isPaired = inputs[0] !== type;
  const addTerm = isPaired
    ? `sums[r][v] = dot_${inputs[0]}(sums[r][v], (Ints){0} + ((const int32_t *)a)[r * a_row], (Ints)row[v], has_dots);`
    : "sums[r][v] += a[r * a_row] * row[v];";
  const item = memoryType(type);
  const vector = `${name}_vector`;
  return `
typedef ${item} ${vector} __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(${item})), may_alias));

/* Inlined with constant sizes, so that every loop but the one over k unrolls and the sums stay in registers. */
static inline __attribute__((always_inline)) void ${name}_tile(const Product *p, const int rows, const int vectors, const int64_t b_row,
    const int has_offsets, const int has_dots) {
  enum { LANES = VECTOR_BYTES / sizeof(${item}) };
  const ${item} *a = (const void *)p->a;
  const ${item} *b = (const void *)p->b;
  ${item} *c = (void *)p->c;
  const int64_t a_row = p->a_row_stride, a_depth = p->a_depth_stride, c_row = p->c_row_stride;
  ${vector} sums[TILE_ROWS][TILE_VECTORS];
  UNROLLED for (int r = 0; r < rows; r++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      sums[r][v] = (${vector}){0};
      __builtin_prefetch(c + r * c_row + v * LANES, 1);
    }
  }
  const int64_t *offset = p->b_offsets;
  for (int64_t k = p->depth; k > 0; k--, a += a_depth, b += b_row) {
    const ${vector} *row = (const void *)(has_offsets ? b + *offset++ : b);
    UNROLLED for (int r = 0; r < rows; r++) {
      UNROLLED for (int v = 0; v < vectors; v++) ${addTerm}
    }
  }
  const int64_t columns = p->columns;
  const int update = p->update;
  UNROLLED for (int r = 0; r < rows; r++) {
    UNROLLED for (int v = 0; v < vectors; v++) {
      ${item} *target = c + r * c_row + v * LANES;
      if (v < vectors - 1 || columns == vectors * LANES) {
        if (update == 0) *(${vector} *)target = sums[r][v];
        else if (update > 0) *(${vector} *)target += sums[r][v];
        else *(${vector} *)target -= sums[r][v];
      } else {
        const int bytes = (columns - v * LANES) * sizeof(${item});
        if (update > 0) sums[r][v] = (${vector})load_part(target, bytes) + sums[r][v];
        else if (update < 0) sums[r][v] = (${vector})load_part(target, bytes) - sums[r][v];
        store_part(target, (Words)sums[r][v], bytes);
      }
    }
  }
}

/* Nearly all the work. Among the other sizes, its strides would be kept on the stack. */
static __attribute__((noinline)) void ${name}_whole_tile(const Product *p) {
  enum { PANEL = TILE_VECTORS * VECTOR_BYTES / sizeof(${item}) };
  if (${+isPaired} && CAN_HAVE_DOTS && p->has_dots) ${name}_tile(p, TILE_ROWS, TILE_VECTORS, PANEL, 0, 1);
  else ${name}_tile(p, TILE_ROWS, TILE_VECTORS, PANEL, 0, 0);
}

void FOR_ISA(${name})(const Product *p) {
  const int vectors = (p->columns * sizeof(${item}) + VECTOR_BYTES - 1) / VECTOR_BYTES;
  if (p->rows == TILE_ROWS && vectors == TILE_VECTORS && p->b_row_stride == 0) {
    ${name}_whole_tile(p);
    return;
  }
  const int64_t b_row = p->b_row_stride ? p->b_row_stride : (int64_t)(TILE_VECTORS * VECTOR_BYTES / sizeof(${item}));
  UNROLLED for (int r = 1; r <= TILE_ROWS; r++) {
    UNROLLED for (int v = 1; v <= TILE_VECTORS; v++) {
      if (r != p->rows || v != vectors) continue;
      if (${+(inputs[0] === "bfloat16")} && VECTOR_BYTES == 64 && p->has_dots) ${name}_tile(p, r, v, b_row, 0, 1);
      else ${name}_tile(p, r, v, b_row, 0, 0);
    }
  }
}`;
}

/** The form for a b that is too small to fill a vector, and stays in registers. Its sums are those of the tile. */
export function emitTiny({ name, type }: GemmKernel): string {
  const item = memoryType(type);
  const fused = type === "float32" ? "MUL_ADDf" : "MUL_ADD";
  return `

INLINE void ${name}_tiny(const Product *p, const int depth, const int columns) {
  const ${item} *a = (const void *)p->a;
  ${item} *c = (void *)p->c, b[TINY_LENGTH][TINY_LENGTH];
  const int64_t a_row = p->a_row_stride, a_depth = p->a_depth_stride, c_row = p->c_row_stride;
  const int update = p->update;
  UNROLLED for (int k = 0; k < depth; k++) {
    UNROLLED for (int j = 0; j < columns; j++) b[k][j] = ((const ${item} *)p->b)[k * p->b_row_stride + j * p->b_column_stride];
  }
  for (int64_t left = p->rows; left > 0; left--, a += a_row, c += c_row) {
    SCALAR
    ${item} sums[TINY_LENGTH] = {0};
    UNROLLED for (int k = 0; k < depth; k++) {
      const ${item} term = a[k * a_depth];
      UNROLLED for (int j = 0; j < columns; j++) sums[j] = ${isInexact(type) ? `${fused}(term, b[k][j], sums[j])` : "term * b[k][j] + sums[j]"};
    }
    UNROLLED for (int j = 0; j < columns && update != 0; j++) sums[j] = UPDATED(update, c[j], sums[j]);
    UNROLLED for (int j = 0; j < columns; j++) c[j] = sums[j];
  }
}

void FOR_ISA(${name}_by_tiny)(const Product *p) {
  UNROLLED for (int depth = 1; depth <= TINY_LENGTH; depth++) {
    UNROLLED for (int columns = 1; columns <= TINY_LENGTH; columns++) {
      if (depth == p->depth && columns == p->columns) ${name}_tiny(p, depth, columns);
    }
  }
}`;
}
