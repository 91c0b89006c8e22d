/* The contract between the procedures, which the build translates from TypeScript, and the code that calls them. */
#pragma once
#include "ndkit.h"

/* A Float64Array. Every access is checked against its length, so nothing else about a call has to be trusted. */
typedef struct {
  double *items;
  uint64_t length;
} List;

/* The fields have the names that kernels/src/dense/block.ts gives them. */
typedef struct {
  List data;
  int64_t offset, rows, columns, rowStride, columnStride, imaginary;
} Block;

typedef union {
  Block block;
  List list;
  int64_t integer;
  double real;
} Argument;

typedef struct {
  const char *name;
  const char *signature; /* a letter for each argument: the first of its member of `Argument` */
  double (*run)(const Argument *arguments);
} Procedure;

/* Every procedure, compiled for one instruction set. All sets list them in the same order. */
typedef struct {
  const Procedure *procedures;
  int count;
} ProcedureSet;

/* Abandons the procedure that is running. */
__attribute__((noreturn, cold)) void out_of_bounds(void);

/* The rest serves the translated code, which is compiled with -DISA=name. */
#ifdef ISA
enum { LANES = VECTOR_BYTES / sizeof(double), MIN_VECTOR_ITEMS = 4, MAX_LOOPED_ENTRIES = 16 };

typedef double Vector __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(double))));
typedef int64_t Bits __attribute__((vector_size(VECTOR_BYTES)));

INLINED double *item(List list, int64_t index) {
  if ((uint64_t)index >= list.length) out_of_bounds();
  return list.items + index;
}

/* The first of `count` items, of which there is at least one. */
INLINED double *items(List list, int64_t index, int64_t count) {
  const uint64_t starts = list.length >= (uint64_t)count ? list.length - count + 1 : 0;
  if ((uint64_t)index >= starts) out_of_bounds();
  return list.items + index;
}

INLINED int64_t index_of(Block a, int64_t row, int64_t column) {
  return a.offset + row * a.rowStride + column * a.columnStride;
}

INLINED double entry_of(Block a, int64_t row, int64_t column) { return *item(a.data, index_of(a, row, column)); }

INLINED Block block_of(Block a, int64_t top, int64_t left, int64_t rows, int64_t columns) {
  return (Block){a.data, index_of(a, top, left), rows, columns, a.rowStride, a.columnStride, a.imaginary};
}

INLINED Block moved_by(Block a, int64_t distance) {
  a.offset += distance;
  return a;
}

INLINED Block transpose_of(Block a) {
  return (Block){a.data, a.offset, a.columns, a.rows, a.columnStride, a.rowStride, a.imaginary};
}

