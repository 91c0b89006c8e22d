/* Runs a program's schedule on each tile. The job is:
 *
 *   the ticket that preparing the program gave, byteOffset of each operand… */
#include <string.h>

#include "program.h"

enum { TASKS_PER_THREAD = 8, MAX_TILES_PER_TASK = 64 };
/* Operands that fit in the last-level cache arrive sooner without prefetches. */
enum { MIN_STEPS_TO_PREFETCH = 3, MIN_BYTES_TO_PREFETCH = 8 << 20 };

typedef struct {
  Program *program;
  const Schedule *schedule;
  const Tiling *tiling;
  char *const *data; /* where each operand begins */
  int64_t tiles_per_task, scratch_per_thread;
  char *scratch;
  bool prefetches;
} Run;

/* The tile that a thread is at. */
typedef struct {
  Program *program;
  const Listing *listing;
  const Tile *tile;
  char *const *origins; /* where it begins in each operand */
  char *scratch;
  int64_t index, position; /* of its first item: along the first axis, and along the reduced ones */
  /* For each step that gathers into a kept slot: where the items that it holds came from. A lone tile has none. */
  const char **gathered;
} Cursor;

static void measure_tile(const Program *p, Tile *tile) {
  tile->outer = tile->length = tile->inner = 1;
  for (int axis = 0; axis < p->ndim; axis++) {
    *(axis < p->from ? &tile->outer : axis < p->to ? &tile->length : &tile->inner) *= tile->lengths[axis];
  }
}

void cut_tiles(const Program *p, Tiling *tiling) {
  int64_t *lengths = tiling->full.lengths;
  tiling->count = 1;
  for (int axis = 0; axis < p->ndim; axis++) {
    lengths[axis] = min(lengths[axis], p->shape[axis]);
    tiling->count *= tiling->grid[axis] = ceil_divide(p->shape[axis], lengths[axis]);
  }
  measure_tile(p, &tiling->full);
}

INLINED char *address_of(const Cursor *c, int slot) {
  return slot < c->program->operand_count ? c->origins[slot] : c->scratch + c->listing->slots[slot].offset;
}

/* In bytes. */
INLINED int64_t stride_of(const Cursor *c, int slot, int axis) {
  const Program *p = c->program;
  const Slot *own = &c->listing->slots[slot];
  if (has_axis(own->collapsed, axis)) return 0;
  if (slot < p->operand_count) return p->operands[slot].strides[axis];
  int64_t stride = own->item_size;
  while (++axis < p->ndim) stride *= has_axis(own->collapsed, axis) ? 1 : c->tile->lengths[axis];
  return stride;
}

static void run_copy(const Cursor *c, const Step *step) {
  const Slot *target = &c->listing->slots[step->slots[1]];
  const char *source = address_of(c, step->slots[0]);
  if (c->gathered && target->is_kept) {
    const char **held = &c->gathered[step - c->listing->steps];
    if (*held == source) return;
    *held = source;
  }
  int64_t from[MAX_TILE_AXES], to[MAX_TILE_AXES], lengths[MAX_TILE_AXES];
  int last = -1;
  for (int axis = 0; axis < c->program->ndim; axis++) {
    const int64_t length = c->tile->lengths[axis];
    if (length == 1 || has_axis(target->collapsed, axis)) continue;
    const int64_t read = stride_of(c, step->slots[0], axis), written = stride_of(c, step->slots[1], axis);
    if (last >= 0 && from[last] == read * length && to[last] == written * length) lengths[last] *= length;
    else lengths[++last] = length;
    from[last] = read, to[last] = written;
  }
  if (last < 0) last = 0, lengths[0] = 1, from[0] = to[0] = 0;
  copy_box(address_of(c, step->slots[1]), to, source, from, lengths, last + 1, target->item_size);
}

