/* Decides where each slot of a program lies. A kernel needs dense slots, so an operand that is not dense is gathered
 * into scratch memory before its first use, or scattered from there once it is written. */
#include <stdlib.h>

#include "program.h"

bool allocate_listing(Listing *listing, int slots, int steps, int arguments) {
  *listing = (Listing){.slots = malloc(slots * sizeof(Slot) + steps * sizeof(Step) + arguments * sizeof(int16_t))};
  if (!listing->slots) return false;
  listing->steps = (Step *)(listing->slots + slots);
  listing->arguments = (int16_t *)(listing->steps + steps);
  return true;
}

void free_listing(Listing *listing) { free(listing->slots); }

Step *add_step(Listing *listing, const Kernel *kernel, int inputs, int count) {
  Step *step = &listing->steps[listing->step_count++];
  *step = (Step){kernel, inputs, count, listing->arguments + listing->argument_count};
  listing->argument_count += count;
  return step;
}

int add_slot(Listing *listing, int item_size, Axes collapsed) {
  listing->slots[listing->slot_count] = (Slot){.collapsed = collapsed, .item_size = item_size};
  return listing->slot_count++;
}

void add_copy(Listing *listing, int source, int target) {
  int16_t *slots = add_step(listing, NULL, 1, 2)->slots;
  slots[0] = source, slots[1] = target;
}

/* Whether an operand's items along some axes are evenly spaced in every tile. Sets `stride` if there are several. */
static bool lies_evenly(const Program *p, int slot, int from, int to, int64_t *stride) {
  const int64_t *tile = p->tiling.full.lengths, *strides = p->operands[slot].strides;
  for (int axis = to - 1, after = NONE; axis >= from; axis--) {
    if (tile[axis] == 1 || has_axis(p->given.slots[slot].collapsed, axis)) continue;
    if (after == NONE) *stride = strides[axis];
    else if (strides[axis] != strides[after] * tile[after] || p->shape[after] % tile[after] != 0) return false;
    after = axis;
  }
  return true;
}

bool is_dense_from(const Program *p, int slot, int from) {
  const int64_t size = p->given.slots[slot].item_size;
  int64_t stride = size;
  return lies_evenly(p, slot, from, p->ndim, &stride) && stride == size;
}

Axes still_axes(const Program *p, const Listing *listing, int slot) {
  Axes axes = listing->slots[slot].collapsed;
  for (int axis = 0; slot < p->input_count && axis < p->ndim; axis++) {
    if (p->operands[slot].strides[axis] == 0) axes |= (Axes)1 << axis;
  }
  return axes;
}

bool recurs(const Program *p, int slot) {
  if (slot >= p->input_count) return false;
  for (int axis = 0; axis < p->ndim; axis++) {
    if (p->tiling.grid[axis] > 1 && p->operands[slot].strides[axis] == 0) return true;
  }
  return false;
}

static void study_layout(Program *p, int slot) {
  Layout *layout = &p->operands[slot];
  layout->is_dense = is_table(p, slot) || is_dense_from(p, slot, 0);
  layout->is_streamed = layout->is_dense && !p->given.slots[slot].collapsed && !recurs(p, slot);
  if (layout->is_dense || !p->is_in_order) return;
  layout->has_dense_rows = is_dense_from(p, slot, p->to) && lies_evenly(p, slot, 0, p->to, &layout->row_stride);
  layout->row_stride /= p->given.slots[slot].item_size;
}

void place_step(Scheduler *scheduler, const Step *step) {
  const Program *p = scheduler->program;
  Listing *listing = scheduler->listing;
  int16_t *twins = scheduler->twins;
  const Kernel *kernel = step->kernel;
  int16_t slots[MAX_ARGUMENTS];
  for (int i = 0; i < step->count; i++) {
    const int slot = slots[i] = step->slots[i];
    if (!kernel || slot >= p->operand_count || p->operands[slot].is_dense) continue;
    if (kernel->template == REDUCE && i < step->inputs && p->operands[slot].has_dense_rows) continue;
    if (twins[slot] == NONE) {
      twins[slot] = add_slot(listing, listing->slots[slot].item_size, listing->slots[slot].collapsed);
      if (i < step->inputs) add_copy(listing, slot, twins[slot]);
    }
    slots[i] = twins[slot];
  }
  const Step *placed = add_step(listing, kernel, step->inputs, step->count);
  for (int i = 0; i < step->count; i++) placed->slots[i] = slots[i];
  for (int i = step->inputs; i < step->count; i++) {
    if (slots[i] != step->slots[i]) add_copy(listing, slots[i], step->slots[i]);
  }
}

