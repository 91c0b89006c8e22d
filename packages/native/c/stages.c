/* Puts each step in the earliest stage that its inputs allow, so that a program has as few loops as it can. */
#include "stages.h"

/* A longer loop would not fit the cache of decoded instructions. */
enum { MAX_LOOP_INSTRUCTIONS = 1500 };
/* Each row of a sum waits for the totals that the row before has stored. */
enum { MIN_SUMMED_COLUMNS = 32 };
/* What it costs to hand values from one loop to the next, in the additions that would take as long. */
enum { BREAK_COST = 8 };

/* A sum can join a loop if it runs down whole vectors of columns. */
int least_width(const Program *p, const Step *step) {
  const Slot *output = &p->given.slots[output_of(step)];
  if (output->collapsed && !reduces(step)) return NONE;
  if (!step->kernel) return __builtin_ctz(min(output->item_size, 1 << (WIDTHS - 1)));
  for (int width = 0; width < WIDTHS; width++) {
    if (!snippets_of(p, step)->item[width]) continue;
    const int lanes = p->isa.snippets->vector_bytes >> width;
    return !reduces(step) || p->tiling.full.inner >= max(lanes, MIN_SUMMED_COLUMNS) ? width : NONE;
  }
  return NONE;
}

static void forward_copies(Staging *staging) {
  const Program *p = staging->program;
  const Listing *given = &p->given;
  int16_t origins[MAX_SLOTS];
  bool is_needed[MAX_SLOTS];
  for (int slot = 0; slot < given->slot_count; slot++) origins[slot] = slot, is_needed[slot] = slot < p->operand_count;
  for (const Step *step = given->steps; step < given->steps + given->step_count; step++) {
    if (!step->kernel) origins[output_of(step)] = origins[step->slots[0]];
    else if (least_width(p, step) == NONE) for (int i = 0; i < step->inputs; i++) is_needed[step->slots[i]] = true;
  }
  for (const Step *step = given->steps; step < given->steps + given->step_count; step++) {
    if (!step->kernel && !is_needed[output_of(step)]) continue;
    const int forwarded = !step->kernel || least_width(p, step) != NONE ? step->inputs : 0;
    int16_t *slots = staging->arguments[staging->step_count];
    for (int i = 0; i < step->count; i++) slots[i] = i < forwarded ? origins[step->slots[i]] : step->slots[i];
    staging->steps[staging->step_count++] = (Step){step->kernel, step->inputs, step->count, slots};
  }
}

/* The first loop from `stage` on that has room for a step, and would not be much slowed by its wider lanes. */
static int join_loop(Staging *staging, const Step *step, int width, int stage) {
  const Program *p = staging->program;
  const Snippet *snippet = &p->isa.snippets->snippets[step->kernel ? snippets_of(p, step)->item[width] : 0];
  for (;; stage += 2) {
    Stage *loop = &staging->stages[stage];
    const int waste = width > loop->width ? loop->cost - (loop->cost >> (width - loop->width)) : 0;
    if (waste > BREAK_COST || loop->instructions + snippet->count > MAX_LOOP_INSTRUCTIONS) continue;
    *loop = (Stage){max(loop->width, width), loop->instructions + snippet->count, loop->cost + snippet->cost};
    return stage;
  }
}

static void assign_stages(Staging *staging) {
  for (int s = 0; s < staging->step_count; s++) {
    const Step *step = &staging->steps[s];
    /* The last step may overwrite an input, so it stays the last. */
    int stage = s == staging->step_count - 1 ? max(staging->last_stage, 1) : 1;
    for (int i = 0; i < step->inputs; i++) stage = max(stage, staging->written_in[step->slots[i]]);
    const int width = least_width(staging->program, step);
    stage = width == NONE ? stage | 1 : join_loop(staging, step, width, round_up(stage, 2));
    for (int i = 0; i < step->inputs; i++) {
      staging->last_read_in[step->slots[i]] = max(staging->last_read_in[step->slots[i]], stage);
    }
    /* A total is complete only after its loop. */
    for (int i = step->inputs; i < step->count; i++) staging->written_in[step->slots[i]] = stage | reduces(step);
    staging->stage_of_step[s] = stage;
    staging->last_stage = max(staging->last_stage, stage);
  }
}

void stage_steps(Staging *staging, const Program *p) {
  staging->program = p;
  forward_copies(staging);
  assign_stages(staging);
}

void find_group(const Staging *staging, int stage, Group *group) {
  const Program *p = staging->program;
  group->stage = &staging->stages[stage];
  group->step_count = group->count = group->total_count = 0;
  for (int s = 0; s < staging->step_count; s++) {
    if (staging->stage_of_step[s] == stage) group->steps[group->step_count++] = &staging->steps[s];
  }
  for (int slot = 0; slot < p->given.slot_count; slot++) group->stream_of[slot] = NONE;
  for (int s = 0; s < group->step_count; s++) {
    for (int i = 0; i < group->steps[s]->inputs; i++) {
      const int slot = group->steps[s]->slots[i];
      if (staging->written_in[slot] == stage || group->stream_of[slot] != NONE) continue;
      group->slots[group->stream_of[slot] = group->count++] = slot;
    }
  }
  group->inputs = group->count;
  for (int totals = 0; totals <= 1; totals++) {
    for (int s = 0; s < group->step_count; s++) {
      const int slot = output_of(group->steps[s]);
      const bool is_stored = slot < p->operand_count || staging->last_read_in[slot] > stage;
      if (!is_stored || reduces(group->steps[s]) != totals) continue;
      group->slots[group->stream_of[slot] = group->count++] = slot;
      group->total_count += totals;
    }
  }
}
