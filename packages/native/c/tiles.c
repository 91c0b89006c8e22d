/* Runs a program tile by tile: gather the inputs, run each step, scatter the outputs.
 *
 * A program works on slots: its inputs, then its outputs, then temporaries. A tile that is already
 * contiguous is used where it lies. The job is:
 *
 *   reduces, first, ndim, shape…, tile…, inputs, tables, operands, slots, itemSize of each slot…,
 *   (byteOffset, strides…) of each operand, steps, (kernel, slot of each argument…) of each step
 *
 * The last inputs are tables, which every tile sees whole. Each has its length in place of strides.
 * A job that reduces has the axes [outer, length, inner], its last step is the kernel that reduces, and its
 * outputs have one item along the middle axis for each tile. Positions along that axis count from `first`.
 * In a job that does not reduce, a tile of whole rows, [outer, length, 1], may be reduced at any step. Each row's
 * result is then repeated along it. A job with a scan kernel has the same three axes. One task takes all the
 * tiles along the middle one, in order, so that each finds the totals of the one before in their slot. A job with no
 * steps is a copy. */
#include <string.h>

#include "ndkit.h"

enum { MAX_TILE_ITEMS = 1 << 16, MIDDLE_AXIS = 1 };
enum { TASKS_PER_THREAD = 8, MAX_TILES_PER_TASK = 64 };

typedef struct {
  const Kernel *kernel;
  int slots[MAX_ARGUMENTS];
} Step;

typedef struct {
  bool reduces, scans;
  int64_t first;
  int *failed;
  int ndim, first_table, input_count, operand_count, slot_count, step_count;
  int64_t shape[MAX_AXES], tile[MAX_AXES];
  int64_t grid[MAX_AXES]; /* tiles along each axis */
  int64_t item_sizes[MAX_SLOTS];
  Operand operands[MAX_OPERANDS];
  int64_t table_lengths[MAX_OPERANDS];
  Step steps[MAX_STEPS];
  int64_t tile_count, tiles_per_task;
  char *scratch;
  int64_t slot_offsets[MAX_SLOTS], scratch_per_thread;
} Program;

/* The part of one operand that a tile covers. */
typedef struct {
  char *data;
  int64_t lengths[MAX_AXES];
  int64_t dense_strides[MAX_AXES];
  bool in_place;      /* whether the kernels use it where it lies */
  int64_t row_stride; /* in items, as a kernel that reduces columns will find it */
} Box;

static bool is_table(const Program *p, int slot) { return slot >= p->first_table && slot < p->input_count; }

/* A kernel that reduces columns can step over the gaps between rows, which wide arrays and their slices have. */
static bool reads_rows_apart(const Program *p, int slot, const int64_t *lengths) {
  const Operand *operand = &p->operands[slot];
  const bool is_input_of_reduce = p->reduces && !p->scans && p->step_count == 1 && slot < p->input_count;
  return is_input_of_reduce && lengths[0] == 1 && lengths[2] > 1 && operand->strides[2] == operand->item_size;
}

static void locate(const Program *p, int slot, const int64_t *place, const int64_t *lengths, Box *box) {
  const Operand *operand = &p->operands[slot];
  const bool is_reduced = p->reduces && slot >= p->input_count;
  int64_t stride = operand->item_size;
  box->data = operand->data;
  box->in_place = true;
  if (is_table(p, slot)) return;
  for (int axis = p->ndim - 1; axis >= 0; axis--) {
    const bool shrinks = is_reduced && axis == MIDDLE_AXIS;
    box->data += place[axis] * (shrinks ? 1 : p->tile[axis]) * operand->strides[axis];
    box->lengths[axis] = shrinks ? 1 : lengths[axis];
    box->dense_strides[axis] = stride;
    if (box->lengths[axis] > 1 && operand->strides[axis] != stride) box->in_place = false;
    stride *= box->lengths[axis];
  }
  box->row_stride = lengths[p->ndim - 1];
  if (!box->in_place && reads_rows_apart(p, slot, lengths)) {
    box->in_place = true;
    box->row_stride = operand->strides[MIDDLE_AXIS] / operand->item_size;
  }
}