int64_t items_in(const Program *p, Axes collapsed) {
  int64_t items = 1;
  for (int axis = 0; axis < p->ndim; axis++) items *= has_axis(collapsed, axis) ? 1 : p->tiling.full.lengths[axis];
  return items;
}

static int64_t bytes_of(const Program *p, const Slot *slot) {
  return round_up(items_in(p, slot->collapsed) * slot->item_size, CACHE_LINE);
}

/* The temporaries that are dead, in the order that they died, and the last step to use each of the others. */
typedef struct {
  int dead_count;
  int16_t dead[MAX_SCHEDULED_SLOTS], last_use[MAX_SCHEDULED_SLOTS];
} Liveness;

static void retire(const Program *p, const Listing *listing, Liveness *liveness, int slot, int step) {
  if (slot < p->operand_count || listing->slots[slot].is_kept || liveness->last_use[slot] != step) return;
  liveness->dead[liveness->dead_count++] = slot;
  liveness->last_use[slot] = NONE;
}

/* Gives a temporary the memory of the latest one of its size to die, which is the likeliest to be in the cache. */
static void find_memory(const Program *p, Schedule *schedule, Liveness *liveness, Slot *slot) {
  const Slot *slots = schedule->listing.slots;
  const int64_t bytes = bytes_of(p, slot);
  int16_t *dead = liveness->dead;
  int at = slot->is_kept ? NONE : liveness->dead_count - 1;
  while (at != NONE && bytes_of(p, &slots[dead[at]]) != bytes) at--;
  if (at == NONE) {
    slot->offset = schedule->scratch_size;
    schedule->scratch_size += bytes;
    return;
  }
  slot->offset = slots[dead[at]].offset;
  for (liveness->dead_count--; at < liveness->dead_count; at++) dead[at] = dead[at + 1];
}

static void assign_scratch(const Program *p, Schedule *schedule) {
  const Listing *listing = &schedule->listing;
  Slot *slots = listing->slots;
  Liveness liveness;
  liveness.dead_count = 0;
  for (int s = 0; s < listing->step_count; s++) {
    for (int i = 0; i < listing->steps[s].count; i++) liveness.last_use[listing->steps[s].slots[i]] = s;
  }
  for (int s = 0; s < listing->step_count; s++) {
    const Step *step = &listing->steps[s];
    const int last = step->slots[step->count - 1];
    const bool carries_over = step->kernel ? step->kernel->template == SCAN : !step->loop && recurs(p, step->slots[0]);
    slots[last].is_kept = carries_over && last >= p->operand_count;
    /* A map may write exactly on top of an input. */
    for (int i = 0; step->kernel && step->kernel->template == MAP && i < step->inputs; i++) {
      if (slots[step->slots[i]].item_size == slots[last].item_size) retire(p, listing, &liveness, step->slots[i], s);
    }
    for (int i = step->inputs; i < step->count; i++) {
      if (step->slots[i] >= p->operand_count) find_memory(p, schedule, &liveness, &slots[step->slots[i]]);
    }
    for (int i = 0; i < step->count; i++) retire(p, listing, &liveness, step->slots[i], s);
  }
}

static double nanoseconds_per_tile(const Program *p, const Listing *listing, const Step *step) {
  enum { FOR_CALL = 5 };
  double total = FOR_CALL;
  Axes collapsed = ~(Axes)0;
  for (int i = 0; i < step->count; i++) {
    const Slot *slot = &listing->slots[step->slots[i]];
    if (is_table(p, step->slots[i])) continue;
    collapsed &= slot->collapsed;
    /* A slot in scratch memory is charged once, to the step that writes it. */
    if (i < step->inputs && step->slots[i] >= p->operand_count) continue;
    total += items_in(p, still_axes(p, listing, step->slots[i])) * slot->item_size * NANOSECONDS_PER_BYTE;
  }
  if (step->loop) return total + items_in(p, 0) * step->loop->nanoseconds_per_item;
  return total + (step->kernel ? items_in(p, collapsed) * step->kernel->cost * NANOSECONDS_PER_OPERATION : 0);
}

