// The product template with a patch load, in C. A table says where each row of b begins in a staged image, so the
// matrix of a convolution's patches is never made.
import { dtypeInfo } from "@ndkit/primitives";
import type { GemmKernel } from "../language/templates.ts";
import { memoryType } from "./expression.ts";

/** Defines the `patches` and `patch_dots` of kernel.h. It follows the text of the product itself. */
export function emitPatches({ name, type }: GemmKernel): string {
  const item = memoryType(type);
  const vector = `${name}_vector`;
  /** Every other lane of the vectors a and b, from the first or the second. */
  const alternate = (bytes: number, first: number) => {
    const half = bytes / dtypeInfo[type].itemSize / 2;
    const lanes = ["a", "b"].flatMap((own) =>
      Array.from({ length: half }, (_, i) => `${own}[${2 * i + first}]`),
    );
    return `(${vector}){${lanes.join(", ")}}`;
  };
  return `
static __attribute__((noinline)) void ${name}_whole_patches(const Product *p) {
  ${name}_tile(p, TILE_ROWS, TILE_VECTORS, 0, 1, 0);
}

void FOR_ISA(${name}_patches)(const Product *p) {
  const int vectors = (p->columns * sizeof(${item}) + VECTOR_BYTES - 1) / VECTOR_BYTES;
  if (p->rows == TILE_ROWS && vectors == TILE_VECTORS) {
    ${name}_whole_patches(p);
    return;
  }
  UNROLLED for (int r = 1; r <= TILE_ROWS; r++) {
    UNROLLED for (int v = 1; v <= TILE_VECTORS; v++) {
      if (r == p->rows && v == vectors) ${name}_tile(p, r, v, 0, 1, 0);
    }
  }
}

/* The sums of neighbouring lanes, along a and then b. */
static inline __attribute__((always_inline)) ${vector} ${name}_fold(${vector} a, ${vector} b) {
${[64, 32, 16].map((bytes) => `#if VECTOR_BYTES == ${bytes}\n  return ${alternate(bytes, 0)} + ${alternate(bytes, 1)};\n#endif`).join("\n")}
}

/* Both factors lie in order along the depth, so each item of c has a vector of sums. */
static inline __attribute__((always_inline)) void ${name}_dot_tile(const Product *p, const int rows, const int columns) {
  enum { LANES = VECTOR_BYTES / sizeof(${item}) };
  const ${item} *a[TILE_VECTORS], *b[TILE_ROWS];
  ${vector} sums[TILE_VECTORS][TILE_ROWS];
  UNROLLED for (int r = 0; r < rows; r++) a[r] = (const ${item} *)p->a + r * p->a_row_stride;
  UNROLLED for (int j = 0; j < columns; j++) {
    b[j] = (const ${item} *)p->b + p->b_offsets[j];
    UNROLLED for (int r = 0; r < rows; r++) sums[r][j] = (${vector}){0};
  }
  for (int64_t k = 0, depth = p->depth; k < depth; k += LANES) {
    UNROLLED for (int j = 0; j < columns; j++) {
      ${vector} patch = *(const ${vector} *)(b[j] + k);
      IN_REGISTER(patch);
      UNROLLED for (int r = 0; r < rows; r++) sums[r][j] += *(const ${vector} *)(a[r] + k) * patch;
    }
  }
  /* Each fold halves the lanes that belong to one sum, until the vectors are a list of totals. */
  const int pairs = (columns + 1) / 2;
  union { ${vector} vectors[TILE_VECTORS * TILE_ROWS / 2]; ${item} totals[TILE_VECTORS * TILE_ROWS]; } list;
  ${vector} folded[TILE_VECTORS * TILE_ROWS / 2];
  UNROLLED for (int r = 0; r < rows; r++) {
    UNROLLED for (int j = 0; j < pairs; j++) folded[r * pairs + j] = ${name}_fold(sums[r][2 * j], sums[r][2 * j + (2 * j + 1 < columns)]);
  }
  int count = rows * pairs;
  UNROLLED for (int lanes = LANES / 2; lanes > 1; lanes /= 2) {
    UNROLLED for (int i = 0; 2 * i < count; i++) folded[i] = ${name}_fold(folded[2 * i], folded[2 * i + (2 * i + 1 < count)]);
    count = (count + 1) / 2;
  }
  UNROLLED for (int i = 0; i < count; i++) list.vectors[i] = folded[i];
  const int update = p->update;
  UNROLLED for (int r = 0; r < rows; r++) {
    ${item} *restrict c = (${item} *)p->c + r * p->c_row_stride;
    const ${item} *totals = list.totals + 2 * r * pairs;
    if (update == 0) UNROLLED for (int j = 0; j < columns; j++) c[j] = totals[j];
    else UNROLLED for (int j = 0; j < columns; j++) c[j] += totals[j];
  }
}

static __attribute__((noinline)) void ${name}_whole_dots(const Product *p) {
  ${name}_dot_tile(p, TILE_VECTORS, TILE_ROWS);
}

void FOR_ISA(${name}_patch_dots)(const Product *p) {
  if (p->rows == TILE_VECTORS && p->columns == TILE_ROWS) {
    ${name}_whole_dots(p);
    return;
  }
  UNROLLED for (int r = 1; r <= TILE_VECTORS; r++) {
    UNROLLED for (int j = 1; j <= TILE_ROWS; j++) {
      if (r == p->rows && j == p->columns) ${name}_dot_tile(p, r, j);
    }
  }
}`;
}
