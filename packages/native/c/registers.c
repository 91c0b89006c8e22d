/* Writes one pass of a loop, which is straight-line code, and allocates its registers. When they run out, the value
 * that is needed latest gives way, as in Belady's algorithm. */
#include "registers.h"

enum { NEVER = INT32_MAX };

typedef enum { FROM_RM, TO_RM } Direction;

static const Node *node_of(const Emitter *e, int value) { return &e->body->nodes[value / MAX_UNROLL]; }
static int kind_of(const Emitter *e, int value) { return node_of(e, value)->instruction->result; }

/* Only what changes with each column differs among the instances of an unrolled pass. */
static int source_of(const Emitter *e, int value, int field) {
  const int source = node_of(e, value)->sources[field];
  if (source == NONE) return NONE;
  return source * MAX_UNROLL + (e->body->nodes[source].rate == EACH_COLUMN ? value % MAX_UNROLL : 0);
}

/* vmovups, or kmovq, of a whole register. */
static void put_move(Emitter *e, int kind, Direction direction, int reg, Place rm) {
  const bool is_evex = e->body->set->vector_bytes == 64;
  const Encoding vector = {0x10 + direction, .map = 1, .length = 1 + is_evex, .is_evex = is_evex};
  const Encoding mask = {0x90 + direction, .map = 1, .w = 1};
  put_vector_instruction(e->code, kind == MASK ? mask : vector, reg, NONE, rm, NONE);
}

static Place home_of(const Emitter *e, int value) {
  return in_memory(is_constant(node_of(e, value)) ? RIP : FRAME, e->values[value].home);
}

int32_t new_home(Emitter *e) {
  e->frame_size += MAX_VECTOR_BYTES;
  return e->frame_size - MAX_VECTOR_BYTES;
}

/* It may first have to fetch the stream's address. */
static Place items_of(Emitter *e, int value) {
  const Node *node = node_of(e, value);
  const Stream *stream = &e->body->streams[node->stream];
  Place place = in_memory(e->pointers[node->stream], node->instruction->address);
  if (place.base == NONE) put_integer_instruction(e->code, MOV, place.base = SPARE, stream_field(node->stream, 0));
  if (!stream->moves_by_column) return place;
  place.displacement += value % MAX_UNROLL * e->lanes * stream->item_size;
  place.index = stream->item_size > 8 ? DOUBLED : COLUMN;
  place.scale = min(stream->item_size, 8);
  return place;
}

/* A load or a store. */
static void put_transfer(Emitter *e, int value, int reg) {
  put_vector_instruction(e->code, node_of(e, value)->instruction->encoding, reg, NONE, items_of(e, value), NONE);
}

static void reload(Emitter *e, int value, int reg) {
  if (e->values[value].home == NONE) put_transfer(e, value, reg);
  else put_move(e, kind_of(e, value), FROM_RM, reg, home_of(e, value));
}

void put_reload(Emitter *e, int node, int reg) { reload(e, node * MAX_UNROLL, reg); }

void put_deferred_store(Emitter *e, int node) {
  const int reg = __builtin_ctz(e->unpinned[VECTOR]);
  put_move(e, VECTOR, FROM_RM, reg, home_of(e, node * MAX_UNROLL));
  put_transfer(e, node * MAX_UNROLL, reg);
}

/* Items need no spilling, since they can be loaded again. */
static void evict(Emitter *e, int value) {
  Value *own = &e->values[value];
  if (own->home == NONE && node_of(e, value)->instruction->rm_kind != ITEMS) {
    own->home = e->free_home_count > 0 ? e->free_homes[--e->free_home_count] : new_home(e);
    put_move(e, kind_of(e, value), TO_RM, own->reg, home_of(e, value));
  }
  own->reg = NONE;
}

static int take_register(Emitter *e, int kind, Registers locked) {
  if (e->free[kind]) {
    const int reg = __builtin_ctz(e->free[kind]);
    e->free[kind] &= e->free[kind] - 1;
    return reg;
  }
  const int *holders = e->holders[kind];
  int latest = NONE;
  for (Registers rest = e->unpinned[kind] & ~locked; rest; rest &= rest - 1) {
    const int reg = __builtin_ctz(rest);
    if (latest == NONE || e->values[holders[reg]].next_use > e->values[holders[latest]].next_use) latest = reg;
  }
  evict(e, holders[latest]);
  return latest;
}

static void hold(Emitter *e, int value, int reg) {
  e->values[value].reg = reg;
  e->holders[kind_of(e, value)][reg] = value;
}

static bool is_dead(const Emitter *e, int value) {
  return value != NONE && e->values[value].next_use == NEVER && !e->values[value].is_pinned;
}

static void release_register(Emitter *e, int value) {
  Value *own = &e->values[value];
  if (own->reg != NONE) e->free[kind_of(e, value)] |= 1u << own->reg;
  own->reg = NONE;
}