INLINED void run_kernel(const Cursor *c, const Step *step) {
  Program *p = c->program;
  const Kernel *kernel = step->kernel;
  const Tile *tile = c->tile;
  char *arguments[MAX_ARGUMENTS];
  for (int i = 0; i < step->count; i++) arguments[i] = address_of(c, step->slots[i]);
  Extent extent;
  extent.failed = &p->failed;
  if (kernel->template == MAP) {
    const bool is_reduced = c->listing->slots[step->slots[step->inputs]].collapsed;
    extent.length = tile->outer * tile->inner * (is_reduced ? 1 : tile->length);
    extent.first = c->index;
    for (int i = step->inputs - kernel->tables; i < step->inputs; i++) {
      extent.table_lengths[i] = p->operands[step->slots[i]].table_length;
    }
  } else {
    extent.outer = tile->outer, extent.length = tile->length, extent.inner = tile->inner;
    extent.first = c->position;
    extent.is_in_order = p->is_in_order;
    for (int i = 0; i < step->inputs; i++) {
      const int slot = step->slots[i];
      const bool has_gaps = slot < p->operand_count && !p->operands[slot].is_dense;
      extent.row_strides[i] = has_gaps ? p->operands[slot].row_stride : tile->inner;
    }
  }
  kernel->loop(arguments, &extent);
}

static int64_t columns_of(const Program *p, const Tile *tile, const Loop *loop) {
  int64_t columns = 1;
  for (int axis = loop->split; axis < p->ndim; axis++) columns *= tile->lengths[axis];
  return columns;
}

/* Calls a loop for each place along the axes from `axis` on that are neither its rows nor its columns. */
static void run_planes(const Cursor *c, const Step *step, char *const *starts, int axis) {
  const Loop *loop = step->loop;
  const int64_t *lengths = c->tile->lengths;
  while (axis < loop->split && (axis == loop->row_axis || lengths[axis] == 1)) axis++;
  if (axis == loop->split) {
    Frame *frame = (Frame *)c->scratch;
    for (int i = 0; i < step->count; i++) frame->streams[i].at = starts[i];
    frame->rows = loop->row_axis == NONE ? 1 : lengths[loop->row_axis];
    ((CompiledFunction *)(c->program->compiled->code + loop->routine.entry))(frame);
    return;
  }
  char *moved[step->count];
  for (int64_t at = 0; at < lengths[axis]; at++) {
    for (int i = 0; i < step->count; i++) moved[i] = starts[i] + at * stride_of(c, step->slots[i], axis);
    run_planes(c, step, moved, axis + 1);
  }
}

static void run_loop(const Cursor *c, const Step *step) {
  const Loop *loop = step->loop;
  Frame *frame = (Frame *)c->scratch;
  set_columns(frame, &loop->routine, columns_of(c->program, c->tile, loop));
  char *starts[step->count];
  for (int i = 0; i < step->count; i++) {
    starts[i] = address_of(c, step->slots[i]);
    frame->streams[i].row_stride = loop->row_axis == NONE ? 0 : stride_of(c, step->slots[i], loop->row_axis);
  }
  for (int i = step->count - loop->total_count; i < step->count; i++) {
    memset(starts[i], 0, c->tile->outer * c->tile->inner * c->listing->slots[step->slots[i]].item_size);
  }
  run_planes(c, step, starts, 0);
}

INLINED void run_step(const Cursor *c, const Step *step) {
  if (step->kernel) run_kernel(c, step);
  else if (step->loop) run_loop(c, step);
  else run_copy(c, step);
}

INLINED void run_steps(const Cursor *c) {
  for (int s = 0; s < c->listing->step_count; s++) run_step(c, &c->listing->steps[s]);
}

static int streamed_size(const Program *p, int slot) {
  return p->operands[slot].is_streamed ? p->given.slots[slot].item_size : 0;
}

static int streamed_sizes(const Program *p) {
  int total = 0;
  for (int slot = 0; slot < p->operand_count; slot++) total += streamed_size(p, slot);
  return total;
}

/* A step touches only some of the operands, so the processor would fetch each in turn and then sit computing. Instead
 * every step asks for its share of what follows this tile in the operands. A prefetch never faults. */
