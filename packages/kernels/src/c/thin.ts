// The thin product template in C. The matrix is read once, where it lies, and widened in registers.
//
// Its sums are taken in one order whichever way the matrix lies. Term k goes to lane k % LANES, except that the terms
// left over go to the last lanes. Neighbouring lanes are then added, as a tree. A sum of under LANES terms goes in order.
import { dtypeInfo, isHalf, isInexact } from "@ndkit/primitives";
import type { ThinKernel } from "../language/templates.ts";
import { memoryFormat } from "../language/term.ts";
import { memoryType } from "./expression.ts";

/** How far ahead each row is fetched, in a matrix so large that it is unlikely to be in the core's own cache. */
const PREFETCH_BYTES = 1024;
const MIN_PREFETCHED_BYTES = 512 << 10;

export function emitThin({ name, type, inputs: [stored] }: ThinKernel): string {
  const [item, element] = [memoryType(type), memoryType(memoryFormat(stored).type)];
  const [vector, picks] = [`${name}_vector`, dtypeInfo[type].itemSize === 8 ? "Longs" : "Ints"];
  const widened = isHalf(stored)
    ? `load_${stored}(a)`
    : `__builtin_convertvector(load_${stored}(a), ${vector})`;
  const fused = type === "float32" ? "MUL_ADDf" : "MUL_ADD";
  const lanes = `enum { LANES = VECTOR_BYTES / sizeof(${item}) };`;
  return `
typedef VECTOR_OF(${item}, VECTOR_BYTES) ${vector};

INLINE ${vector} ${name}_load(const ${element} *a) {
  return ${stored === type ? `*(const ${vector} *)a` : widened};
}

INLINE void ${name}_store(const Product *p, int64_t row, int64_t column, ${item} sum) {
  ${item} *c = (${item} *)p->c + row * p->c_row_stride + column * p->c_column_stride;
  *c = UPDATED(p->update, *c, sum);
}

static void ${name}_short(const Product *p) {
  for (int64_t row = 0; row < p->rows; row++) {
    for (int64_t column = 0; column < p->columns; column++) {
      const ${element} *a = (const ${element} *)p->a + row * p->a_row_stride;
      const ${item} *x = (const ${item} *)p->b + column * p->b_column_stride;
      ${item} sum = 0;
      for (int64_t k = 0; k < p->depth; k++, a += p->a_depth_stride) {
        SCALAR
        const ${item} term = ${isHalf(stored) ? `${name}_load((const ${element}[WORDS]){*a})[0]` : "*a"};
        ${isInexact(type) ? `sum = ${fused}(term, x[k], sum);` : "sum += term * x[k];"}
      }
      ${name}_store(p, row, column, sum);
    }
  }
}

/* Dot products of a few rows with a few vectors. The rows lie far apart, so that each goes on where one of the last
 * call's ended. The processor fetches such streams ahead far better than neighbouring rows. Spare rows repeat the first. */
INLINE void ${name}_dots(const Product *p, int64_t row, int64_t column, const int rows, const int count,
    const int prefetches) {
  ${lanes}
  const int64_t depth = p->depth, whole = depth - depth % LANES, gap = (p->rows + rows - 1) / rows;
  const int64_t x_stride = p->b_column_stride;
  const ${item} *x = (const ${item} *)p->b + column * x_stride;
  const ${element} *a[DOT_ROWS];
  ${vector} sums[4 * DOT_ROWS], terms[DOT_ROWS];
  UNROLLED for (int r = 0; r < rows; r++) {
    a[r] = (const ${element} *)p->a + (row + r * gap < p->rows ? row + r * gap : row) * p->a_row_stride;
    UNROLLED for (int v = 0; v < count; v++) sums[v * rows + r] = (${vector}){0};
  }
  for (int64_t k = 0; k < whole; k += LANES) {
    if (prefetches && k * sizeof(${element}) % CACHE_LINE == 0) {
      UNROLLED for (int r = 0; r < rows; r++) __builtin_prefetch((const char *)(a[r] + k) + ${PREFETCH_BYTES}, 0, 1);
    }
    UNROLLED for (int r = 0; r < rows; r++) {
      terms[r] = ${name}_load(a[r] + k);
      if (count > 1) IN_REGISTER(terms[r]);
    }
    UNROLLED for (int v = 0; v < count; v++) {
      ${vector} factor = *(const ${vector} *)(x + v * x_stride + k);
      IN_REGISTER(factor);
      UNROLLED for (int r = 0; r < rows; r++) sums[v * rows + r] += terms[r] * factor;
    }
  }
  if (whole < depth) {
    const int64_t k = depth - LANES;
    const ${picks} is_new = (${picks}){EACH_${picks}(0, 1)} >= (int)(whole - k);
    UNROLLED for (int v = 0; v < count; v++) {
      UNROLLED for (int r = 0; r < rows; r++) {
        const ${vector} old = sums[v * rows + r], next = old + ${name}_load(a[r] + k) * *(const ${vector} *)(x + v * x_stride + k);
        sums[v * rows + r] = (${vector})((is_new & (${picks})next) | (~is_new & (${picks})old));
      }
    }
  }
  SUM_EACH(${picks}, sums, rows * count)
  ${vector} totals[4 * DOT_ROWS / 2];
  UNROLLED for (int i = 0; i < (rows * count + LANES - 1) / LANES; i++) totals[i] = sums[i];
  UNROLLED for (int v = 0; v < count; v++) {
    const ${item} *own = (const ${item} *)totals + v * rows;
    ${item} *c = (${item} *)p->c + row * p->c_row_stride + (column + v) * p->c_column_stride;
    if (p->update == 0 && row + (rows - 1) * gap < p->rows) {
      UNROLLED for (int r = 0; r < rows; r++) c[r * gap * p->c_row_stride] = own[r];
    } else {
      for (int r = 0; row + r * gap < p->rows; r++) { SCALAR ${name}_store(p, row + r * gap, column + v, own[r]); }
    }
  }
}

/* For a matrix whose rows lie in order. */
static void ${name}_by_rows(const Product *p) {
  if (p->columns == 1) {
    const int is_large = p->rows * p->depth * sizeof(${element}) >= ${MIN_PREFETCHED_BYTES};
    for (int64_t row = 0; row * DOT_ROWS < p->rows; row++) {
      if (is_large) ${name}_dots(p, row, 0, DOT_ROWS, 1, 1);
      else ${name}_dots(p, row, 0, DOT_ROWS, 1, 0);
    }
    return;
  }
  for (int64_t row = 0; row * TILE_VECTORS < p->rows; row++) {
    for (int64_t column = 0; column < p->columns; column += 4) {
      const int64_t left = p->columns - column;
      UNROLLED for (int count = 1; count <= 4; count++) {
        if (count == (left < 4 ? left : 4)) ${name}_dots(p, row, column, TILE_VECTORS, count, 0);
      }
    }
  }
}

/* Adds some columns of the matrix, each times its item of a few vectors, to their sums. Those have a whole number of
 * tiles for each vector. The parts of a tile that would pass the last row move back over the one before. */
INLINE void ${name}_add_columns(const Product *p, ${vector} *sums, int64_t parts, const int64_t *terms, int length,
    int is_first, int64_t column, const int count) {
  ${lanes}
  const int64_t x_stride = p->b_column_stride, last = p->rows - LANES, a_depth = p->a_depth_stride;
  const ${item} *x = (const ${item} *)p->b + column * x_stride;
  sums += column * parts;
  for (int64_t part = 0; part < parts; part += TILE_VECTORS) {
    ${vector} tile[4][TILE_VECTORS], loaded[TILE_VECTORS];
    const ${element} *a[TILE_VECTORS];
    UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
      a[i] = (const ${element} *)p->a + ((part + i) * LANES < last ? (part + i) * LANES : last);
      UNROLLED for (int v = 0; v < count; v++) tile[v][i] = is_first ? (${vector}){0} : sums[v * parts + part + i];
    }
    for (int j = 0; j < length; j++) {
      const int64_t k = terms[j];
      UNROLLED for (int i = 0; i < TILE_VECTORS; i++) {
        loaded[i] = ${name}_load(a[i] + k * a_depth);
        if (count > 1) IN_REGISTER(loaded[i]);
      }
      UNROLLED for (int v = 0; v < count; v++) {
        UNROLLED for (int i = 0; i < TILE_VECTORS; i++) tile[v][i] += loaded[i] * x[v * x_stride + k];
      }
    }
    UNROLLED for (int v = 0; v < count; v++) {
      UNROLLED for (int i = 0; i < TILE_VECTORS; i++) sums[v * parts + part + i] = tile[v][i];
    }
  }
}

/* The sums of the terms that belong to \`width\` lanes. Each level of the tree takes the room after the one above it. */
static void ${name}_sum_lanes(const Product *p, ${vector} *sums, int64_t parts, int lane, int width) {
  ${lanes}
  const int64_t size = p->columns * parts, whole = p->depth - p->depth % LANES, extra = p->depth - LANES + lane;
  if (width > 1) {
    ${name}_sum_lanes(p, sums, parts, lane, width / 2);
    ${name}_sum_lanes(p, sums + size, parts, lane + width / 2, width / 2);
    for (int64_t i = 0; i < size; i++) sums[i] += sums[size + i];
    return;
  }
  for (int64_t k = lane; k < whole;) {
    const int is_first = k == lane;
    int64_t terms[STREAMS + 1];
    int length = 0;
    for (; length < STREAMS && k < whole; k += LANES) terms[length++] = k;
    if (k >= whole && extra >= whole) terms[length++] = extra;
    for (int64_t column = 0; column < p->columns; column += 4) {
      UNROLLED for (int count = 1; count <= 4; count++) {
        const int64_t left = p->columns - column;
        if (count == (left < 4 ? left : 4)) ${name}_add_columns(p, sums, parts, terms, length, is_first, column, count);
      }
    }
  }
}

/* For a matrix whose columns lie in order, and fill a vector. */
static void ${name}_by_columns(const Product *p) {
  ${lanes}
  const int64_t rows = p->rows, whole = rows - rows % LANES;
  const int64_t parts = (rows + LANES * TILE_VECTORS - 1) / (LANES * TILE_VECTORS) * TILE_VECTORS;
  ${name}_sum_lanes(p, (void *)p->scratch, parts, 0, LANES);
  for (int64_t column = 0; column < p->columns; column++) {
    ${item} *sums = (${item} *)p->scratch + column * parts * LANES;
    if (whole < rows) memmove(sums + rows - LANES, sums + whole, VECTOR_BYTES);
    if (p->update == 0 && p->c_row_stride == 1) memcpy((${item} *)p->c + column * p->c_column_stride, sums, rows * sizeof *sums);
    else for (int64_t row = 0; row < rows; row++) ${name}_store(p, row, column, sums[row]);
  }
}

void FOR_ISA(${name})(const Product *product) {
  /* A copy, which no store to the result can change. */
  const Product p = *product;
  if (p.depth < (int64_t)(VECTOR_BYTES / sizeof(${item}))) ${name}_short(&p);
  else if (p.a_depth_stride == 1) ${name}_by_rows(&p);
  else ${name}_by_columns(&p);
}`;
}