/* Whether the program is a long chain of steps, as `fuse` makes. */
static bool is_chain(const Program *p) { return p->step_count >= MIN_CHAIN_STEPS; }

/* A step touches only some of the operands, so the processor would fetch each in turn and then sit computing. Instead
 * every step asks for its share of what follows this tile in each operand. A prefetch never faults. */
static void prefetch_next_tile(const Program *p, const Box *boxes, int64_t items, int step) {
  for (int slot = 0; slot < p->operand_count; slot++) {
    if (!boxes[slot].in_place || (p->reduces && slot >= p->input_count)) continue;
    const int64_t bytes = items * p->item_sizes[slot], share = round_up(bytes / p->step_count, CACHE_LINE);
    const uintptr_t start = (uintptr_t)boxes[slot].data + bytes + step * share;
    for (int64_t at = 0; at < share; at += CACHE_LINE) __builtin_prefetch((void *)(start + at));
  }
}

/* Repeats each of the first `rows` items along a row of its own. It goes backwards, to overwrite none too early. */
static void spread(char *slot, int64_t rows, int64_t length, int64_t size) {
  for (int64_t row = rows - 1; row >= 0; row--) {
    char item[16];
    memcpy(item, slot + row * size, size);
    copy_box(slot + row * length * size, &size, item, &(int64_t){0}, &length, 1, size);
  }
}

/* `gathered` remembers the full tile that each input's slot holds, so that a broadcast one is copied once. */
static void run_tile(const Program *p, const int64_t *place, char *scratch, const char **gathered) {
  int64_t lengths[MAX_AXES], items = 1;
  bool is_full = true;
  for (int axis = 0; axis < p->ndim; axis++) {
    lengths[axis] = min(p->tile[axis], p->shape[axis] - place[axis] * p->tile[axis]);
    is_full &= lengths[axis] == p->tile[axis];
    items *= lengths[axis];
  }

  Box boxes[MAX_OPERANDS];
  for (int slot = 0; slot < p->operand_count; slot++) locate(p, slot, place, lengths, &boxes[slot]);
  if (p->step_count == 0) {
    copy_box(boxes[1].data, p->operands[1].strides, boxes[0].data, p->operands[0].strides, lengths, p->ndim,
             p->item_sizes[0]);
    return;
  }

  char *slots[MAX_SLOTS];
  for (int slot = 0; slot < p->slot_count; slot++) {
    const bool in_place = slot < p->operand_count && boxes[slot].in_place;
    slots[slot] = in_place ? boxes[slot].data : scratch + p->slot_offsets[slot];
  }
  for (int slot = 0; slot < p->input_count; slot++) {
    const Box *box = &boxes[slot];
    if (box->in_place || (is_full && gathered[slot] == box->data)) continue;
    copy_box(slots[slot], box->dense_strides, box->data, p->operands[slot].strides, lengths, p->ndim,
             p->item_sizes[slot]);
    gathered[slot] = is_full ? box->data : NULL;
  }

  for (const Step *step = p->steps; step < p->steps + p->step_count; step++) {
    const Kernel *kernel = step->kernel;
    char *arguments[MAX_ARGUMENTS];
    for (int i = 0; i < kernel->inputs + kernel->outputs; i++) arguments[i] = slots[step->slots[i]];
    Extent extent;
    extent.failed = p->failed;
    if (kernel->template == MAP) {
      extent.length = items;
      extent.first = place[0] * p->tile[0];
      for (int i = kernel->inputs - kernel->tables; i < kernel->inputs; i++) {
        extent.table_lengths[i] = p->table_lengths[step->slots[i]];
      }
    } else {
      extent.outer = lengths[0], extent.length = lengths[1], extent.inner = lengths[2];
      extent.first = p->first + place[MIDDLE_AXIS] * p->tile[MIDDLE_AXIS];
      for (int i = 0; i < kernel->inputs; i++) {
        extent.row_strides[i] = step->slots[i] < p->input_count ? boxes[step->slots[i]].row_stride : extent.inner;
      }
    }
    if (is_chain(p)) prefetch_next_tile(p, boxes, items, step - p->steps);
    kernel->loop(arguments, &extent);
    if (kernel->template == REDUCE && !p->reduces) spread(arguments[1], lengths[0], lengths[1], kernel->item_sizes[1]);
  }

  for (int slot = p->input_count; slot < p->operand_count; slot++) {
    const Box *box = &boxes[slot];
    if (box->in_place) continue;
    copy_box(box->data, p->operands[slot].strides, slots[slot], box->dense_strides, box->lengths, p->ndim,
             p->item_sizes[slot]);
  }
}