static void run_steps_and_prefetch(const Cursor *c) {
  const Program *p = c->program;
  const int steps = c->listing->step_count;
  const int64_t items = c->tile->outer * c->tile->length * c->tile->inner, share = items * streamed_sizes(p) / steps;
  uintptr_t next = 0, end = 0;
  for (int s = 0, slot = 0; s < steps; s++) {
    for (int64_t done = 0; done < share; done += CACHE_LINE, next += CACHE_LINE) {
      for (; next >= end && slot < p->operand_count; slot++) {
        next = (uintptr_t)c->origins[slot] + items * streamed_size(p, slot);
        end = next + items * streamed_size(p, slot);
      }
      __builtin_prefetch((void *)next);
    }
    run_step(c, &c->listing->steps[s]);
  }
}

static int axis_of_rank(const Run *run, int rank) {
  const int fastest = run->schedule->fastest_axis;
  return rank == run->program->ndim - 1 ? fastest : rank + (rank >= fastest);
}

static void move_cursor(Cursor *c, char **origins, const Tiling *tiling, int axis, int64_t tiles) {
  const Program *p = c->program;
  int64_t items = tiles * tiling->full.lengths[axis];
  for (int slot = 0; slot < p->operand_count; slot++) {
    origins[slot] += (has_axis(p->given.slots[slot].collapsed, axis) ? tiles : items) * p->operands[slot].strides[axis];
  }
  if (axis == 0) c->index += items;
  if (!has_axis(p->reduced, axis)) return;
  while (++axis < p->to) items *= p->shape[axis];
  c->position += items;
}

/* The axes along which the tile at a place is cut short. Tiles that agree in these have the same lengths. */
static Axes short_axes(const Program *p, const Tiling *tiling, const int64_t *place) {
  Axes axes = 0;
  for (int axis = 0; axis < p->ndim; axis++) {
    axes |= (Axes)((place[axis] + 1) * tiling->full.lengths[axis] > p->shape[axis]) << axis;
  }
  return axes;
}

static const Tile *describe_edge(const Program *p, const Tiling *tiling, Axes axes, Tile *edge) {
  for (int axis = 0; axis < p->ndim; axis++) {
    const int64_t full = tiling->full.lengths[axis];
    edge->lengths[axis] = has_axis(axes, axis) ? p->shape[axis] % full : full;
  }
  measure_tile(p, edge);
  return edge;
}

/* Whether some loop would find less than a vector in each row. */
static bool is_too_narrow(const Program *p, const Tile *tile) {
  for (int i = 0; p->compiled && i < p->compiled->loop_count; i++) {
    if (columns_of(p, tile, &p->compiled->loops[i]) < p->compiled->loops[i].routine.lanes) return true;
  }
  return false;
}

static void run_task(const void *context, int64_t task, int thread) {
  const Run *run = context;
  Program *p = run->program;
  const Tiling *tiling = run->tiling;
  char *origins[MAX_OPERANDS];
  memcpy(origins, run->data, p->operand_count * sizeof *origins);
  Cursor c = {p, .origins = origins, .scratch = run->scratch + thread * run->scratch_per_thread, .position = p->first};
  int64_t place[MAX_TILE_AXES], rest = task * run->tiles_per_task;
  int64_t left = min(run->tiles_per_task, tiling->count - rest);
  for (int rank = p->ndim - 1; rank >= 0; rank--) {
    const int axis = axis_of_rank(run, rank);
    move_cursor(&c, origins, tiling, axis, place[axis] = rest % tiling->grid[axis]);
    rest /= tiling->grid[axis];
  }
  const char *gathered[MAX_SCHEDULED_STEPS];
  Tile edge;
  for (Axes described = ~(Axes)0;;) {
    const Axes axes = short_axes(p, tiling, place);
    if (axes != described) {
      described = axes;
      c.tile = axes ? describe_edge(p, tiling, axes, &edge) : &tiling->full;
      c.listing = is_too_narrow(p, c.tile) ? &p->stepwise.listing : &run->schedule->listing;
      c.gathered = memset(gathered, 0, c.listing->step_count * sizeof *gathered);
    }
    if (run->prefetches) run_steps_and_prefetch(&c);
    else run_steps(&c);
    if (--left == 0) return;
    for (int rank = p->ndim - 1;; rank--) {
      const int axis = axis_of_rank(run, rank);
      const int64_t tiles = place[axis] + 1 < tiling->grid[axis] ? 1 : -place[axis];
      if (tiles != 0) move_cursor(&c, origins, tiling, axis, tiles);
      if ((place[axis] += tiles) > 0) break;
    }
  }
}

