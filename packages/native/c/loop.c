/* Writes a body as a function that loops over rows and columns:
 *
 *   what changes with neither
 *   for each row:
 *     what changes with the row
 *     unrolled passes, short of the tail
 *     the tail: a last vector that overlaps the one before, if the row is not whole vectors
 *     single vectors, up to the last whole one
 *     the tail's stores to an output that may lie on an input, which the single vectors had still to read */
#include <stdlib.h>

#include "registers.h"

enum { ADD_TO = 0x01, ADD = 0x03, XOR = 0x33, CMP = 0x3B, TEST = 0x85, LEA = 0x8D, INC_OR_DEC = 0xFF, DEC = 1 };
enum { PUSH = 0x50, POP = 0x58 };
enum { IF_NOT_ZERO = 0x5, IF_NEGATIVE = 0x8, IF_LESS = 0xC, IF_NOT_LESS = 0xD };

/* The System V convention lets a function overwrite the first five. */
static const int POINTERS[] = {RSI, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15};
enum { POINTER_COUNT = sizeof POINTERS / sizeof *POINTERS, VOLATILE_POINTERS = 5 };

/* What one instruction can need at once, of each kind. */
static const int MIN_UNPINNED[KINDS] = {4, 3};
/* Unrolled code should still fit the cache of decoded instructions. */
enum { MAX_UNROLLED_INSTRUCTIONS = 3000 };

#define FIELD(name) in_memory(FRAME, offsetof(Frame, name))

/* What the pass along the columns needs. */
typedef struct {
  int instructions;
  int pressure[KINDS]; /* the most of its own values that are alive at once */
} Demand;

/* Also leaves in each value's `next_use` how much that pass would gain if the value were pinned. */
static Demand measure_demand(Emitter *e) {
  const Body *body = e->body;
  Demand demand = {0};
  int alive[KINDS + 1] = {0};
  for (int n = body->count - 1; n >= 0; n--) {
    const Node *node = &body->nodes[n];
    if (!node->is_needed) continue;
    if (node->rate == EACH_COLUMN) demand.instructions++, alive[node->instruction->result]--;
    for (int field = 0; field < FIELDS; field++) {
      if (node->sources[field] == NONE) continue;
      const Node *source = &body->nodes[node->sources[field]];
      Value *value = &e->values[node->sources[field] * MAX_UNROLL];
      value->outlives_pass |= source->rate < node->rate;
      if (node->rate < EACH_COLUMN) continue;
      if (source->rate == EACH_COLUMN && value->next_use == 0) alive[source->instruction->result]++;
      value->next_use += field == RM && node->instruction->rm_kind == ANYWHERE ? 1 : 2;
    }
    for (int kind = 0; kind < KINDS; kind++) demand.pressure[kind] = max(demand.pressure[kind], alive[kind]);
  }
  return demand;
}

static int spare_registers(const Emitter *e, const Demand *demand, int kind, int instances) {
  return __builtin_popcount(e->unpinned[kind]) - instances * demand->pressure[kind] - (kind == VECTOR);
}

/* Interleaving several vectors hides the latency of a long chain, which the processor cannot see past. That gains more
 * than the spills cost. */
static int choose_instances(const Emitter *e, const Demand *demand, int64_t columns) {
  int instances = MAX_UNROLL;
  const int64_t most = min(columns / e->lanes, MAX_UNROLLED_INSTRUCTIONS / demand->instructions);
  while (instances > max(most, 1)) instances /= 2;
  return instances;
}