/* Tiles are taken in row-major order, except that a scan moves fastest along its middle axis. */
static int axis_of_rank(const Program *p, int rank) { return p->scans && rank > 0 ? 3 - rank : rank; }

static void run_task(const void *context, int64_t task, int thread) {
  const Program *p = context;
  const int64_t first = task * p->tiles_per_task, end = min(first + p->tiles_per_task, p->tile_count);
  int64_t place[MAX_AXES], rest = first;
  for (int rank = p->ndim - 1; rank >= 0; rank--) {
    const int axis = axis_of_rank(p, rank);
    place[axis] = rest % p->grid[axis];
    rest /= p->grid[axis];
  }
  const char *gathered[MAX_OPERANDS];
  for (int slot = 0; slot < p->input_count; slot++) gathered[slot] = NULL;
  for (int64_t index = first; index < end; index++) {
    run_tile(p, place, p->scratch + thread * p->scratch_per_thread, gathered);
    for (int rank = p->ndim - 1; rank >= 0; rank--) {
      const int axis = axis_of_rank(p, rank);
      if (++place[axis] < p->grid[axis]) break;
      place[axis] = 0;
    }
  }
}

static void read_table(Job *job, Program *p, int slot) {
  const int64_t offset = read_integer(job, 0, MAX_SAFE_INTEGER);
  p->table_lengths[slot] = read_integer(job, 1, INT32_MAX);
  p->operands[slot].data = locate_items(job, slot, offset, p->item_sizes[slot], p->table_lengths[slot]);
}

static void read_slots(Job *job, Program *p) {
  p->input_count = read_integer(job, 1, MAX_OPERANDS - 1);
  p->first_table = p->input_count - read_integer(job, 0, p->input_count - 1);
  p->operand_count = read_integer(job, p->input_count + 1, MAX_OPERANDS);
  p->slot_count = read_integer(job, p->operand_count, MAX_SLOTS);
  for (int slot = 0; slot < p->slot_count; slot++) {
    const int64_t size = p->item_sizes[slot] = read_integer(job, 1, 16);
    require(job, (size & (size - 1)) == 0, "an item size is not a power of two");
  }
  for (int slot = 0; slot < p->operand_count; slot++) {
    if (is_table(p, slot)) {
      read_table(job, p, slot);
      continue;
    }
    const int64_t *shape = p->shape;
    int64_t reduced[3];
    if (p->reduces && slot >= p->input_count) {
      for (int axis = 0; axis < 3; axis++) reduced[axis] = axis == MIDDLE_AXIS ? p->grid[axis] : p->shape[axis];
      shape = reduced;
    }
    read_operand(job, slot, &p->operands[slot], p->item_sizes[slot], shape, p->ndim);
  }
}