/* Joins up to `count` tiles into one. An edge tile that is too narrow for a loop is still no larger than before. */
static void join_tiles(const Program *p, int axis, int64_t count, Tiling *joined) {
  memcpy(joined->full.lengths, p->tiling.full.lengths, p->ndim * sizeof(int64_t));
  for (; axis >= 0 && count > 1; axis--) {
    joined->full.lengths[axis] *= min(count, p->tiling.grid[axis]);
    count /= p->tiling.grid[axis];
  }
  cut_tiles(p, joined);
}

static void run_tiles(Job *job, Engine *engine, Program *p, const Schedule *schedule, char *const *data) {
  const Tiling *tiling = &p->tiling;
  Run run = {p, schedule, tiling, data, .scratch_per_thread = max(schedule->scratch_size, p->stepwise.scratch_size)};
  const int64_t inseparable = p->scans ? tiling->grid[1] : 1;
  const int threads = threads_for(schedule->nanoseconds, min(engine->threads, tiling->count / inseparable));
  run.scratch = reserve_scratch(job, engine, threads * run.scratch_per_thread);
  if (job->error) return;
  run.tiles_per_task =
      threads == 1 ? tiling->count : min(ceil_divide(tiling->count, threads * TASKS_PER_THREAD), MAX_TILES_PER_TASK);
  run.tiles_per_task = round_up(run.tiles_per_task, inseparable);
  run.prefetches = min(p->given.step_count, schedule->listing.step_count) >= MIN_STEPS_TO_PREFETCH &&
                   (double)p->items * streamed_sizes(p) >= MIN_BYTES_TO_PREFETCH;
  Tiling joined;
  if (schedule->growth_axis != NONE) {
    join_tiles(p, schedule->growth_axis, run.tiles_per_task, &joined);
    run.tiling = &joined;
    run.tiles_per_task = 1;
  }
  run_tasks(run_task, &run, ceil_divide(run.tiling->count, run.tiles_per_task), threads);
}

static Program *read_ticket(Job *job, const Engine *engine) {
  const int64_t ticket = read_integer(job, 0, MAX_SAFE_INTEGER);
  Program *p = engine->programs[ticket % MAX_PROGRAMS];
  return p && p->ticket == ticket ? p : NULL;
}

/* It tries only once. */
static void compile_program(Program *p) {
  if (p->nanoseconds_until_compiled == __builtin_inf()) return;
  p->nanoseconds_until_compiled = __builtin_inf();
  p->compiled = compile_loops(p);
}

void run_program(Job *job, Engine *engine) {
  Program *p = read_ticket(job, engine);
  if (!p) {
    job->answer = UNPREPARED;
    return;
  }
  char *data[MAX_OPERANDS];
  for (int slot = 0; slot < p->operand_count; slot++) {
    const Layout *layout = &p->operands[slot];
    data[slot] = locate(job, slot, read_integer(job, 0, MAX_SAFE_INTEGER), layout->alignment, layout->reach);
  }
  if (job->error) return;
  if ((p->nanoseconds_until_compiled -= p->stepwise.nanoseconds) < 0) compile_program(p);
  const Schedule *schedule = p->compiled ? &p->compiled->schedule : &p->stepwise;
  p->failed = 0;
  if (p->tiling.count > 1) {
    run_tiles(job, engine, p, schedule, data);
  } else {
    char *scratch = reserve_scratch(job, engine, schedule->scratch_size);
    if (!job->error) run_steps(&(Cursor){p, &schedule->listing, &p->tiling.full, data, scratch, .position = p->first});
  }
  if (p->failed) job->answer = CHECK_FAILED;
}

void inspect_program(Job *job, Engine *engine) {
  Program *p = read_ticket(job, engine);
  require(job, p, "no program has that ticket");
  if (job->error) return;
  compile_program(p);
  if (!p->compiled) return;
  job->answer = p->compiled->code_size;
  const size_t size = job->buffer_count > 0 ? min(job->answer, job->buffers[0].size) : 0;
  if (size > 0) memcpy(job->buffers[0].data, p->compiled->code, size);
}