/* These follow JavaScript, in which NaN wins. */
INLINED double greater_of(double a, double b) { return a > b || a != a ? a : b; }
INLINED double lesser_of(double a, double b) { return a < b || a != a ? a : b; }
INLINED double sign_of(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
INLINED int64_t integer_of(double x) { return __builtin_fabs(x) <= INT32_MAX ? (int64_t)x : 0; }

/* Subtracting 0 keeps every number as it is, even -0. */
INLINED Vector splat(double x) { return x - (Vector){0}; }
INLINED Vector vector_abs(Vector x) { return (Vector)((Bits)x & INT64_MAX); }

/* A NaN in `x` loses. */
INLINED Vector vector_raise(Vector most, Vector x) {
  const Bits wins = (Bits)(x > most);
  return (Vector)((wins & (Bits)x) | (~wins & (Bits)most));
}

#if defined(__FMA__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

INLINED Vector vector_mul_add(Vector a, Vector b, Vector c) {
#if defined(__AVX512F__)
  return _mm512_fmadd_pd(a, b, c);
#elif defined(__FMA__)
  return _mm256_fmadd_pd(a, b, c);
#elif defined(__aarch64__)
  return (Vector)vfmaq_f64((float64x2_t)c, (float64x2_t)a, (float64x2_t)b);
#else
  return a * b + c;
#endif
}

#ifdef __AVX512F__
/* A loop's first vector may have lanes to spare, which lie before its first item. Without masks, a scalar loop takes
 * those items. */
#define HAS_MASKS 1
INLINED __mmask8 last_lanes(int64_t count) { return 0xff00 >> count; }
INLINED Vector load_last(const double *first, int64_t count) {
  return _mm512_maskz_loadu_pd(last_lanes(count), first + count - LANES);
}
INLINED void store_last(double *first, int64_t count, Vector x) {
  _mm512_mask_storeu_pd(first + count - LANES, last_lanes(count), x);
}
INLINED Vector replace_last(Vector old, int64_t count, Vector x) { return _mm512_mask_mov_pd(old, last_lanes(count), x); }
INLINED double sum_of_lanes(Vector x) { return _mm512_reduce_add_pd(x); }
INLINED double greatest_of_lanes(Vector x) { return _mm512_reduce_max_pd(x); }

/* Turns over a tile of `lines` × `length` items, each at most 8, in registers. */
INLINED void transpose_tile(double *target, int64_t target_stride, const double *source, int64_t source_stride,
                            int64_t lines, int64_t length) {
  Vector tile[LANES];
  UNROLLED for (int i = 0; i < LANES; i++) tile[i] = i < lines ? load_last(source + i * source_stride, length) : splat(0);
  const __m512i lanes = _mm512_setr_epi64(0, 1, 2, 3, 4, 5, 6, 7);
  const __m512i evens = _mm512_add_epi64(lanes, lanes), odds = _mm512_add_epi64(evens, _mm512_set1_epi64(1));
  UNROLLED for (int round = 1; round < LANES; round *= 2) {
    Vector next[LANES];
    UNROLLED for (int i = 0; i < LANES / 2; i++) {
      next[i] = _mm512_permutex2var_pd(tile[2 * i], evens, tile[2 * i + 1]);
      next[i + LANES / 2] = _mm512_permutex2var_pd(tile[2 * i], odds, tile[2 * i + 1]);
    }
    UNROLLED for (int i = 0; i < LANES; i++) tile[i] = next[i];
  }
  UNROLLED for (int i = 0; i < LANES; i++) {
    const int64_t line = i + length - LANES;
    if (line >= 0) _mm512_mask_storeu_pd(target + line * target_stride, 0xff >> (LANES - lines), tile[i]);
  }
}

static inline void transpose_tiles(double *target, int64_t target_stride, const double *source, int64_t source_stride,
                                   int64_t lines, int64_t length) {
  for (int64_t j = 0, width = (length - 1) % LANES + 1; j < length; j += width, width = LANES) {
    for (int64_t i = 0, height = (lines - 1) % LANES + 1; i < lines; i += height, height = LANES) {
      double *to = target + j * target_stride + i;
      const double *from = source + i * source_stride + j;
      if (height == LANES && width == LANES) transpose_tile(to, target_stride, from, source_stride, LANES, LANES);
      else transpose_tile(to, target_stride, from, source_stride, height, width);
    }
  }
}
#else
#define HAS_MASKS 0
INLINED double sum_of_lanes(Vector x) {
  double sum = x[0];
  for (int lane = 1; lane < LANES; lane++) sum += x[lane];
  return sum;
}

INLINED double greatest_of_lanes(Vector x) {
  double most = x[0];
  for (int lane = 1; lane < LANES; lane++) most = x[lane] > most ? x[lane] : most;
  return most;
}
#endif

/* Checks every entry of a block that is not empty, and gives the first. Doubles cannot wrap around. */
INLINED double *entries_of(Block *a) {
  if (a->rows == 1) a->rowStride = 0;
  if (a->columns == 1) a->columnStride = 0;
  const double down = (a->rows - 1.0) * a->rowStride, across = (a->columns - 1.0) * a->columnStride;
  double *first = item(a->data, a->offset);
  const double least = a->offset + (down < 0 ? down : 0) + (across < 0 ? across : 0);
  const double greatest = a->offset + (down > 0 ? down : 0) + (across > 0 ? across : 0);
  if (least < 0 || greatest >= (int64_t)a->data.length) out_of_bounds();
  return first;
}

static inline void copy_large_block(Block target, Block source) {
  const int64_t rows = source.rows = target.rows, columns = source.columns = target.columns, size = sizeof(double);
  double *to = entries_of(&target);
  const double *from = entries_of(&source);
#if HAS_MASKS
  if (target.rowStride == 1 && source.columnStride == 1) {
    transpose_tiles(to, target.columnStride, from, source.rowStride, rows, columns);
    return;
  }
#endif
  copy_box((char *)to, (int64_t[]){size * target.columnStride, size * target.rowStride}, (const char *)from,
           (int64_t[]){size * source.columnStride, size * source.rowStride}, (int64_t[]){columns, rows}, 2, size);
}

static inline void copy_block(Block target, Block source) {
  if (target.rows <= 0 || target.columns <= 0) return;
  if (target.rows * target.columns > MAX_LOOPED_ENTRIES) {
    copy_large_block(target, source);
    return;
  }
  for (int64_t j = 0; j < target.columns; j++) {
    for (int64_t i = 0; i < target.rows; i++) *item(target.data, index_of(target, i, j)) = entry_of(source, i, j);
  }
}
#endif
