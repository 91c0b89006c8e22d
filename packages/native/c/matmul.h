/* What the files of the products share. */
#pragma once
#include "ndkit.h"

/* How a factor's items become those that the kernel takes. */
typedef struct {
  LoopFunction *cast; /* if they differ */
  int64_t stored_size, size;
} Load;

/* Part of a factor. Its lines are the rows of a, or the columns of b. Strides count bytes. */
typedef struct {
  const char *data;
  int64_t line_stride, depth_stride;
} Lines;

typedef struct Matmul Matmul;

/* Updates one block of c, from the lines that make it. */
typedef void BlockFunction(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns, char *scratch);

struct Matmul {
  const Kernel *kernel;
  const Isa *isa;
  int update, stack_axes;
  int64_t stack[MAX_AXES], matrices, rows, depth, columns;
  Operand a, b, c;
  Load a_load, b_load;
  int64_t size, depth_block; /* of an item of c, and the terms that are summed before they are added to it */
  /* The rest is the plan. */
  BlockFunction *multiply;
  int threads;
  int64_t block_rows, block_columns, matrices_per_task, scratch_per_thread;
  char *scratch;
};

static inline Lines lines_from(Lines lines, int64_t line, int64_t k) {
  lines.data += line * lines.line_stride + k * lines.depth_stride;
  return lines;
}

/* An odd number of cache lines, since lines a power of two apart would evict each other. */
static inline int64_t pitch_for(int64_t bytes) { return round_up(bytes, CACHE_LINE) | CACHE_LINE; }

/* Only the first depth block may replace what is in c. */
static inline int update_at(const Matmul *m, int64_t k) { return k > 0 && m->update == 0 ? 1 : m->update; }

static const double NANOSECONDS_PER_BYTE_MULTIPLIED = 0.004, NANOSECONDS_PER_BYTE_STREAMED = 0.04;

/* loads.c */

/* Loads `count` lines, each of which is then in order, `pitch` bytes after the last. */
Lines load_lines(const Load *load, char *target, int64_t pitch, Lines source, int64_t count, int64_t depth);

enum { MAX_BLOCK_LINES = 256 };

/* Lines as words of `word_size`, each of one term or two. They stay where they are if they are such already, and
 * otherwise go to `room`, which has `room_for_words` bytes. */
Lines load_words(const Load *load, int64_t word_size, char *room, Lines source, int64_t count, int64_t depth);
int64_t room_for_words(const Load *load, int64_t word_size, int64_t count, int64_t depth);

/* blocked.c, thin.c and quantized.c. The first two fill in the plan. */

void plan_blocked(Matmul *m, int threads);
void plan_thin(Matmul *m, int threads);
void run_quantized(Job *job, Engine *engine, const Kernel *kernel);
