/* The one place that follows strides: gathering tiles, scattering them, and packing matrices. */
#include <stdlib.h>
#include <string.h>

#include "ndkit.h"

/* The last two axes of a box. */
typedef struct {
  int64_t rows, columns;
  int64_t target_row, target_column, source_row, source_column;
} Plane;

enum { STRIP = 8, SHORT_ROW_BYTES = 32 };

/* Inlined with a constant `size`, so that each memcpy of an item is a single move. */
static inline __attribute__((always_inline)) void copy_items(char *restrict target, const char *restrict source,
                                                             const Plane p, const int64_t size) {
  int64_t done = 0;
  if (p.target_column == size && p.source_column == 0) {
    for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
      for (int64_t c = 0; c < p.columns; c++) memcpy(target + c * size, source, size);
    }
    return;
  }
  /* A transposed source is read in strips, a few of its rows at a time, and each in order. */
  if (p.target_column == size && llabs(p.source_row) < llabs(p.source_column)) {
    for (; done + STRIP <= p.columns; done += STRIP) {
      for (int64_t r = 0; r < p.rows; r++) {
        char *to = target + r * p.target_row + done * size;
        const char *from = source + r * p.source_row + done * p.source_column;
        for (int c = 0; c < STRIP; c++) memcpy(to + c * size, from + c * p.source_column, size);
      }
    }
  }
  for (int64_t r = 0; r < p.rows; r++, target += p.target_row, source += p.source_row) {
    for (int64_t c = done; c < p.columns; c++) memcpy(target + c * p.target_column, source + c * p.source_column, size);
  }
}

static void copy_plane(char *target, const char *source, const Plane *p, int64_t size) {
  const int64_t row_bytes = p->columns * size;
  if (p->target_column == size && p->source_column == size && row_bytes >= SHORT_ROW_BYTES) {
    for (int64_t r = 0; r < p->rows; r++) memcpy(target + r * p->target_row, source + r * p->source_row, row_bytes);
  } else if (size == 1) copy_items(target, source, *p, 1);
  else if (size == 2) copy_items(target, source, *p, 2);
  else if (size == 4) copy_items(target, source, *p, 4);
  else if (size == 8) copy_items(target, source, *p, 8);
  else copy_items(target, source, *p, 16);
}

void copy_box(char *target, const int64_t *target_strides, const char *source, const int64_t *source_strides,
              const int64_t *lengths, int ndim, int64_t item_size) {
  while (ndim > 1 && lengths[ndim - 1] == 1) ndim--;
  if (ndim > 2) {
    for (int64_t i = 0; i < lengths[0]; i++) {
      copy_box(target + i * target_strides[0], target_strides + 1, source + i * source_strides[0],
               source_strides + 1, lengths + 1, ndim - 1, item_size);
    }
    return;
  }
  /* The longer of two short axes makes the better inner loop. */
  const bool swaps = ndim == 2 && lengths[1] < STRIP && lengths[0] > lengths[1];
  const int row = swaps ? 1 : 0, column = swaps ? 0 : ndim - 1;
  const Plane plane = {
      .rows = ndim == 2 ? lengths[row] : 1,
      .columns = lengths[column],
      .target_row = target_strides[row],
      .target_column = target_strides[column],
      .source_row = source_strides[row],
      .source_column = source_strides[column],
  };
  copy_plane(target, source, &plane, item_size);
}
