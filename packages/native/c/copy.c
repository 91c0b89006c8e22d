/* The one place that follows strides: gathering tiles, scattering them, and packing matrices. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "copy.h"

/* The last two axes of a box. */
typedef struct {
  int64_t rows, columns;
  int64_t target_row, target_column, source_row, source_column;
  int group; /* for `copy_spaced`: the columns that one vector takes */
} Plane;

enum { STRIP = 8, LINE_ITEMS = CACHE_LINE / 4, SHORT_ROW_BYTES = 8, LONG_ROW_BYTES = 512 };

typedef uint32_t Four __attribute__((vector_size(16), aligned(4), may_alias));

/* Turns a square of 4 × 4 items of four bytes over, in registers. The rows of each side lie a stride apart. */
INLINED void transpose_square(char *target, int64_t target_stride, const char *source, int64_t source_stride) {
  Four rows[4], pairs[4];
  for (int i = 0; i < 4; i++) rows[i] = *(const Four *)(source + i * source_stride);
  for (int i = 0; i < 4; i += 2) {
    const Four a = rows[i], b = rows[i + 1];
    pairs[i] = (Four){a[0], b[0], a[1], b[1]};
    pairs[i + 1] = (Four){a[2], b[2], a[3], b[3]};
  }
  for (int i = 0; i < 2; i++) {
    const Four a = pairs[i], b = pairs[i + 2];
    *(Four *)(target + 2 * i * target_stride) = (Four){a[0], a[1], b[0], b[1]};
    *(Four *)(target + (2 * i + 1) * target_stride) = (Four){a[2], a[3], b[2], b[3]};
  }
}

/* The same for 16 × 16. Rows a power of two apart evict each other, so each cache line is visited only once. */
INLINED void transpose_lines(char *target, int64_t target_stride, const char *source, int64_t source_stride) {
  _Alignas(CACHE_LINE) char lines[LINE_ITEMS][CACHE_LINE];
  for (int c = 0; c < LINE_ITEMS; c += 4) {
    for (int r = 0; r < LINE_ITEMS; r += 4) {
      transpose_square(&lines[r][4 * c], CACHE_LINE, source + c * source_stride + 4 * r, source_stride);
    }
  }
  for (int r = 0; r < LINE_ITEMS; r++) memcpy(target + r * target_stride, lines[r], CACHE_LINE);
}

/* Copies every other item of four bytes. The last group overlaps the one before, and reads nothing past the last item. */
INLINED void copy_alternate(char *target, const char *source, int64_t count) {
  if (count < 4) {
    for (int64_t c = 0; c < count; c++) memcpy(target + 4 * c, source + 8 * c, 4);
    return;
  }
  for (int64_t next = 0; next < count; next += 4) {
    const int64_t c = min(next, count - 4);
    const Four a = *(const Four *)(source + 8 * c), b = *(const Four *)(source + 8 * c + 12);
    *(Four *)(target + 4 * c) = (Four){a[0], a[2], b[1], b[3]};
  }
}

/* Copies rows of at least `width` bytes in moves of that many, since a call for each would take longer. */
INLINED void copy_short_rows(char *target, const char *source, const Plane p, int64_t row_bytes, const int64_t width) {
  const int64_t last = row_bytes - width;
  for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
    for (int64_t at = 0; at < last; at += width) {
      /* Otherwise the compiler makes a call of the loop again. */
      __asm__ volatile("");
      memcpy(target + at, source + at, width);
    }
    memcpy(target + last, source + last, width);
  }
}

/* The stores between the two ends are aligned. */
ALSO_FOR_AVX2 void copy_bytes(char *target, const char *source, int64_t count) {
  typedef char Half __attribute__((vector_size(32), aligned(1), may_alias));
  const int64_t half = sizeof(Half), last = count - 2 * half;
  if (last < 0) {
    memcpy(target, source, count);
    return;
  }
  *(Half *)target = *(const Half *)source;
  for (int64_t next = half - (uintptr_t)target % half; next < count; next += 2 * half) {
    const int64_t at = min(next, last);
    const Half low = *(const Half *)(source + at), high = *(const Half *)(source + at + half);
    *(Half *)(target + at) = low, *(Half *)(target + at + half) = high;
  }
}

