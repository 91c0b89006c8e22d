/* Reads a program and checks it, once, so that a run has only to check where its operands lie.
 *
 * A program works on slots: its inputs, then its outputs, then temporaries. The job that prepares one is:
 *
 *   reduces, first, ndim, shape…, tile…, inputs, tables, operands, slots, itemSize of each slot…,
 *   strides… of each operand, steps, (kernel, slot of each argument…) of each step
 *
 * The last inputs are tables, which every tile sees whole. Each has its length in place of strides.
 * A job that reduces has the axes [outer, length, inner], its last step is the kernel that reduces, and its
 * outputs have one item along the middle axis for each tile. Positions along that axis count from `first`.
 * In a job that does not reduce, a tile of whole rows, [outer, length, 1], may be reduced at any step. Each row's
 * result is then repeated along it. A job with a scan kernel has the same three axes. One task takes all the
 * tiles along the middle one, in order, so that each finds the totals of the one before in their slot. A job with no
 * steps is a copy. */
#include "program.h"

#include <stdlib.h>

enum { MAX_TILE_ITEMS = 1 << 16 };

static void *allocate(Job *job, size_t count, size_t size) {
  void *memory = malloc(max(count, 1) * size);
  require(job, memory, OUT_OF_MEMORY);
  return memory;
}

static void read_layout(Job *job, Program *p, int slot) {
  Layout *layout = &p->operands[slot];
  const int64_t size = p->item_sizes[slot];
  layout->alignment = alignment_to_move(size);
  if (is_table(p, slot)) {
    layout->table_length = read_integer(job, 1, INT32_MAX);
    layout->reach = (Reach){.above = layout->table_length * size};
    return;
  }
  const int64_t *shape = p->shape;
  int64_t reduced[3];
  if (p->reduces && slot >= p->input_count) {
    for (int axis = 0; axis < 3; axis++) reduced[axis] = axis == MIDDLE_AXIS ? p->tiling.grid[axis] : p->shape[axis];
    shape = reduced;
  }
  layout->reach = read_strides(job, layout->strides, size, shape, p->ndim);
}

static void read_slots(Job *job, Program *p, int64_t tile_items) {
  p->input_count = read_integer(job, 1, MAX_OPERANDS - 1);
  p->first_table = p->input_count - read_integer(job, 0, p->input_count - 1);
  p->operand_count = read_integer(job, p->input_count + 1, MAX_OPERANDS);
  p->slot_count = read_integer(job, p->operand_count, MAX_SLOTS);
  for (int slot = 0; slot < p->slot_count; slot++) {
    const int64_t size = p->item_sizes[slot] = read_integer(job, 1, 16);
    require(job, (size & (size - 1)) == 0, "an item size is not a power of two");
    p->slot_offsets[slot] = p->scratch_per_thread;
    p->scratch_per_thread += round_up(tile_items * size, CACHE_LINE);
  }
  p->operands = allocate(job, p->operand_count, sizeof *p->operands);
  for (int slot = 0; !job->error && slot < p->operand_count; slot++) read_layout(job, p, slot);
}

