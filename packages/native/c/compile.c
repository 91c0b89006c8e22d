/* Makes a program's second schedule, in which steps that have recipes are joined into compiled loops.
 *
 * Each step goes in the earliest stage that its inputs allow. An even stage is one loop, and an odd one has the steps
 * that stay precompiled. A loop sees a tile as rows of columns, and reads operands where they lie if it can. */
#include <stdlib.h>

#include "program.h"

/* A longer loop would not fit the cache of decoded instructions. */
enum { MAX_LOOP_INSTRUCTIONS = 1500, MAX_STAGES = 2 * MAX_STEPS + 4 };
/* Costs, in the additions that would take as long. */
enum { ROW_COST = 10, PLANE_COST = 80, GATHERED_ITEM_COST = 2, BREAK_COST = 8, TRANSFER_COST = 2 };
static const double NANOSECONDS_PER_ADDITION = 0.12;

typedef struct {
  int16_t width, instructions;
  int cost; /* of one vector */
} Stage;

typedef struct {
  const Program *program;
  const RecipeSet *set;
  Scheduler scheduler;
  Code code;
  int step_count, last_stage;
  /* The given steps, less the copies that nothing needs. Loops and copies read past a copy, from its source. */
  Step steps[MAX_STEPS];
  int16_t arguments[MAX_STEPS][MAX_ARGUMENTS];
  int16_t stage_of_step[MAX_STEPS], written_in[MAX_SLOTS], last_read_in[MAX_SLOTS];
  Stage stages[MAX_STAGES];
} Compiler;

/* The steps of one loop, and the slots that it reads and writes in memory. */
typedef struct {
  const Stage *stage;
  int step_count, inputs, count;
  const Step *steps[MAX_STEPS];
  int16_t slots[MAX_SLOTS], stream_of[MAX_SLOTS];
} Group;

static const KernelRecipes *recipes_of(const Program *p, const Step *step) {
  return &p->isa.recipes->kernels[step->kernel - p->isa.set->kernels];
}

static int output_of(const Step *step) { return step->slots[step->count - 1]; }

/* The narrowest lanes in which a step can join a loop, or NONE. */
static int least_width(const Program *p, const Step *step) {
  const Slot *output = &p->given.slots[output_of(step)];
  if (output->collapsed) return NONE;
  if (!step->kernel) return __builtin_ctz(min(output->item_size, 1 << (WIDTHS - 1)));
  for (int width = 0; width < WIDTHS; width++) {
    if (recipes_of(p, step)->map[width]) return width;
  }
  return NONE;
}

static void forward_copies(Compiler *c) {
  const Program *p = c->program;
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
    int16_t *slots = c->arguments[c->step_count];
    for (int i = 0; i < step->count; i++) slots[i] = i < forwarded ? origins[step->slots[i]] : step->slots[i];
    c->steps[c->step_count++] = (Step){step->kernel, step->inputs, step->count, slots};
  }
}

/* The first loop from `stage` on that has room for a step, and would not be much slowed by its wider lanes. */
static int join_loop(Compiler *c, const Step *step, int width, int stage) {
  const Recipe *recipe = &c->set->recipes[step->kernel ? recipes_of(c->program, step)->map[width] : 0];
  for (;; stage += 2) {
    Stage *loop = &c->stages[stage];
    const int waste = width > loop->width ? loop->cost - (loop->cost >> (width - loop->width)) : 0;
    if (waste > BREAK_COST || loop->instructions + recipe->count > MAX_LOOP_INSTRUCTIONS) continue;
    *loop = (Stage){max(loop->width, width), loop->instructions + recipe->count, loop->cost + recipe->cost};
    return stage;
  }
}