/* Gives the registers that the columns can spare to the invariant values that they use most. */
static void pin_invariants(Emitter *e, int kind, int spare) {
  const Body *body = e->body;
  for (spare = min(spare, __builtin_popcount(e->unpinned[kind]) - MIN_UNPINNED[kind]); spare > 0; spare--) {
    Value *best = NULL;
    for (int n = 0; n < body->count; n++) {
      Value *value = &e->values[n * MAX_UNROLL];
      const Node *node = &body->nodes[n];
      if (node->rate == EACH_COLUMN || node->instruction->result != kind || value->is_pinned) continue;
      if (value->next_use > (best ? best->next_use : 0)) best = value;
    }
    if (!best) return;
    best->is_pinned = true;
    best->reg = 31 - __builtin_clz(e->unpinned[kind]);
    e->unpinned[kind] &= ~(1u << best->reg);
  }
}

static void align_code(Code *code) {
  static const uint8_t ZEROS[MAX_VECTOR_BYTES];
  put_bytes(code, ZEROS, -code->size % MAX_VECTOR_BYTES);
}

/* The constants go before the code. */
static void assign_homes(Emitter *e) {
  const Body *body = e->body;
  align_code(e->code);
  for (int n = 0; n < body->count; n++) {
    const Node *node = &body->nodes[n];
    Value *value = &e->values[n * MAX_UNROLL];
    if (node->is_needed && is_constant(node)) {
      value->home = e->code->size;
      put_bytes(e->code, body->set->constants[node->instruction->address], body->set->vector_bytes);
    } else if (is_deferred_store(body, node) || (value->outlives_pass && !value->is_pinned)) {
      value->home = new_home(e);
    }
  }
}

static void put_stack_instruction(Code *code, int opcode, int reg) {
  if (reg >= R8) put_bytes(code, (uint8_t[]){0x41}, 1);
  put_bytes(code, (uint8_t[]){opcode | (reg & 7)}, 1);
}

static void put_doubling(Emitter *e) {
  bool is_needed = false;
  for (int s = 0; s < e->body->stream_count; s++) is_needed |= e->body->streams[s].item_size > 8;
  if (is_needed) put_integer_instruction(e->code, LEA, DOUBLED, (Place){true, COLUMN, COLUMN, 1});
}

static void put_columns(Emitter *e, int instances, Place end) {
  Code *code = e->code;
  put_integer_instruction(code, CMP, COLUMN, end);
  const size_t skip = put_jump(code, IF_NOT_LESS);
  put_doubling(e);
  put_pass(e, EACH_COLUMN, instances);
  put_integer_instruction(code, LEA, COLUMN, in_memory(COLUMN, instances * e->lanes));
  put_integer_instruction(code, CMP, COLUMN, end);
  aim_jump(code, put_jump(code, IF_LESS), skip);
  aim_jump(code, skip, code->size);
}

/* Returns the jump that is taken if there is no tail. */
static size_t put_tail_test(Emitter *e) {
  put_integer_instruction(e->code, MOV, COLUMN, FIELD(tail));
  put_integer_instruction(e->code, TEST, COLUMN, in_register(COLUMN));
  const size_t skip = put_jump(e->code, IF_NEGATIVE);
  put_doubling(e);
  return skip;
}

static void put_row(Emitter *e, int instances) {
  Code *code = e->code;
  const Body *body = e->body;
  put_pass(e, EACH_ROW, 1);
  put_integer_instruction(code, XOR, COLUMN, in_register(COLUMN));
  put_columns(e, instances, FIELD(unrolled_end));

  size_t skip = put_tail_test(e);
  e->defers_stores = true;
  put_pass(e, EACH_COLUMN, 1);
  e->defers_stores = false;
  aim_jump(code, skip, code->size);

  put_integer_instruction(code, MOV, COLUMN, FIELD(unrolled_end));
  put_columns(e, 1, FIELD(whole_end));

  skip = put_tail_test(e);
  for (int n = 0; n < body->count; n++) {
    if (is_deferred_store(body, &body->nodes[n])) put_deferred_store(e, n);
  }
  aim_jump(code, skip, code->size);
}

