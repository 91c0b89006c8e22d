/* Makes a program's second schedule, in which steps that have snippets are joined into compiled loops. A loop sees a
 * tile as rows of columns, and uses each operand where it lies if it can. */
#include <stdlib.h>

#include "stages.h"

/* Costs, in the additions that would take as long. */
enum { ROW_COST = 10, PLANE_COST = 80, GATHERED_ITEM_COST = 2, TRANSFER_COST = 2 };
static const double NANOSECONDS_PER_ADDITION = 0.12;

typedef struct {
  const Program *program;
  const SnippetSet *set;
  Staging staging;
  Scheduler scheduler;
  Code code;
} Compiler;

/* A loop does no better than copies alone, or than one kernel on slots that it can take as they are. */
static bool is_worth_a_loop(const Program *p, const Group *group) {
  bool has_kernel = false, needs_copy = false;
  for (int s = 0; s < group->step_count; s++) has_kernel |= group->steps[s]->kernel != NULL;
  for (int i = 0; i < group->count - group->total_count; i++) {
    const int slot = group->slots[i];
    const Layout *layout = slot < p->operand_count ? &p->operands[slot] : NULL;
    needs_copy |= p->given.slots[slot].collapsed != 0;
    needs_copy |= layout && !layout->is_dense && !(layout->has_dense_rows && group->total_count > 0);
  }
  return has_kernel && (group->step_count > 1 || needs_copy);
}

/* The axes from `from` on that have several items in a tile. */
static Axes long_axes(const Program *p, int from) {
  Axes axes = 0;
  for (int axis = from; axis < p->ndim; axis++) axes |= (Axes)(p->tiling.full.lengths[axis] > 1) << axis;
  return axes;
}

/* Whether a slot has one item for a whole row, or else its items in order, with columns from the axis `split` on. */
static bool suits_columns(const Program *p, int slot, int split) {
  const Axes columns = long_axes(p, split), still = still_axes(p, &p->given, slot) & columns;
  return still == columns || (still == 0 && (slot >= p->operand_count || is_dense_from(p, slot, split)));
}

/* What a slot that does not suit the columns keeps of its broadcasts when it is gathered. */
static Axes twin_axes(const Program *p, int slot, int split) {
  return still_axes(p, &p->given, slot) & (((Axes)1 << split) - 1);
}

/* Chooses the cheapest columns and lanes. Short rows take fewer lanes, or are gathered into longer ones. Gives the
 * width, or NONE if a whole tile is less than a vector. */
static int shape_loop(const Compiler *c, const Group *group, Loop *loop) {
  const Program *p = c->program;
  const int64_t *tile = p->tiling.full.lengths, items = items_in(p, 0);
  const int vector_cost = group->stage->cost + TRANSFER_COST * group->count;
  int best_width = NONE;
  double least = 0;
  int64_t columns = 1;
  for (int split = p->ndim - 1; split >= (group->total_count > 0 ? p->to : 0); split--) {
    if (tile[split] == 1) continue;
    columns *= tile[split];
    const Axes before = long_axes(p, 0) & ~long_axes(p, split);
    const int row_axis = before ? 63 - __builtin_clzll(before) : split - 1;
    const int64_t rows = items / columns;
    double overhead = rows * ROW_COST + (before ? rows / tile[row_axis] : 1) * PLANE_COST;
    for (int i = 0; i < group->count; i++) {
      const int slot = group->slots[i];
      if (suits_columns(p, slot, split) || recurs(p, slot)) continue;
      overhead += GATHERED_ITEM_COST * items_in(p, twin_axes(p, slot, split));
    }
    for (int width = group->stage->width; width < WIDTHS; width++) {
      const int lanes = c->set->vector_bytes >> width;
      const double work = rows * ceil_divide(columns, lanes) * vector_cost;
      if (lanes > columns || (best_width != NONE && overhead + work >= least)) continue;
      least = overhead + work;
      best_width = width;
      *loop = (Loop){.split = split, .row_axis = row_axis, .total_count = group->total_count, .columns = columns};
      loop->nanoseconds_per_item = work * NANOSECONDS_PER_ADDITION / items;
    }
  }
  return best_width;
}

/* A slot's item, in a loop's registers. */
typedef struct {
  int format, parts[MAX_PARTS];
} Term;