static void assign_stages(Compiler *c) {
  for (int s = 0; s < c->step_count; s++) {
    const Step *step = &c->steps[s];
    /* The last step may overwrite an input, so it stays the last. */
    int stage = s == c->step_count - 1 ? max(c->last_stage, 1) : 1;
    for (int i = 0; i < step->inputs; i++) stage = max(stage, c->written_in[step->slots[i]]);
    const int width = least_width(c->program, step);
    stage = width == NONE ? stage | 1 : join_loop(c, step, width, round_up(stage, 2));
    for (int i = 0; i < step->count; i++) {
      int16_t *latest = i < step->inputs ? &c->last_read_in[step->slots[i]] : &c->written_in[step->slots[i]];
      *latest = max(*latest, stage);
    }
    c->stage_of_step[s] = stage;
    c->last_stage = max(c->last_stage, stage);
  }
}

static void find_group(const Compiler *c, int stage, Group *group) {
  const Program *p = c->program;
  group->stage = &c->stages[stage];
  group->step_count = group->count = 0;
  for (int s = 0; s < c->step_count; s++) {
    if (c->stage_of_step[s] == stage) group->steps[group->step_count++] = &c->steps[s];
  }
  for (int slot = 0; slot < p->given.slot_count; slot++) group->stream_of[slot] = NONE;
  for (int s = 0; s < group->step_count; s++) {
    for (int i = 0; i < group->steps[s]->inputs; i++) {
      const int slot = group->steps[s]->slots[i];
      if (c->written_in[slot] == stage || group->stream_of[slot] != NONE) continue;
      group->slots[group->stream_of[slot] = group->count++] = slot;
    }
  }
  group->inputs = group->count;
  for (int s = 0; s < group->step_count; s++) {
    const int slot = output_of(group->steps[s]);
    if (slot < p->operand_count || c->last_read_in[slot] > stage) group->slots[group->stream_of[slot] = group->count++] = slot;
  }
}

/* A loop does no better than copies alone, or than one kernel on dense slots. */
static bool is_worth_a_loop(const Program *p, const Group *group) {
  bool has_kernel = false, is_dense = true;
  for (int s = 0; s < group->step_count; s++) has_kernel |= group->steps[s]->kernel != NULL;
  for (int i = 0; i < group->count; i++) {
    const int slot = group->slots[i];
    is_dense &= !p->given.slots[slot].collapsed && (slot >= p->operand_count || p->operands[slot].is_dense);
  }
  return has_kernel && (group->step_count > 1 || !is_dense);
}

/* The axes from `from` on that have several items in a tile. */
static Axes long_axes(const Program *p, int from) {
  Axes axes = 0;
  for (int axis = from; axis < p->ndim; axis++) axes |= (Axes)(p->tiling.full.lengths[axis] > 1) << axis;
  return axes;
}

/* Whether a slot has one item for a whole row, or else its items in order, if the columns are the axes from `split` on. */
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
  for (int split = p->ndim - 1; split >= 0; split--) {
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
      *loop = (Loop){.split = split, .row_axis = row_axis, .columns = columns};
      loop->nanoseconds_per_item = work * NANOSECONDS_PER_ADDITION / items;
    }
  }
  return best_width;
}

/* A slot's item, in a loop's registers. */
typedef struct {
  int format, parts[MAX_PARTS];
} Term;

static void splice_step(const Compiler *c, const Group *group, const Step *step, Body *body, Term *terms) {
  const RecipeSet *set = c->set;
  const KernelRecipes *recipes = step->kernel ? recipes_of(c->program, step) : NULL;
  int inputs[MAX_ARGUMENTS * MAX_PARTS], count = 0;
  for (int i = 0; i < step->inputs; i++) {
    const int slot = step->slots[i], stream = group->stream_of[slot];
    const bool is_loaded = stream != NONE && stream < group->inputs;
    Term *term = &terms[slot];
    const int format = recipes     ? recipes->formats[i]
                       : is_loaded ? set->copy_formats[__builtin_ctz(body->streams[stream].item_size)]
                                   : term->format;
    const FormatRecipes *transfers = &set->formats[format];
    if (term->format != format) {
      /* Only a faulty job reads a slot as another dtype than it was written as. */
      body->failed |= !is_loaded;
      if (body->failed) return;
      splice(body, body->streams[stream].moves_by_column ? transfers->load : transfers->broadcast, stream, NULL, term->parts);
      term->format = format;
    }
    const int parts = set->recipes[transfers->load[WIDTHS - 1]].result_count;
    for (int part = 0; part < parts; part++) inputs[count++] = term->parts[part];
  }
  const int slot = output_of(step);
  if (recipes) {
    terms[slot].format = recipes->formats[step->inputs];
    splice(body, recipes->map, NONE, inputs, terms[slot].parts);
  } else {
    terms[slot] = terms[step->slots[0]];
  }
  if (group->stream_of[slot] == NONE) return;
  splice(body, set->formats[terms[slot].format].store, group->stream_of[slot], terms[slot].parts, NULL);
}

