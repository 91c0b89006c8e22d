/* What loop.c and registers.c share while they write one loop. */
#pragma once
#include "x64.h"

/* A loop has its Frame in FRAME, and its column in COLUMN. An address can scale that by 8 at most, so items of 16 bytes
 * go by DOUBLED. A stream without a register of its own passes through SPARE. */
enum { FRAME = RDI, COLUMN = RCX, DOUBLED = RDX, SPARE = RAX };
enum { MAX_UNROLL = 4, MAX_REGISTERS = 32, KINDS = 2 };
enum { MOV = 0x8B };

/* A set of registers of one kind, with a bit for each. */
typedef uint32_t Registers;

/* An unrolled pass has several instances of each node, and so several values. */
typedef struct {
  int8_t reg;
  bool is_pinned;     /* it has its register throughout the loop */
  bool outlives_pass; /* a pass of a higher rate reads it */
  int32_t home;       /* where it also lies: in the code for a constant, and otherwise in the frame */
  int32_t next_use;
} Value;

/* One instruction of a pass, and where each of its values is used next. */
typedef struct {
  int value, first_use, next_uses[FIELDS];
} Turn;

typedef struct {
  Code *code;
  const Body *body;
  Value *values;
  Turn *turns;
  int8_t *pointers; /* the register of each stream, or NONE */
  int lanes, frame_size;
  Registers unpinned[KINDS], free[KINDS];
  int holders[KINDS][MAX_REGISTERS];
  int32_t *free_homes;
  int free_home_count;
  /* In the tail, the values of stores that may overwrite an input are left in their nodes' homes. */
  bool defers_stores;
} Emitter;

static inline bool is_constant(const Node *node) { return node->instruction->rm_kind == CONSTANT; }

static inline bool is_deferred_store(const Body *body, const Node *node) {
  return node->instruction->result == NOTHING && body->streams[node->stream].may_be_read;
}

static inline Place stream_field(int stream, int field) {
  return in_memory(FRAME, offsetof(Frame, streams) + (2 * stream + field) * sizeof(int64_t));
}

int32_t new_home(Emitter *e);
/* Brings a node's first value from its home into a register. */
void put_reload(Emitter *e, int node, int reg);
void put_deferred_store(Emitter *e, int node);
/* Writes the instructions of one rate, for so many vectors at once. */
void put_pass(Emitter *e, Rate rate, int instances);
