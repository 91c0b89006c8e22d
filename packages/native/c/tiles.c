/* Runs a program tile by tile: gather the inputs, run each step, scatter the outputs. A tile that is already
 * contiguous is used where it lies. The job is:
 *
 *   the ticket that preparing the program gave, byteOffset of each operand… */
#include <string.h>

#include "program.h"

enum { TASKS_PER_THREAD = 8, MAX_TILES_PER_TASK = 64 };

typedef struct {
  Program *program;
  char *const *data; /* where each operand begins */
  Tiling tiling;
  int64_t tiles_per_task;
  char *scratch;
} Run;

/* A kernel that reduces columns can step over the gaps between rows, which wide arrays and their slices have. */
static bool reads_rows_apart(const Program *p, int slot, const int64_t *lengths) {
  const bool is_input_of_reduce = p->reduces && !p->scans && p->step_count == 1 && slot < p->input_count;
  return is_input_of_reduce && lengths[0] == 1 && lengths[2] > 1 && p->operands[slot].strides[2] == p->item_sizes[slot];
}

static void describe_box(const Program *p, const Tiling *tiling, int slot, const int64_t *place,
                         const int64_t *lengths, Box *box) {
  const int64_t *strides = p->operands[slot].strides;
  const bool is_reduced = p->reduces && slot >= p->input_count;
  int64_t stride = p->item_sizes[slot];
  box->offset = 0;
  box->in_place = true;
  if (is_table(p, slot)) return;
  for (int axis = p->ndim - 1; axis >= 0; axis--) {
    const bool shrinks = is_reduced && axis == MIDDLE_AXIS;
    box->offset += place[axis] * (shrinks ? 1 : tiling->shape[axis]) * strides[axis];
    box->lengths[axis] = shrinks ? 1 : lengths[axis];
    box->dense_strides[axis] = stride;
    if (box->lengths[axis] > 1 && strides[axis] != stride) box->in_place = false;
    stride *= box->lengths[axis];
  }
  box->row_stride = lengths[p->ndim - 1];
  if (!box->in_place && reads_rows_apart(p, slot, lengths)) {
    box->in_place = true;
    box->row_stride = strides[MIDDLE_AXIS] / p->item_sizes[slot];
  }
}

void describe_tile(Program *p, const Tiling *tiling, const int64_t *place, Tile *tile) {
  int64_t lengths[MAX_AXES];
  tile->items = 1;
  tile->is_full = true;
  for (int axis = 0; axis < p->ndim; axis++) {
    lengths[axis] = min(tiling->shape[axis], p->shape[axis] - place[axis] * tiling->shape[axis]);
    tile->is_full &= lengths[axis] == tiling->shape[axis];
    tile->items *= lengths[axis];
  }
  for (int slot = 0; slot < p->operand_count; slot++) describe_box(p, tiling, slot, place, lengths, &tile->boxes[slot]);
  for (int s = 0; s < p->step_count; s++) {
    const Kernel *kernel = p->steps[s].kernel;
    const int *slots = p->steps[s].slots;
    Extent *extent = &tile->extents[s];
    extent->failed = &p->failed;
    if (kernel->template == MAP) {
      extent->length = tile->items;
      extent->first = place[0] * tiling->shape[0];
      for (int i = kernel->inputs - kernel->tables; i < kernel->inputs; i++) {
        extent->table_lengths[i] = p->operands[slots[i]].table_length;
      }
    } else {
      extent->outer = lengths[0], extent->length = lengths[1], extent->inner = lengths[2];
      extent->first = p->first + place[MIDDLE_AXIS] * tiling->shape[MIDDLE_AXIS];
      for (int i = 0; i < kernel->inputs; i++) {
        extent->row_strides[i] = slots[i] < p->input_count ? tile->boxes[slots[i]].row_stride : extent->inner;
      }
    }
  }
}

/* A step touches only some of the operands, so the processor would fetch each in turn and then sit computing. Instead
 * every step asks for its share of what follows this tile in each operand. A prefetch never faults. */
