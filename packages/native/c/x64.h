/* Compiled loops for x64. The build chooses the instructions, as snippets: see kernels/src/x64. At run time body.c joins
 * snippets, loop.c allocates registers, and encode.c writes the bytes. None of them knows a dtype. */
#pragma once
#include "ndkit.h"
#include "system.h"

/* The fields of an instruction that name a register. The selector is a writemask, or the mask of vpblendvb. */
enum { REG, VVVV, RM, SELECTOR, FIELDS };
/* What an instruction gives. */
enum { VECTOR, MASK, NOTHING };
/* What its rm field may name: a source in a register, one that may also be in memory, items, or a constant. */
enum { REGISTER, ANYWHERE, ITEMS, CONSTANT };
/* Lanes are 1 << width bytes wide. */
enum { WIDTHS = 4, MAX_VECTOR_BYTES = 64, MAX_PARTS = 2, NONE = -1 };

typedef struct {
  uint8_t opcode, immediate;
  uint16_t map : 2, prefix : 2, w : 1, length : 2, is_evex : 1, has_immediate : 1, extension : 3;
} Encoding;

typedef struct {
  Encoding encoding;
  uint8_t result, result_field, rm_kind;
  int16_t address;         /* the displacement from the first item, or the number of the constant */
  int16_t sources[FIELDS]; /* a snippet's inputs have the first numbers, and each instruction's result has the next */
} Instruction;

typedef struct {
  int first, count; /* among the instructions */
  int16_t cost;     /* in additions */
  int8_t input_count, result_count;
  int16_t results[MAX_PARTS];
} Snippet;

/* The number of a snippet for each width, or 0. One that exists for some width exists for the greater ones. */
typedef uint16_t Snippets[WIDTHS];

typedef struct {
  Snippets item; /* a sum's takes its total after its inputs */
  uint8_t formats[MAX_ARGUMENTS];
} KernelSnippets;

/* A format is a way that items lie in registers. */
typedef struct {
  Snippets load, broadcast, store;
} FormatSnippets;

typedef uint8_t Constant[MAX_VECTOR_BYTES];

struct SnippetSet {
  int vector_bytes, constant_count;
  uint8_t copy_formats[5]; /* by the logarithm of the item size */
  const KernelSnippets *kernels;
  const FormatSnippets *formats;
  const Snippet *snippets;
  const Instruction *instructions;
  const Constant *constants;
};

/* body.c */

/* How often a value changes. */
typedef enum { ONCE, EACH_ROW, EACH_COLUMN } Rate;

/* Memory that a loop reads or writes. */
typedef struct {
  int item_size;
  bool moves_by_row, moves_by_column;
  bool may_be_read; /* of an output: whether it is a total, or may lie on top of an input */
} Stream;

/* An instruction in a loop, and the value that it gives. */
typedef struct {
  const Instruction *instruction;
  int sources[FIELDS];
  int16_t stream;
  uint8_t rate;
  bool is_needed;
} Node;

typedef struct {
  const SnippetSet *set;
  int width, count, capacity;
  bool failed;
  Node *nodes;
  int *constants; /* one more than the node that holds each constant of the set */
  const Stream *streams;
  int stream_count;
} Body;

/* Adds a snippet, which reads or writes `stream` if it has to do with memory. */
void add_snippet(Body *body, const Snippets snippets, int stream, const int *inputs, int *results);
/* Marks the nodes that some store depends on. */
void mark_needed(Body *body);
void free_body(Body *body);

/* encode.c */

typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
  bool failed;
} Code;

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, RIP };

/* What an rm field names. Relative to RIP, the displacement counts from the start of the code. */
typedef struct {
  bool is_memory;
  int base, index, scale;
  int32_t displacement;
} Place;

static inline Place in_register(int number) { return (Place){false, number, NONE}; }
static inline Place in_memory(int base, int32_t displacement) { return (Place){true, base, NONE, 1, displacement}; }

void put_bytes(Code *code, const void *bytes, size_t count);
void put_vector_instruction(Code *code, Encoding encoding, int reg, int vvvv, Place rm, int selector);
/* One on 64-bit integers, with a one-byte opcode. */
void put_integer_instruction(Code *code, int opcode, int reg, Place rm);
/* Returns what `aim_jump` needs. */
size_t put_jump(Code *code, int condition);
void aim_jump(Code *code, size_t jump, size_t target);

/* loop.c */

/* What a compiled loop is given. It changes all of it, and spills registers after it. Columns count items. */
typedef struct {
  int64_t rows;
  int64_t unrolled_end, whole_end; /* of the unrolled passes, and of the single vectors after those */
  int64_t tail;                    /* where a last vector begins that overlaps the one before, or -1 */
  struct {
    char *at;
    int64_t row_stride;
  } streams[];
} Frame;

typedef SYSTEM_V_CALL void CompiledFunction(Frame *frame);

typedef struct {
  size_t entry; /* in the code */
  int lanes, unrolled_lanes, frame_size;
} Routine;

/* `columns` is what a row usually has. On failure it sets `code->failed`. */
Routine emit_loop(Code *code, const Body *body, int64_t columns);

/* A row must have at least one vector. */
static inline void set_columns(Frame *frame, const Routine *routine, int64_t columns) {
  frame->whole_end = columns & -routine->lanes;
  frame->tail = frame->whole_end == columns ? -1 : columns - routine->lanes;
  frame->unrolled_end = (frame->tail < 0 ? columns : frame->tail) & -routine->unrolled_lanes;
}