static void put_next_row(Emitter *e) {
  for (int s = 0; s < e->body->stream_count; s++) {
    if (!e->body->streams[s].moves_by_row) continue;
    if (e->pointers[s] != NONE) {
      put_integer_instruction(e->code, ADD, e->pointers[s], stream_field(s, 1));
    } else {
      put_integer_instruction(e->code, MOV, SPARE, stream_field(s, 1));
      put_integer_instruction(e->code, ADD_TO, SPARE, stream_field(s, 0));
    }
  }
  put_integer_instruction(e->code, INC_OR_DEC, DEC, FIELD(rows));
}

/* Those that move along the columns come first. Returns how many registers that takes. */
static int put_pointers(Emitter *e) {
  int count = 0;
  for (int is_first = 1; is_first >= 0; is_first--) {
    for (int s = 0; s < e->body->stream_count; s++) {
      const Stream *stream = &e->body->streams[s];
      if (stream->moves_by_column != is_first) continue;
      e->pointers[s] = NONE;
      if (count == POINTER_COUNT || !(stream->moves_by_column || stream->moves_by_row)) continue;
      if (count >= VOLATILE_POINTERS) put_stack_instruction(e->code, PUSH, POINTERS[count]);
      put_integer_instruction(e->code, MOV, e->pointers[s] = POINTERS[count++], stream_field(s, 0));
    }
  }
  return count;
}

static void put_function(Emitter *e, int instances) {
  static const uint8_t ENDBR64[] = {0xF3, 0x0F, 0x1E, 0xFA}, VZEROUPPER_AND_RET[] = {0xC5, 0xF8, 0x77, 0xC3};
  Code *code = e->code;
  put_bytes(code, ENDBR64, sizeof ENDBR64);
  int pointers = put_pointers(e);
  for (int n = 0; n < e->body->count; n++) {
    const Value *value = &e->values[n * MAX_UNROLL];
    if (value->is_pinned && is_constant(&e->body->nodes[n])) put_reload(e, n, value->reg);
  }
  put_pass(e, ONCE, 1);
  const size_t row = code->size;
  put_row(e, instances);
  put_next_row(e);
  aim_jump(code, put_jump(code, IF_NOT_ZERO), row);
  while (pointers > VOLATILE_POINTERS) put_stack_instruction(code, POP, POINTERS[--pointers]);
  put_bytes(code, VZEROUPPER_AND_RET, sizeof VZEROUPPER_AND_RET);
}

static Routine put_routine(Emitter *e, int64_t columns) {
  for (int i = 0; i < e->body->count * MAX_UNROLL; i++) e->values[i] = (Value){.reg = NONE, .home = NONE};
  const Demand demand = measure_demand(e);
  const int instances = choose_instances(e, &demand, columns);
  for (int kind = 0; kind < KINDS; kind++) pin_invariants(e, kind, spare_registers(e, &demand, kind, instances));
  assign_homes(e);
  const size_t entry = e->code->size;
  put_function(e, instances);
  return (Routine){entry, e->lanes, instances * e->lanes, e->frame_size};
}

Routine emit_loop(Code *code, const Body *body, int64_t columns) {
  const size_t values = body->count * MAX_UNROLL;
  int8_t pointers[body->stream_count];
  Emitter e = {
      code,
      body,
      .values = malloc(values * sizeof *e.values),
      .turns = malloc(values * sizeof *e.turns),
      .free_homes = malloc(values * sizeof *e.free_homes),
      .pointers = pointers,
      .lanes = body->set->vector_bytes >> body->width,
      .frame_size = round_up(stream_field(body->stream_count, 0).displacement, MAX_VECTOR_BYTES),
      /* AVX-512 has 32 vector registers, and k0 cannot be a writemask. */
      .unpinned = {[VECTOR] = body->set->vector_bytes == 64 ? UINT32_MAX : UINT16_MAX, [MASK] = 0xFE},
  };
  Routine routine = {0};
  if (e.values && e.turns && e.free_homes) routine = put_routine(&e, columns);
  else code->failed = true;
  free(e.values);
  free(e.turns);
  free(e.free_homes);
  return routine;
}