static void read_steps(Job *job, const Engine *engine, Program *p) {
  p->step_count = read_integer(job, p->reduces, MAX_STEPS);
  if (p->step_count == 0) {
    require(job, p->operand_count == 2 && p->item_sizes[0] == p->item_sizes[1], "a copy needs two like operands");
  }
  p->scans = false;
  /* Scratch memory holds the items of earlier jobs, which must never reach an output. */
  bool filled[MAX_SLOTS];
  for (int slot = 0; slot < p->slot_count; slot++) filled[slot] = slot < p->input_count;
  for (int s = 0; s < p->step_count; s++) {
    const Kernel *kernel = p->steps[s].kernel = read_kernel(job, engine);
    const bool reduces = p->reduces && s == p->step_count - 1;
    const bool scans = kernel->template == SCAN && p->ndim == 3 && p->first == 0;
    const bool has_whole_rows = !p->reduces && p->ndim == 3 && p->tile[1] == p->shape[1] && p->shape[2] == 1;
    const bool spreads = has_whole_rows && kernel->template == REDUCE && kernel->inputs + kernel->outputs == 2;
    require(job, scans || spreads || kernel->template == (reduces ? REDUCE : MAP), "a kernel does not suit its step");
    p->scans |= scans;
    const int arguments = kernel->inputs + kernel->outputs;
    for (int i = 0; i < arguments; i++) {
      const int slot = p->steps[s].slots[i] = read_integer(job, 0, p->slot_count - 1);
      require(job, p->item_sizes[slot] == kernel->item_sizes[i], "a slot does not suit its kernel");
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

static double nanoseconds_per_item(const Program *p) {
  double total = 0;
  for (int slot = 0; slot < p->slot_count; slot++) total += p->item_sizes[slot] * NANOSECONDS_PER_BYTE;
  for (int s = 0; s < p->step_count; s++) total += p->steps[s].kernel->cost * NANOSECONDS_PER_OPERATION;
  return total;
}

/* Whether every slot is used where it lies, in one run of items. */
static bool needs_no_scratch(const Program *p) {
  bool is_dense = p->ndim == 1 && p->slot_count == p->operand_count;
  for (int slot = 0; is_dense && slot < p->operand_count; slot++) {
    is_dense = is_table(p, slot) || p->operands[slot].strides[0] == p->item_sizes[slot];
  }
  return is_dense;
}

void run_program(Job *job, Engine *engine) {
  Program p;
  p.failed = &job->failed;
  p.reduces = read_integer(job, 0, 1);
  p.first = read_integer(job, 0, MAX_SAFE_INTEGER);
  p.ndim = p.reduces ? read_integer(job, 3, 3) : read_integer(job, 1, MAX_AXES);
  const int64_t items = read_shape(job, p.shape, p.ndim);
  const int64_t tile_items = read_shape(job, p.tile, p.ndim);
  require(job, tile_items <= MAX_TILE_ITEMS, "the tile is too large");
  if (job->error) return;
  p.tile_count = 1;
  for (int axis = 0; axis < p.ndim; axis++) {
    p.tile_count *= p.grid[axis] = p.shape[axis] == p.tile[axis] ? 1 : ceil_divide(p.shape[axis], p.tile[axis]);
  }
  read_slots(job, &p);
  read_steps(job, engine, &p);
  if (job->error) return;

  p.scratch_per_thread = 0;
  for (int slot = 0; slot < p.slot_count; slot++) {
    p.slot_offsets[slot] = p.scratch_per_thread;
    p.scratch_per_thread += round_up(tile_items * p.item_sizes[slot], CACHE_LINE);
  }
  /* A small job would spend longer on sharing out its work than on doing it. */
  if (p.tile_count == 1) {
    static const int64_t ORIGIN[MAX_AXES];
    const char *gathered[MAX_OPERANDS];
    for (int slot = 0; slot < p.input_count; slot++) gathered[slot] = NULL;
    char *scratch = reserve_scratch(job, engine, p.scratch_per_thread);
    if (!job->error) run_tile(&p, ORIGIN, scratch, gathered);
    return;
  }
  const int64_t inseparable = p.scans ? p.grid[MIDDLE_AXIS] : 1;
  const int threads = threads_for(items * nanoseconds_per_item(&p), min(engine->threads, p.tile_count / inseparable));
  p.scratch = reserve_scratch(job, engine, threads * p.scratch_per_thread);
  if (job->error) return;
  p.tiles_per_task =
      threads == 1 ? p.tile_count : min(ceil_divide(p.tile_count, threads * TASKS_PER_THREAD), MAX_TILES_PER_TASK);
  p.tiles_per_task = round_up(p.tiles_per_task, inseparable);
  /* Tiles exist to keep scratch memory in the cache. Without any, each task is better done as one. */
  if (p.step_count <= 1 && needs_no_scratch(&p)) {
    p.tile[0] *= p.tiles_per_task;
    p.tile_count = p.grid[0] = ceil_divide(p.shape[0], p.tile[0]);
    p.tiles_per_task = 1;
  }
  run_tasks(run_task, &p, ceil_divide(p.tile_count, p.tiles_per_task), threads);
}