/* `step` is the loop's, and has the slot of each stream. */
static void emit_group(Compiler *c, const Group *group, const Step *step, int width, Loop *loop) {
  const Program *p = c->program;
  const Listing *listing = c->scheduler.listing;
  const int last_output = output_of(&c->steps[c->step_count - 1]);
  Stream streams[MAX_SLOTS];
  for (int i = 0; i < step->count; i++) {
    const int slot = step->slots[i];
    const Axes still = still_axes(p, listing, slot);
    streams[i] = (Stream){
        .item_size = listing->slots[slot].item_size,
        .moves_by_row = loop->row_axis != NONE && !has_axis(still, loop->row_axis),
        .moves_by_column = !has_axis(still, loop->split),
        .may_be_read = slot == last_output && slot < p->operand_count,
    };
  }
  Term terms[MAX_SLOTS];
  for (int slot = 0; slot < p->given.slot_count; slot++) terms[slot] = (Term){NONE};
  Body body = {c->set, width, .streams = streams, .stream_count = step->count};
  for (int s = 0; s < group->step_count && !body.failed; s++) splice_step(c, group, group->steps[s], &body, terms);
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
    if (suits_columns(p, slot, loop->split)) continue;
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
  for (int stage = 1; stage <= c->last_stage && !c->code.failed; stage++) {
    find_group(c, stage, &group);
    /* Nothing sees what a loop without outputs does, since no recipe can fail. */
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
  forward_copies(c);
  assign_stages(c);
  Compiled *compiled = calloc(1, sizeof *compiled + c->last_stage / 2 * sizeof(Loop));
  if (!compiled) return NULL;
  Schedule *schedule = &compiled->schedule;
  /* Each argument may need a twin and a copy. */
  const int arguments = p->given.argument_count;
  if (begin_schedule(&c->scheduler, p, schedule, arguments)) compiled->loop_count = place_stages(c, compiled);
  if (compiled->loop_count > 0 && !c->code.failed) compiled->code = seal_code(&c->code);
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

Compiled *compile(const Program *p) {
  Compiler *c = calloc(1, sizeof *c);
  if (!c) return NULL;
  c->program = p;
  c->set = p->isa.recipes;
  Compiled *compiled = compile_with(c);
  free(c->code.bytes);
  free(c);
  return compiled;
}

double nanoseconds_to_compile(const Program *p) {
  enum { FOR_PAGES = 15000, FOR_INSTRUCTION = 300 };
  if (!p->isa.recipes || p->scans) return __builtin_inf();
  int instructions = 0;
  bool is_dense = true;
  for (int slot = 0; slot < p->operand_count; slot++) is_dense &= p->operands[slot].is_dense;
  for (const Step *step = p->given.steps; step < p->given.steps + p->given.step_count; step++) {
    const int width = step->kernel ? least_width(p, step) : NONE;
    if (width != NONE) instructions += step->count + p->isa.recipes->recipes[recipes_of(p, step)->map[width]].count;
  }
  return instructions == 0 || (p->given.step_count == 1 && is_dense) ? __builtin_inf() : FOR_PAGES + FOR_INSTRUCTION * instructions;
}
