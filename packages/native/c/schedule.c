/* Decides where each slot of a program lies. A kernel needs dense slots, so an operand that is not dense is gathered
 * into scratch memory before its first use, or scattered from there once it is written. */
#include <stdlib.h>

#include "program.h"

enum { NONE = -1 };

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

static int add_slot(Listing *listing, int item_size, Axes collapsed) {
  listing->slots[listing->slot_count] = (Slot){.collapsed = collapsed, .item_size = item_size};
  return listing->slot_count++;
}

static void add_copy(Listing *listing, int source, int target) {
  int16_t *slots = add_step(listing, NULL, 1, 2)->slots;
  slots[0] = source, slots[1] = target;
}

/* Whether an operand's items along some axes are evenly spaced in every tile. If there are several, it sets `stride`. */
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

static bool is_dense_from(const Program *p, int slot, int from) {
  const int64_t size = p->given.slots[slot].item_size;
  int64_t stride = size;
  return lies_evenly(p, slot, from, p->ndim, &stride) && stride == size;
}

static void study_layout(Program *p, int slot) {
  Layout *layout = &p->operands[slot];
  layout->is_dense = is_table(p, slot) || is_dense_from(p, slot, 0);
  if (layout->is_dense || !p->is_in_order) return;
  layout->has_dense_rows = is_dense_from(p, slot, p->to) && lies_evenly(p, slot, 0, p->to, &layout->row_stride);
  layout->row_stride /= p->given.slots[slot].item_size;
}

/* Whether one tile and the next may cover the same items of a slot. */
static bool recurs(const Program *p, int slot) {
  if (slot >= p->input_count) return false;
  for (int axis = 0; axis < p->ndim; axis++) {
    if (p->tiling.grid[axis] > 1 && p->operands[slot].strides[axis] == 0) return true;
  }
  return false;
}

/* `twins` has the dense copy of each operand, or NONE while there is none. */
static void place_step(const Program *p, Listing *listing, const Step *step, int16_t *twins) {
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

static int64_t items_in(const Program *p, const int64_t *lengths, Axes collapsed) {
  int64_t items = 1;
  for (int axis = 0; axis < p->ndim; axis++) items *= has_axis(collapsed, axis) ? 1 : lengths[axis];
  return items;
}

static int64_t bytes_of(const Program *p, const Slot *slot) {
  return round_up(items_in(p, p->tiling.full.lengths, slot->collapsed) * slot->item_size, CACHE_LINE);
}

/* Gives each temporary the memory of the latest one of its size that is dead, which is likeliest to be in the cache. */
static void assign_scratch(const Program *p, Schedule *schedule) {
  const Listing *listing = &schedule->listing;
  Slot *slots = listing->slots;
  int16_t last_use[MAX_SCHEDULED_SLOTS], dead[MAX_SCHEDULED_SLOTS];
  int dead_count = 0;
  for (int s = 0; s < listing->step_count; s++) {
    for (int i = 0; i < listing->steps[s].count; i++) last_use[listing->steps[s].slots[i]] = s;
  }
  for (int s = 0; s < listing->step_count; s++) {
    const Step *step = &listing->steps[s];
    const int last = step->slots[step->count - 1];
    slots[last].is_kept = last >= p->operand_count &&
                          (step->kernel ? step->kernel->template == SCAN : recurs(p, step->slots[0]));
    /* A map may write exactly on top of an input. */
    const bool is_map = step->kernel && step->kernel->template == MAP;
    for (int is_before = 1; is_before >= 0; is_before--) {
      for (int i = 0; i < step->count; i++) {
        const int slot = step->slots[i];
        if (slot < p->operand_count || slots[slot].is_kept || last_use[slot] != s) continue;
        if (is_before && !(is_map && i < step->inputs && slots[slot].item_size == slots[last].item_size)) continue;
        dead[dead_count++] = slot;
        last_use[slot] = NONE;
      }
      for (int i = step->inputs; is_before && i < step->count; i++) {
        if (step->slots[i] < p->operand_count) continue;
        Slot *slot = &slots[step->slots[i]];
        const int64_t bytes = bytes_of(p, slot);
        int at = slot->is_kept ? NONE : dead_count - 1;
        while (at != NONE && bytes_of(p, &slots[dead[at]]) != bytes) at--;
        if (at == NONE) {
          slot->offset = schedule->scratch_size;
          schedule->scratch_size += bytes;
          continue;
        }
        slot->offset = slots[dead[at]].offset;
        for (dead_count--; at < dead_count; at++) dead[at] = dead[at + 1];
      }
    }
  }
}

static double estimate_nanoseconds(const Program *p, const Listing *listing) {
  double total = 0;
  for (int s = 0; s < listing->step_count; s++) {
    const Step *step = &listing->steps[s];
    Axes collapsed = ~(Axes)0;
    for (int i = 0; i < step->count; i++) {
      const Slot *slot = &listing->slots[step->slots[i]];
      if (is_table(p, step->slots[i])) continue;
      collapsed &= slot->collapsed;
      /* A slot in scratch memory is charged once, to the step that writes it. */
      if (i < step->inputs && step->slots[i] >= p->operand_count) continue;
      total += items_in(p, p->tiling.full.lengths, slot->collapsed) * slot->item_size * NANOSECONDS_PER_BYTE;
    }
    if (step->kernel) total += items_in(p, p->tiling.full.lengths, collapsed) * step->kernel->cost * NANOSECONDS_PER_OPERATION;
  }
  return total * p->items / items_in(p, p->tiling.full.lengths, 0);
}

bool schedule_steps(Program *p) {
  const Listing *given = &p->given;
  Listing *listing = &p->stepwise.listing;
  const int extra = p->operand_count;
  if (!allocate_listing(listing, given->slot_count + extra, given->step_count + extra, given->argument_count + 2 * extra)) {
    return false;
  }
  for (int slot = 0; slot < given->slot_count; slot++) listing->slots[listing->slot_count++] = given->slots[slot];
  int16_t twins[MAX_OPERANDS];
  for (int slot = 0; slot < p->operand_count; slot++) {
    study_layout(p, slot);
    twins[slot] = NONE;
  }
  for (int s = 0; s < given->step_count; s++) place_step(p, listing, &given->steps[s], twins);
  assign_scratch(p, &p->stepwise);
  p->stepwise.nanoseconds = estimate_nanoseconds(p, listing);
  return true;
}