/* Inlined with a constant `size`, so that each memcpy of an item is a single move. */
INLINED void copy_items(char *restrict target, const char *restrict source, const Plane p, const int64_t size) {
  int64_t done = 0;
  if (p.target_column == size && p.source_column == 0) {
    for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
      for (int64_t c = 0; c < p.columns; c++) memcpy(target + c * size, source, size);
    }
    return;
  }
  /* Every other item, as pooling and strided convolutions read. With a constant stride, the loop vectorises. */
  if (p.target_column == size && p.source_column == 2 * size && size == 4) {
    for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
      copy_alternate(target, source, p.columns);
    }
    return;
  }
  /* A transposed source is read in strips, a few of its rows at a time, and each in order. */
  if (p.target_column == size && llabs(p.source_row) < llabs(p.source_column)) {
    const int strip = size == 4 ? LINE_ITEMS : STRIP;
    for (; done + strip <= p.columns; done += strip) {
      int64_t r = 0;
      for (; size == 4 && p.source_row == size && r + strip <= p.rows; r += strip) {
        transpose_lines(target + r * p.target_row + done * size, p.target_row,
                        source + r * size + done * p.source_column, p.source_column);
      }
      for (; r < p.rows; r++) {
        char *to = target + r * p.target_row + done * size;
        const char *from = source + r * p.source_row + done * p.source_column;
        for (int c = 0; c < strip; c++) memcpy(to + c * size, from + c * p.source_column, size);
      }
    }
  }
  for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
    _Pragma("GCC unroll 4") for (int64_t c = done; c < p.columns; c++) {
      memcpy(target + c * p.target_column, source + c * p.source_column, size);
    }
  }
}

ALSO_FOR_AVX2 static void copy_plane(char *target, const char *source, const Plane *p, int64_t size) {
  const int64_t row_bytes = p->columns * size;
  if (p->target_column == size && p->source_column == size && row_bytes >= SHORT_ROW_BYTES) {
    if (row_bytes < 16) copy_short_rows(target, source, *p, row_bytes, 8);
    else if (row_bytes < 32) copy_short_rows(target, source, *p, row_bytes, 16);
    else if (row_bytes < LONG_ROW_BYTES) copy_short_rows(target, source, *p, row_bytes, 32);
    else {
      for (int64_t r = 0; r < p->rows; r++) copy_bytes(target + r * p->target_row, source + r * p->source_row, row_bytes);
    }
  } else if (size == 1) copy_items(target, source, *p, 1);
  else if (size == 2) copy_items(target, source, *p, 2);
  else if (size == 4) copy_items(target, source, *p, 4);
  else if (size == 8) copy_items(target, source, *p, 8);
  else copy_items(target, source, *p, 16);
}

/* AVX-512 moves a whole short row, or several items that lie a little apart, with one masked load and one masked store. */
#ifdef __x86_64__
#define WITH_MASKS __attribute__((target("avx512f,avx512bw")))

WITH_MASKS static void copy_rows_masked(char *target, const char *source, const Plane *plane, int64_t size) {
  const Plane p = *plane;
  const int64_t last = (p.columns * size - 1) & -64;
  const __mmask64 mask = ~0ULL >> (last + 64 - p.columns * size);
  for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
    for (int64_t at = 0; at < last; at += 64) {
      __asm__ volatile("");
      _mm512_storeu_si512(target + at, _mm512_loadu_si512(source + at));
    }
    _mm512_mask_storeu_epi8(target + last, mask, _mm512_maskz_loadu_epi8(mask, source + last));
  }
}

enum { WORDS = 16, MAX_SPACING = 4 * WORDS, MIN_SPACED_ITEMS = 3, MIN_TRANSPOSED_BYTES = 24, COLUMNS_AHEAD = 48, LINES_AHEAD = 4 };

/* Whether the rows are copies of one that lie side by side, between one column and the next, as after `repeat`. */
static bool repeats_items(const Plane *p, int64_t size) {
  return p->source_row == 0 && p->target_row == size && p->rows * size == p->target_column;
}

static inline uint32_t first_lanes(int count) { return (1ULL << count) - 1; }

/* A group of columns comes from two vectors of 4-byte words, and goes to one. */
WITH_MASKS INLINED void copy_group(char *target, __mmask16 stored, const char *source, uint32_t loaded, __m512i picks) {
  const __m512i low = _mm512_maskz_loadu_epi32(loaded, source);
  const __m512i high = loaded >> WORDS ? _mm512_maskz_loadu_epi32(loaded >> WORDS, source + 4 * WORDS) : low;
  _mm512_mask_storeu_epi32(target, stored, _mm512_permutex2var_epi32(low, picks, high));
}