static void add_to_body(const Compiler *c, const Group *group, const Step *step, Body *body, Term *terms) {
  const SnippetSet *set = c->set;
  const KernelSnippets *snippets = step->kernel ? snippets_of(c->program, step) : NULL;
  int inputs[MAX_ARGUMENTS * MAX_PARTS], count = 0;
  if (reduces(step) && group->stream_of[output_of(step)] == NONE) return;
  for (int i = 0; i < step->inputs + reduces(step); i++) {
    const int slot = step->slots[i], stream = group->stream_of[slot];
    const bool is_loaded = stream != NONE && (stream < group->inputs || i == step->inputs);
    Term *term = &terms[slot];
    const int format = snippets     ? snippets->formats[i]
                       : is_loaded ? set->copy_formats[__builtin_ctz(body->streams[stream].item_size)]
                                   : term->format;
    const FormatSnippets *transfers = &set->formats[format];
    if (term->format != format) {
      /* Only a faulty job reads a slot as another dtype than it was written as. */
      body->failed |= !is_loaded;
      if (body->failed) return;
      const bool moves = body->streams[stream].moves_by_column;
      add_snippet(body, moves ? transfers->load : transfers->broadcast, stream, NULL, term->parts);
      term->format = format;
    }
    const int parts = set->snippets[transfers->load[WIDTHS - 1]].result_count;
    for (int part = 0; part < parts; part++) inputs[count++] = term->parts[part];
  }
  const int slot = output_of(step);
  if (snippets) {
    terms[slot].format = snippets->formats[step->inputs];
    add_snippet(body, snippets->item, NONE, inputs, terms[slot].parts);
  } else {
    terms[slot] = terms[step->slots[0]];
  }
  if (group->stream_of[slot] == NONE) return;
  add_snippet(body, set->formats[terms[slot].format].store, group->stream_of[slot], terms[slot].parts, NULL);
}

/* `step` is the loop's, and has the slot of each stream. */
static void emit_group(Compiler *c, const Group *group, const Step *step, int width, Loop *loop) {
  const Program *p = c->program;
  const Listing *listing = c->scheduler.listing;
  Stream streams[MAX_SLOTS];
  for (int i = 0; i < step->count; i++) {
    const int slot = step->slots[i];
    const Axes still = still_axes(p, listing, slot);
    streams[i] = (Stream){
        .item_size = listing->slots[slot].item_size,
        .moves_by_row = loop->row_axis != NONE && !has_axis(still, loop->row_axis),
        .moves_by_column = !has_axis(still, loop->split),
        /* Not only the last output: an optimiser's update replaces several of its inputs in one loop. */
        .may_be_read = i >= step->count - loop->total_count || slot < p->operand_count,
    };
  }
  Term terms[MAX_SLOTS];
  for (int slot = 0; slot < p->given.slot_count; slot++) terms[slot] = (Term){NONE};
  Body body = {c->set, width, .streams = streams, .stream_count = step->count};
  for (int s = 0; s < group->step_count && !body.failed; s++) add_to_body(c, group, group->steps[s], &body, terms);
  c->code.failed |= body.failed;
  if (!body.failed) {
    mark_needed(&body);
    loop->routine = emit_loop(&c->code, &body, loop->columns);
  }
  free_body(&body);
}

static void place_loop(Compiler *c, const Group *group, Loop *loop) {
  const Program *p = c->program;
  Listing *listing = c->scheduler.listing;
  const int width = shape_loop(c, group, loop);
  c->code.failed |= width == NONE;
  if (c->code.failed) return;
  int16_t slots[MAX_SLOTS];
  for (int i = 0; i < group->count; i++) {
    const int slot = slots[i] = group->slots[i];
    const bool is_total = i >= group->count - group->total_count;
    if (is_total ? slot >= p->operand_count : suits_columns(p, slot, loop->split)) continue;
    slots[i] = add_slot(listing, listing->slots[slot].item_size, twin_axes(p, slot, loop->split));
    if (i < group->inputs) add_copy(listing, slot, slots[i]);
  }
  Step *step = add_step(listing, NULL, group->inputs, group->count);
  step->loop = loop;
  for (int i = 0; i < group->count; i++) step->slots[i] = slots[i];
  for (int i = group->inputs; i < group->count; i++) {
    if (slots[i] != group->slots[i]) add_copy(listing, slots[i], group->slots[i]);
  }
  emit_group(c, group, step, width, loop);
}