static void read_steps(Job *job, const Engine *engine, Program *p) {
  p->step_count = read_integer(job, p->reduces, MAX_STEPS);
  if (p->step_count == 0) {
    require(job, p->operand_count == 2 && p->item_sizes[0] == p->item_sizes[1], "a copy needs two like operands");
  }
  p->steps = allocate(job, p->step_count, sizeof *p->steps);
  if (job->error) return;
  /* Scratch memory holds the items of earlier jobs, which must never reach an output. */
  bool filled[MAX_SLOTS];
  for (int slot = 0; slot < p->slot_count; slot++) filled[slot] = slot < p->input_count;
  for (int s = 0; s < p->step_count; s++) {
    const Kernel *kernel = p->steps[s].kernel = read_kernel(job, engine);
    const bool reduces = p->reduces && s == p->step_count - 1;
    const bool scans = kernel->template == SCAN && p->ndim == 3 && p->first == 0;
    const bool has_whole_rows = !p->reduces && p->ndim == 3 && p->tiling.shape[1] == p->shape[1] && p->shape[2] == 1;
    const bool spreads = has_whole_rows && kernel->template == REDUCE && kernel->inputs + kernel->outputs == 2;
    require(job, scans || spreads || kernel->template == (reduces ? REDUCE : MAP), "a kernel does not suit its step");
    p->scans |= scans;
    const int arguments = kernel->inputs + kernel->outputs;
    for (int i = 0; i < arguments; i++) {
      const int slot = p->steps[s].slots[i] = read_integer(job, 0, p->slot_count - 1);
      require(job, p->item_sizes[slot] == kernel->item_sizes[i], "a slot does not suit its kernel");
      if (slot < p->operand_count) p->operands[slot].alignment = max(p->operands[slot].alignment, kernel->alignments[i]);
      const bool takes_table = i < kernel->inputs && i >= kernel->inputs - kernel->tables;
      require(job, is_table(p, slot) == takes_table, "a table and a tile have changed places");
      const bool is_reduced = p->reduces && slot >= p->input_count && slot < p->operand_count;
      const bool shrinks = scans ? i == arguments - 1 : reduces && i >= kernel->inputs;
      require(job, is_reduced == (reduces && shrinks), "only a kernel that reduces may write a reduced slot");
      require(job, !shrinks || reduces || slot >= p->operand_count, "a scan's totals are not in a temporary");
      if (i < kernel->inputs) {
        require(job, filled[slot], "a step reads a slot that nothing has written");
      } else {
        require(job, slot >= p->input_count, "a step writes to an input");
        /* A scan's totals fill only a corner of a slot that is as large as a tile. */
        filled[slot] |= is_reduced || !shrinks;
      }
    }
  }
  for (int slot = p->input_count; slot < p->operand_count; slot++) {
    require(job, filled[slot] || p->step_count == 0, "no step writes an output");
  }
}

static void read_program(Job *job, const Engine *engine, Program *p) {
  Tiling *tiling = &p->tiling;
  p->reduces = read_integer(job, 0, 1);
  p->first = read_integer(job, 0, MAX_SAFE_INTEGER);
  p->ndim = p->reduces ? read_integer(job, 3, 3) : read_integer(job, 1, MAX_AXES);
  p->items = read_shape(job, p->shape, p->ndim);
  const int64_t tile_items = read_shape(job, tiling->shape, p->ndim);
  require(job, tile_items <= MAX_TILE_ITEMS, "the tile is too large");
  if (job->error) return;
  tiling->count = 1;
  for (int axis = 0; axis < p->ndim; axis++) {
    tiling->count *= tiling->grid[axis] = ceil_divide(p->shape[axis], tiling->shape[axis]);
  }
  read_slots(job, p, tile_items);
  read_steps(job, engine, p);
  if (job->error || tiling->count > 1) return;

  /* A small job would spend longer on finding its tile than on running it. */
  static const int64_t ORIGIN[MAX_AXES];
  p->only_tile.boxes = allocate(job, p->operand_count, sizeof(Box));
  p->only_tile.extents = allocate(job, p->step_count, sizeof(Extent));
  if (!job->error) describe_tile(p, tiling, ORIGIN, &p->only_tile);
}

void free_program(Program *p) {
  if (!p) return;
  free(p->only_tile.extents);
  free(p->only_tile.boxes);
  free(p->steps);
  free(p->operands);
  free(p);
}

void prepare_program(Job *job, Engine *engine) {
  Program *p = calloc(1, sizeof *p);
  require(job, p, OUT_OF_MEMORY);
  if (p) read_program(job, engine, p);
  if (job->error) {
    free_program(p);
    return;
  }
  job->answer = p->ticket = ++engine->last_ticket;
  Program **place = &engine->programs[p->ticket % MAX_PROGRAMS];
  free_program(*place);
  *place = p;
}