WITH_MASKS static void copy_spaced(char *target, const char *source, const Plane *plane, int64_t size) {
  const Plane p = *plane;
  const bool repeats = repeats_items(plane, size);
  const int read = size / 4, written = repeats ? p.rows * read : read;
  const int source_step = p.source_column / 4, target_step = p.target_column / 4;
  const __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  /* Each lane's number, divided by the step. */
  const __m512i columns = _mm512_srli_epi32(_mm512_mullo_epi16(lanes, _mm512_set1_epi32(255 / target_step + 1)), 8);
  const __m512i words = _mm512_sub_epi32(lanes, _mm512_mullo_epi16(columns, _mm512_set1_epi32(target_step)));
  const __m512i picks = _mm512_add_epi32(_mm512_mullo_epi16(columns, _mm512_set1_epi32(source_step)),
                                         _mm512_and_si512(words, _mm512_set1_epi32(read - 1)));
  const __mmask16 in_items = _mm512_cmplt_epi32_mask(words, _mm512_set1_epi32(written));
  /* The last group of each row may be short. */
  const int64_t rows = repeats ? 1 : p.rows, last = (p.columns - 1) / p.group * p.group;
  const int counts[2] = {p.group, p.columns - last};
  uint32_t loaded[2], stored[2];
  for (int i = 0; i < 2; i++) {
    loaded[i] = first_lanes((counts[i] - 1) * source_step + read);
    stored[i] = first_lanes((counts[i] - 1) * target_step + written) & in_items;
  }
  for (int64_t r = 0; r < rows; r++, target += p.target_row, source += p.source_row) {
    for (int64_t c = 0; c < last; c += p.group) {
      copy_group(target + c * p.target_column, stored[0], source + c * p.source_column, loaded[0], picks);
    }
    copy_group(target + last * p.target_column, stored[1], source + last * p.source_column, loaded[1], picks);
  }
}

/* Sets the plane's group, and returns whether that is large enough to pay. */
static bool is_spaced(Plane *p, int64_t size) {
  if (size < 4 || min(p->source_column, p->target_column) < size) return false;
  if (max(p->source_column, p->target_column) > MAX_SPACING || p->source_column + p->target_column == 2 * size) return false;
  const int copies = repeats_items(p, size) ? p->rows : 1;
  p->group = 1 + min((int)(4 * WORDS - copies * size) / (int)p->target_column, (int)(8 * WORDS - size) / (int)p->source_column);
  return min(p->group, p->columns) * copies >= MIN_SPACED_ITEMS;
}

#define EVERY(index, count) _Pragma("GCC unroll 16") for (int index = 0; index < (count); index++)

/* Turns over a square that is at most a vector wide. Each round deals the even items to the first half of the vectors, and
 * the odd ones to the second. Inlined with constant counts, it needs no masks. */
WITH_MASKS INLINED void transpose_vectors(char *target, int64_t target_stride, const char *source, int64_t source_stride,
                                          const int rows, const int columns, const int words) {
  const int side = WORDS / words;
  const __m512i evens = words == 1 ? _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
                                   : _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21, 24, 25, 28, 29);
  const __m512i odds = _mm512_add_epi32(evens, _mm512_set1_epi32(words));
  __m512i vectors[WORDS], dealt[WORDS];
  EVERY(c, side) {
    vectors[c] = c < columns ? _mm512_maskz_loadu_epi32(first_lanes(rows * words), source + c * source_stride) : evens;
  }
  EVERY(round, __builtin_ctz(side)) {
    EVERY(i, side) dealt[i] = _mm512_permutex2var_epi32(vectors[2 * i % side], 2 * i < side ? evens : odds, vectors[2 * i % side + 1]);
    EVERY(i, side) vectors[i] = dealt[i];
  }
  EVERY(r, side) {
    if (r < rows) _mm512_mask_storeu_epi32(target + r * target_stride, first_lanes(columns * words), vectors[r]);
  }
}