static void prefetch_next_tile(const Program *p, const Tile *tile, char *const *slots, int step) {
  for (int slot = 0; slot < p->operand_count; slot++) {
    if (!tile->boxes[slot].in_place || (p->reduces && slot >= p->input_count)) continue;
    const int64_t bytes = tile->items * p->item_sizes[slot], share = round_up(bytes / p->step_count, CACHE_LINE);
    const uintptr_t start = (uintptr_t)slots[slot] + bytes + step * share;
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

/* `gathered` remembers the full tile that each input's slot holds, so that a broadcast one is copied once. A lone
 * tile goes without. */
INLINED void run_tile(const Program *p, const Tile *tile, char *const *data, char *scratch, const char **gathered) {
  const Box *boxes = tile->boxes;
  if (p->step_count == 0) {
    copy_box(data[1] + boxes[1].offset, p->operands[1].strides, data[0] + boxes[0].offset, p->operands[0].strides,
             boxes[0].lengths, p->ndim, p->item_sizes[0]);
    return;
  }

  char *slots[MAX_SLOTS];
  for (int slot = 0; slot < p->slot_count; slot++) {
    const bool in_place = slot < p->operand_count && boxes[slot].in_place;
    slots[slot] = in_place ? data[slot] + boxes[slot].offset : scratch + p->slot_offsets[slot];
    if (in_place || slot >= p->input_count) continue;
    const char *source = data[slot] + boxes[slot].offset;
    if (gathered && tile->is_full && gathered[slot] == source) continue;
    copy_box(slots[slot], boxes[slot].dense_strides, source, p->operands[slot].strides, boxes[slot].lengths, p->ndim,
             p->item_sizes[slot]);
    if (gathered) gathered[slot] = tile->is_full ? source : NULL;
  }

  for (int s = 0; s < p->step_count; s++) {
    const Kernel *kernel = p->steps[s].kernel;
    const Extent *extent = &tile->extents[s];
    char *arguments[MAX_ARGUMENTS];
    for (int i = 0; i < kernel->inputs + kernel->outputs; i++) arguments[i] = slots[p->steps[s].slots[i]];
    if (gathered && p->step_count >= MIN_CHAIN_STEPS) prefetch_next_tile(p, tile, slots, s);
    kernel->loop(arguments, extent);
    if (kernel->template == REDUCE && !p->reduces) {
      spread(arguments[1], extent->outer, extent->length, kernel->item_sizes[1]);
    }
  }

  for (int slot = p->input_count; slot < p->operand_count; slot++) {
    const Box *box = &boxes[slot];
    if (box->in_place) continue;
    copy_box(data[slot] + box->offset, p->operands[slot].strides, slots[slot], box->dense_strides, box->lengths,
             p->ndim, p->item_sizes[slot]);
  }
}

/* Tiles are taken in row-major order, except that a scan moves fastest along its middle axis. */
static int axis_of_rank(const Program *p, int rank) { return p->scans && rank > 0 ? 3 - rank : rank; }

static void run_task(const void *context, int64_t task, int thread) {
  const Run *run = context;
  Program *p = run->program;
  const int64_t *grid = run->tiling.grid;
  const int64_t first = task * run->tiles_per_task, end = min(first + run->tiles_per_task, run->tiling.count);
  int64_t place[MAX_AXES], rest = first;
  for (int rank = p->ndim - 1; rank >= 0; rank--) {
    const int axis = axis_of_rank(p, rank);
    place[axis] = rest % grid[axis];
    rest /= grid[axis];
  }
  const char *gathered[MAX_OPERANDS];
  for (int slot = 0; slot < p->input_count; slot++) gathered[slot] = NULL;
  Box boxes[MAX_OPERANDS];
  Extent extents[MAX_STEPS];
  Tile tile = {.boxes = boxes, .extents = extents};
  for (int64_t index = first; index < end; index++) {
    describe_tile(p, &run->tiling, place, &tile);
    run_tile(p, &tile, run->data, run->scratch + thread * p->scratch_per_thread, gathered);
    for (int rank = p->ndim - 1; rank >= 0; rank--) {
      const int axis = axis_of_rank(p, rank);
      if (++place[axis] < grid[axis]) break;
      place[axis] = 0;
    }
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

static void run_tiles(Job *job, Engine *engine, Program *p, char *const *data) {
  Run run = {.program = p, .data = data, .tiling = p->tiling};
  Tiling *tiling = &run.tiling;
  const int64_t inseparable = p->scans ? tiling->grid[MIDDLE_AXIS] : 1;
  const int threads = threads_for(p->items * nanoseconds_per_item(p), min(engine->threads, tiling->count / inseparable));
  run.scratch = reserve_scratch(job, engine, threads * p->scratch_per_thread);
  if (job->error) return;
  run.tiles_per_task =
      threads == 1 ? tiling->count : min(ceil_divide(tiling->count, threads * TASKS_PER_THREAD), MAX_TILES_PER_TASK);
  run.tiles_per_task = round_up(run.tiles_per_task, inseparable);
  /* Tiles exist to keep scratch memory in the cache. Without any, each task is better done as one. */
  if (p->step_count <= 1 && needs_no_scratch(p)) {
    tiling->shape[0] *= run.tiles_per_task;
    tiling->count = tiling->grid[0] = ceil_divide(p->shape[0], tiling->shape[0]);
    run.tiles_per_task = 1;
  }
  run_tasks(run_task, &run, ceil_divide(tiling->count, run.tiles_per_task), threads);
}

void run_program(Job *job, Engine *engine) {
  const int64_t ticket = read_integer(job, 0, MAX_SAFE_INTEGER);
  Program *p = engine->programs[ticket % MAX_PROGRAMS];
  if (!p || p->ticket != ticket) {
    job->answer = UNPREPARED;
    return;
  }
  char *data[MAX_OPERANDS];
  for (int slot = 0; slot < p->operand_count; slot++) {
    const Layout *layout = &p->operands[slot];
    data[slot] = locate(job, slot, read_integer(job, 0, MAX_SAFE_INTEGER), layout->alignment, layout->reach);
  }
  if (job->error) return;
  p->failed = 0;
  if (p->tiling.count > 1) {
    run_tiles(job, engine, p, data);
  } else {
    char *scratch = reserve_scratch(job, engine, p->scratch_per_thread);
    if (!job->error) run_tile(p, &p->only_tile, data, scratch, NULL);
  }
  if (p->failed) job->answer = CHECK_FAILED;
}