static void release_home(Emitter *e, int value) {
  Value *own = &e->values[value];
  if (own->home == NONE || own->outlives_pass || is_constant(node_of(e, value))) return;
  e->free_homes[e->free_home_count++] = own->home;
  own->home = NONE;
}

/* Brings the sources into registers, except one that the instruction can read from its home. */
static void fetch_sources(Emitter *e, const Instruction *instruction, const int *sources, Registers *locked) {
  for (int field = 0; field < FIELDS; field++) {
    const int source = sources[field];
    if (source != NONE && e->values[source].reg != NONE) locked[kind_of(e, source)] |= 1u << e->values[source].reg;
  }
  for (int field = 0; field < FIELDS; field++) {
    const int source = sources[field];
    if (source == NONE || e->values[source].reg != NONE) continue;
    if (field == RM && instruction->rm_kind == ANYWHERE && e->values[source].home != NONE) continue;
    const int kind = kind_of(e, source), reg = take_register(e, kind, locked[kind]);
    reload(e, source, reg);
    hold(e, source, reg);
    locked[kind] |= 1u << reg;
  }
}

static void put_turn(Emitter *e, const Turn *turn) {
  const Node *node = node_of(e, turn->value);
  const Instruction *instruction = node->instruction;
  Value *own = &e->values[turn->value];
  const int kind = instruction->result, target = instruction->result_field;
  int sources[FIELDS], regs[FIELDS];
  Registers locked[KINDS] = {0};
  for (int field = 0; field < FIELDS; field++) sources[field] = source_of(e, turn->value, field);
  fetch_sources(e, instruction, sources, locked);
  for (int field = 0; field < FIELDS; field++) {
    regs[field] = sources[field] == NONE ? NONE : e->values[sources[field]].reg;
    if (sources[field] != NONE) e->values[sources[field]].next_use = turn->next_uses[field];
  }

  /* A source that the instruction overwrites is copied beforehand if it lives on, and not over another source. */
  int reg = own->is_pinned ? own->reg : NONE;
  const bool overwrites = kind != NOTHING && sources[target] != NONE;
  if (overwrites && reg == NONE && is_dead(e, sources[target])) {
    reg = regs[target];
    e->values[sources[target]].reg = NONE;
  } else if (overwrites) {
    if (reg == NONE) reg = take_register(e, kind, locked[kind]);
    put_move(e, kind, FROM_RM, reg, in_register(regs[target]));
  }
  for (int field = 0; field < FIELDS; field++) {
    if (is_dead(e, sources[field])) release_register(e, sources[field]);
  }
  if (kind != NOTHING) {
    regs[target] = reg == NONE ? take_register(e, kind, locked[kind]) : reg;
    hold(e, turn->value, regs[target]);
  }

  if (e->defers_stores && is_deferred_store(e->body, node)) {
    put_move(e, VECTOR, TO_RM, regs[REG], home_of(e, turn->value));
  } else if (instruction->rm_kind == ITEMS) {
    put_transfer(e, turn->value, regs[REG]);
  } else {
    const Place rm = regs[RM] == NONE ? home_of(e, sources[RM]) : in_register(regs[RM]);
    put_vector_instruction(e->code, instruction->encoding, regs[REG], regs[VVVV], rm, regs[SELECTOR]);
  }

  for (int field = 0; field < FIELDS; field++) {
    if (is_dead(e, sources[field])) release_home(e, sources[field]);
  }
  if (kind == NOTHING || own->is_pinned) return;
  if (own->outlives_pass) put_move(e, kind, TO_RM, own->reg, home_of(e, turn->value));
  own->next_use = turn->first_use;
  if (own->next_use == NEVER) release_register(e, turn->value);
}

void put_pass(Emitter *e, Rate rate, int instances) {
  const Body *body = e->body;
  int count = 0;
  for (int n = 0; n < body->count; n++) {
    const Node *node = &body->nodes[n];
    for (int i = 0; i < instances; i++) {
      e->values[n * MAX_UNROLL + i].next_use = NEVER;
      if (node->is_needed && node->rate == rate && !is_constant(node)) e->turns[count++].value = n * MAX_UNROLL + i;
    }
  }
  for (int at = count - 1; at >= 0; at--) {
    Turn *turn = &e->turns[at];
    turn->first_use = e->values[turn->value].next_use;
    int sources[FIELDS];
    for (int field = 0; field < FIELDS; field++) {
      sources[field] = source_of(e, turn->value, field);
      if (sources[field] != NONE) turn->next_uses[field] = e->values[sources[field]].next_use;
    }
    for (int field = 0; field < FIELDS; field++) {
      if (sources[field] != NONE) e->values[sources[field]].next_use = at;
    }
  }
  for (int kind = 0; kind < KINDS; kind++) e->free[kind] = e->unpinned[kind];
  for (int at = 0; at < count; at++) put_turn(e, &e->turns[at]);
}