/* Returns how many loops there are. */
static int place_stages(Compiler *c, Compiled *compiled) {
  const Listing *listing = c->scheduler.listing;
  int loops = 0;
  Group group;
  for (int stage = 1; stage <= c->staging.last_stage && !c->code.failed; stage++) {
    find_group(&c->staging, stage, &group);
    /* Nothing sees what a loop without outputs does, since no snippet can fail. */
    if (stage % 2 == 0 && group.count == group.inputs) continue;
    /* Each operand may yet be gathered for a precompiled step, too. */
    const int most = group.count + c->program->operand_count;
    c->code.failed = listing->slot_count + most > MAX_SCHEDULED_SLOTS ||
                     listing->step_count + group.step_count + most > MAX_SCHEDULED_STEPS;
    if (c->code.failed) break;
    if (stage % 2 == 0 && is_worth_a_loop(c->program, &group)) place_loop(c, &group, &compiled->loops[loops++]);
    else for (int s = 0; s < group.step_count; s++) place_step(&c->scheduler, group.steps[s]);
  }
  return loops;
}

void free_compiled(Compiled *compiled) {
  if (!compiled) return;
  free_sealed_code(compiled->code, compiled->code_size);
  free_listing(&compiled->schedule.listing);
  free(compiled);
}

static Compiled *compile_with(Compiler *c) {
  const Program *p = c->program;
  stage_steps(&c->staging, p);
  Compiled *compiled = calloc(1, sizeof *compiled + c->staging.last_stage / 2 * sizeof(Loop));
  if (!compiled) return NULL;
  Schedule *schedule = &compiled->schedule;
  /* Each argument may need a twin and a copy. */
  const int arguments = p->given.argument_count;
  if (begin_schedule(&c->scheduler, p, schedule, arguments)) compiled->loop_count = place_stages(c, compiled);
  /* A loop takes longer to call than a kernel, so on a lone tile it has to save a step. */
  const bool pays = p->tiling.count > 1 || schedule->listing.step_count < p->stepwise.listing.step_count;
  if (pays && compiled->loop_count > 0 && !c->code.failed) compiled->code = seal_code(c->code.bytes, c->code.size);
  compiled->code_size = c->code.size;
  if (!compiled->code) {
    free_compiled(compiled);
    return NULL;
  }
  for (int i = 0; i < compiled->loop_count; i++) {
    schedule->scratch_size = max(schedule->scratch_size, compiled->loops[i].routine.frame_size);
  }
  finish_schedule(p, schedule);
  return compiled;
}

Compiled *compile_loops(const Program *p) {
  Compiler *c = calloc(1, sizeof *c);
  if (!c) return NULL;
  c->program = p;
  c->set = p->isa.snippets;
  Compiled *compiled = compile_with(c);
  free(c->code.bytes);
  free(c);
  return compiled;
}

/* Such a row is gathered once. A kernel then runs through whole tiles, where a loop would straddle cache lines in each row. */
static bool is_repeated_row(const Program *p, int slot) {
  const int64_t *strides = p->operands[slot].strides;
  const bool is_aligned = p->shape[p->ndim - 1] * p->given.slots[slot].item_size % CACHE_LINE == 0;
  return p->ndim == 2 && !p->reduced && p->tiling.grid[1] == 1 && strides[0] == 0 && strides[1] != 0 && !is_aligned;
}

double nanoseconds_to_compile(const Program *p) {
  enum { FOR_PAGES = 15000, FOR_INSTRUCTION = 300 };
  if (!p->isa.snippets || p->scans) return __builtin_inf();
  int instructions = 0;
  bool is_dense = true;
  for (int slot = 0; slot < p->operand_count; slot++) {
    is_dense &= p->operands[slot].is_dense || p->operands[slot].has_dense_rows || is_repeated_row(p, slot);
  }
  for (const Step *step = p->given.steps; step < p->given.steps + p->given.step_count; step++) {
    const int width = step->kernel ? least_width(p, step) : NONE;
    if (width != NONE) instructions += step->count + p->isa.snippets->snippets[snippets_of(p, step)->item[width]].count;
  }
  if (instructions == 0 || (p->given.step_count == 1 && is_dense)) return __builtin_inf();
  return FOR_PAGES + FOR_INSTRUCTION * instructions;
}
