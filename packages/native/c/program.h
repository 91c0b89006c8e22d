/* A program that program.c has read and checked, for tiles.c to run. */
#pragma once
#include "ndkit.h"

enum { MIDDLE_AXIS = 1 };

typedef struct {
  const Kernel *kernel;
  int slots[MAX_ARGUMENTS];
} Step;

/* How an operand lies, wherever it begins. */
typedef struct {
  Reach reach;
  int64_t alignment, table_length;
  int64_t strides[MAX_AXES]; /* in bytes */
} Layout;

typedef struct {
  int64_t count;
  int64_t shape[MAX_AXES]; /* of one tile */
  int64_t grid[MAX_AXES];  /* tiles along each axis */
} Tiling;

/* The part of one operand that a tile covers. */
typedef struct {
  int64_t offset;     /* in bytes */
  bool in_place;      /* whether the kernels use it where it lies */
  int64_t row_stride; /* in items, as a kernel that reduces columns will find it */
  int64_t lengths[MAX_AXES];
  int64_t dense_strides[MAX_AXES];
} Box;

typedef struct {
  int64_t items;
  bool is_full;
  Box *boxes;      /* one for each operand */
  Extent *extents; /* one for each step */
} Tile;

struct Program {
  int64_t ticket;
  bool reduces, scans;
  int failed; /* whether a kernel's check has failed in this run */
  int ndim, first_table, input_count, operand_count, slot_count, step_count;
  Layout *operands;
  Step *steps;
  Tile only_tile; /* if there is just one */
  int64_t first, items, scratch_per_thread;
  Tiling tiling;
  int64_t shape[MAX_AXES];
  uint8_t item_sizes[MAX_SLOTS];
  int32_t slot_offsets[MAX_SLOTS];
};

static inline bool is_table(const Program *p, int slot) { return slot >= p->first_table && slot < p->input_count; }

/* Fills in the tile at a place in the grid. */
void describe_tile(Program *p, const Tiling *tiling, const int64_t *place, Tile *tile);