WITH_MASKS INLINED void transpose_squares(char *target, const char *source, const Plane p, const int words) {
  const int side = WORDS / words;
  /* The processor foresees neither short rows of the target, nor a cache line for each column of the source. A prefetch
   * never faults. */
  const int64_t target_ahead = p.columns * 4 * words == p.target_row ? side * p.target_row : LINES_AHEAD * CACHE_LINE;
  for (int64_t c = 0; c < p.columns; c += side) {
    for (int64_t r = 0; r < p.rows; r += side) {
      char *to = target + r * p.target_row + 4 * words * c;
      const char *from = source + 4 * words * r + c * p.source_column;
      const int rows = min(p.rows - r, side), columns = min(p.columns - c, side);
      EVERY(i, side) __builtin_prefetch(to + i * p.target_row + target_ahead);
      if (p.rows <= side) EVERY(i, side) __builtin_prefetch(from + (COLUMNS_AHEAD + i) * p.source_column + CACHE_LINE - 1);
      if (rows == side && columns == side) transpose_vectors(to, p.target_row, from, p.source_column, side, side, words);
      else transpose_vectors(to, p.target_row, from, p.source_column, rows, columns, words);
    }
  }
}

WITH_MASKS static void transpose_masked(char *target, const char *source, const Plane *plane, int64_t size) {
  if (size == 4) transpose_squares(target, source, *plane, 1);
  else transpose_squares(target, source, *plane, 2);
}
#endif

static atomic_bool has_masks;

void copy_with_masks(bool is_allowed) { atomic_store_explicit(&has_masks, is_allowed, memory_order_relaxed); }

typedef void PlaneCopy(char *target, const char *source, const Plane *plane, int64_t size);

static PlaneCopy *choose_copy(Plane *p, int64_t size) {
#ifdef __x86_64__
  if (atomic_load_explicit(&has_masks, memory_order_relaxed) && p->columns > 1) {
    const bool reads_row = p->source_column == size, writes_row = p->target_column == size;
    if (reads_row && writes_row && p->columns * size < LONG_ROW_BYTES) return copy_rows_masked;
    const bool transposes = writes_row && p->source_row == size && p->source_column != 0 && (size == 4 || size == 8);
    if (transposes && min(p->rows, p->columns) * size >= MIN_TRANSPOSED_BYTES) return transpose_masked;
    if (is_spaced(p, size)) return copy_spaced;
  }
#endif
  (void)p, (void)size;
  return copy_plane;
}

/* A box, as planes along its outer axes. */
typedef struct {
  PlaneCopy *copy;
  Plane plane;
  const int64_t *target_strides, *source_strides, *lengths;
  int64_t item_size;
  int outer_axes;
} Box;

static void copy_planes(const Box *box, char *target, const char *source, int axis) {
  const int64_t length = box->lengths[axis], target_stride = box->target_strides[axis], source_stride = box->source_strides[axis];
  for (int64_t i = 0; i < length; i++, target += target_stride, source += source_stride) {
    if (axis + 1 < box->outer_axes) copy_planes(box, target, source, axis + 1);
    else box->copy(target, source, &box->plane, box->item_size);
  }
}

void copy_box(char *target, const int64_t *target_strides, const char *source, const int64_t *source_strides,
              const int64_t *lengths, int ndim, int64_t item_size) {
  while (ndim > 1 && lengths[ndim - 1] == 1) ndim--;
  int row = max(ndim - 2, 0), column = ndim - 1;
  /* The longer of two short axes makes the better inner loop, unless the last is moved several items at a time. */
  const int64_t spacing = target_strides[column] + source_strides[column];
  const bool is_close = min(target_strides[column], source_strides[column]) == item_size &&
                        (spacing == 2 * item_size ? lengths[column] * item_size >= SHORT_ROW_BYTES
                                                  : spacing == 12 && lengths[column] >= 4);
  const bool is_short = lengths[column] < STRIP && lengths[row] > lengths[column] && !is_close;
  /* A transposition runs along the axis on which its target is dense. */
  const bool writes_across = target_strides[row] == item_size && source_strides[column] == item_size && lengths[row] >= STRIP;
  if (ndim > 1 && (is_short || writes_across)) row++, column--;
  Box box = {
      .plane = {.rows = ndim > 1 ? lengths[row] : 1,
                .columns = lengths[column],
                .target_row = target_strides[row],
                .target_column = target_strides[column],
                .source_row = source_strides[row],
                .source_column = source_strides[column]},
      .target_strides = target_strides,
      .source_strides = source_strides,
      .lengths = lengths,
      .item_size = item_size,
      .outer_axes = ndim - 2,
  };
  box.copy = choose_copy(&box.plane, item_size);
  if (ndim > 2) copy_planes(&box, target, source, 0);
  else box.copy(target, source, &box.plane, item_size);
}