/* Tiles exist to keep scratch memory in the cache, and transposed copies too. One step on operands alone needs none,
 * so long as what is known of how they lie holds for longer rows. */
static int find_growth_axis(const Program *p, const Listing *listing) {
  const Step *step = &listing->steps[0];
  if (listing->step_count != 1 || p->reduced || (!step->loop && p->ndim > 1)) return NONE;
  for (int i = 0; i < step->count; i++) {
    if (step->slots[i] >= p->operand_count) return NONE;
  }
  const int split = step->loop ? step->loop->split : 0;
  for (int axis = split + 1; axis < p->ndim; axis++) {
    if (p->tiling.grid[axis] > 1) return NONE;
  }
  return p->tiling.full.lengths[split] > 1 ? split : NONE;
}

/* The bytes that need not be gathered again after a move along an axis. */
static int64_t bytes_kept_along(const Program *p, const Listing *listing, int axis) {
  int64_t bytes = 0;
  for (const Step *step = listing->steps; step < listing->steps + listing->step_count; step++) {
    if (step->kernel || step->loop || !listing->slots[step->slots[1]].is_kept) continue;
    if (p->operands[step->slots[0]].strides[axis] == 0) bytes += bytes_of(p, &listing->slots[step->slots[1]]);
  }
  return bytes;
}

/* Row-major order suits the operands that are new to each tile. Another axis wins if it spares more gathering. */
static int find_fastest_axis(const Program *p, const Listing *listing) {
  if (p->scans) return 1;
  int fastest = p->ndim - 1;
  while (fastest > 0 && p->tiling.grid[fastest] == 1) fastest--;
  int64_t most = bytes_kept_along(p, listing, fastest);
  for (int slot = 0; slot < p->operand_count; slot++) most += recurs(p, slot) ? 0 : bytes_of(p, &listing->slots[slot]);
  for (int axis = fastest - 1; axis >= 0; axis--) {
    const int64_t bytes = p->tiling.grid[axis] > 1 ? bytes_kept_along(p, listing, axis) : 0;
    if (bytes > most) most = bytes, fastest = axis;
  }
  return fastest;
}

bool begin_schedule(Scheduler *scheduler, const Program *p, Schedule *schedule, int copies) {
  const Listing *given = &p->given;
  Listing *listing = scheduler->listing = &schedule->listing;
  scheduler->program = p;
  const int arguments = given->argument_count + 2 * copies;
  if (!allocate_listing(listing, given->slot_count + copies, given->step_count + copies, arguments)) return false;
  for (int slot = 0; slot < given->slot_count; slot++) listing->slots[listing->slot_count++] = given->slots[slot];
  for (int slot = 0; slot < p->operand_count; slot++) scheduler->twins[slot] = NONE;
  return true;
}

void finish_schedule(const Program *p, Schedule *schedule) {
  const Listing *listing = &schedule->listing;
  assign_scratch(p, schedule);
  for (int s = 0; s < listing->step_count; s++) {
    schedule->nanoseconds += nanoseconds_per_tile(p, listing, &listing->steps[s]);
  }
  schedule->nanoseconds *= (double)p->items / items_in(p, 0);
  schedule->fastest_axis = find_fastest_axis(p, listing);
  schedule->growth_axis = find_growth_axis(p, listing);
}

bool schedule_steps(Program *p) {
  Scheduler scheduler;
  if (!begin_schedule(&scheduler, p, &p->stepwise, p->operand_count)) return false;
  for (int slot = 0; slot < p->operand_count; slot++) study_layout(p, slot);
  for (int s = 0; s < p->given.step_count; s++) place_step(&scheduler, &p->given.steps[s]);
  finish_schedule(p, &p->stepwise);
  return true;
}
