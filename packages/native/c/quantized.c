/* Multiplies float32 rows by the transpose of a matrix in blocks. The rows are first rounded to stripes.
 *
 * One row meets the weights as they are decoded. For more, a task unpacks a few rows of weights to stripes, which stay
 * in the cache. Both give the same bits. The job is:
 *
 *   kernel, rows, depth, columns, (byteOffset, strides…) of each of x, the blocks and the result */
#include <string.h>

#include "matmul.h"

/* The rows of x that are rounded at a time, and the rows of weights that are unpacked. */
enum { BATCH_BYTES = 512 << 10, MIN_BATCH_ROWS = 32, UNPACKED_BYTES = 64 << 10, UNPACKED_UNIT = 16 };
enum { MAX_STRIPE_ITEMS = 256, TASK_BYTES = 256 << 10 };

static const double NANOSECONDS_PER_TERM = 0.004, NANOSECONDS_PER_ITEM_ROUNDED = 0.1;

typedef struct {
  const Blocks *blocks;
  bool has_dots;
  int64_t rows, depth, columns, row_bytes;
  Operand x, weights, c;
  int64_t stripe_items, stripe_bytes, line_bytes; /* a line is the stripes of one row */
  int64_t padded_bytes;                           /* how far a kernel reads from the start of a row of weights */
  int64_t first_unsafe;                           /* from which row on that could pass the last one's end */
  int64_t task_columns, unpacked_rows, scratch_per_thread;
  char *rounded, *scratch;
} Quantized;

static void round_row(const void *context, int64_t row, int thread) {
  (void)thread;
  const Quantized *q = context;
  const char *items = q->x.data + row * q->x.strides[0];
  char *stripes = q->rounded + row * q->line_bytes;
  const int64_t whole = q->depth / q->stripe_items, rest = q->depth % q->stripe_items;
  q->blocks->round(stripes, items, whole);
  if (rest == 0) return;
  float padded[MAX_STRIPE_ITEMS] = {0};
  memcpy(padded, items + whole * q->stripe_items * sizeof(float), rest * sizeof(float));
  q->blocks->round(stripes + whole * q->stripe_bytes, (const char *)padded, 1);
}

/* A row of weights, or else a copy in `room` that can be read past its end. */
static const char *safe_row(const Quantized *q, int64_t row, char *room) {
  const char *bytes = q->weights.data + row * q->weights.strides[0];
  return row < q->first_unsafe ? bytes : memcpy(room, bytes, q->row_bytes);
}

static void multiply_one(const Quantized *q, int64_t first, int64_t end, char *scratch) {
  Product part = {.b = q->rounded, .depth = q->depth, .a_row_stride = q->weights.strides[0], .has_dots = q->has_dots};
  for (; first < end; first += part.rows) {
    part.rows = max(1, min(end, q->first_unsafe) - first);
    part.a = safe_row(q, first, scratch);
    part.c = q->c.data + first * sizeof(float);
    q->blocks->by_one(&part);
  }
}

static void multiply_many(const Quantized *q, int64_t first, int64_t end, char *scratch) {
  char *unpacked = scratch + q->padded_bytes;
  Product part = {
      .a = unpacked,
      .b = q->rounded,
      .columns = q->rows,
      .a_row_stride = q->line_bytes,
      .b_column_stride = q->line_bytes,
      .c_column_stride = q->c.strides[0] / (int64_t)sizeof(float),
      .has_dots = q->has_dots,
  };
  for (; first < end; first += part.rows) {
    part.rows = min(q->unpacked_rows, end - first);
    for (int64_t i = 0; i < part.rows; i++) {
      q->blocks->unpack(unpacked + i * q->line_bytes, safe_row(q, first + i, scratch), q->depth);
    }
    /* A tile of two rows also reads the one after an odd last. */
    if (part.rows % 2) memset(unpacked + part.rows * q->line_bytes, 0, q->line_bytes);
    part.c = q->c.data + first * sizeof(float);
    q->blocks->by_many(&part);
  }
}

static void run_task(const void *context, int64_t task, int thread) {
  const Quantized *q = context;
  const int64_t first = task * q->task_columns, end = min(first + q->task_columns, q->columns);
  (q->rows == 1 ? multiply_one : multiply_many)(q, first, end, q->scratch + thread * q->scratch_per_thread);
}

static bool read_quantized(Job *job, Quantized *q) {
  q->rows = read_integer(job, 1, INT32_MAX);
  q->depth = read_integer(job, 1, INT32_MAX);
  q->columns = read_integer(job, 1, INT32_MAX);
  require(job, q->depth % q->blocks->items == 0, "the rows are not whole blocks");
  if (job->error) return false;
  q->row_bytes = q->depth / q->blocks->items * q->blocks->bytes;
  read_real_operand(job, 0, &q->x, sizeof(float), (int64_t[]){q->rows, q->depth}, 2);
  read_real_operand(job, 1, &q->weights, 1, (int64_t[]){q->columns, q->row_bytes}, 2);
  read_real_operand(job, 2, &q->c, sizeof(float), (int64_t[]){q->rows, q->columns}, 2);
  const bool is_in_order = q->x.strides[1] == sizeof(float) && q->weights.strides[1] == 1;
  require(job, is_in_order && (q->columns == 1 || q->c.strides[1] == sizeof(float)), "the rows are not contiguous");
  return !job->error;
}

void run_quantized(Job *job, Engine *engine, const Kernel *kernel) {
  Quantized q = {.blocks = kernel->blocks, .has_dots = engine->isa.has_dots};
  if (!read_quantized(job, &q)) return;
  const int64_t vector_bytes = engine->isa.set->panel_bytes / engine->isa.set->tile_vectors, rows = q.rows;
  q.stripe_items = vector_bytes / 4 * RUN_ITEMS;
  q.stripe_bytes = vector_bytes * STRIPE_VECTORS;
  q.line_bytes = ceil_divide(q.depth, q.stripe_items) * q.stripe_bytes;
  const int64_t reach = round_up(q.depth, q.stripe_items) / q.blocks->items * q.blocks->bytes + BLOCK_SLACK_BYTES;
  const int64_t stride = q.weights.strides[0];
  q.padded_bytes = round_up(reach, CACHE_LINE);
  q.first_unsafe = stride > 0 ? q.columns - ceil_divide(reach - q.row_bytes, stride) : 0;

  const double per_row = q.row_bytes * NANOSECONDS_PER_BYTE_STREAMED + (double)rows * q.depth * NANOSECONDS_PER_TERM;
  const int threads = threads_for(per_row * q.columns, engine->threads);
  const int64_t batch_rows = min(rows, max(BATCH_BYTES / q.line_bytes / 8 * 8, MIN_BATCH_ROWS));
  const int64_t wanted = ceil_divide(q.columns * q.row_bytes * min(batch_rows, 4), TASK_BYTES);
  q.task_columns = round_up(ceil_divide(q.columns, round_up(wanted, threads)), UNPACKED_UNIT);
  /* With few rows of x, the weights are better kept in the first cache. */
  q.unpacked_rows = rows <= 8 ? 2 : round_up(UNPACKED_BYTES / q.line_bytes + 1, UNPACKED_UNIT);
  q.scratch_per_thread = round_up(q.padded_bytes + (rows > 1 ? q.unpacked_rows * q.line_bytes : 0), CACHE_LINE);
  q.scratch = reserve_scratch(job, engine, threads * q.scratch_per_thread + batch_rows * q.line_bytes);
  if (job->error) return;
  q.rounded = q.scratch + threads * q.scratch_per_thread;

  for (int64_t row = 0; row < rows; row += batch_rows) {
    Quantized batch = q;
    batch.rows = min(batch_rows, rows - row);
    batch.x.data += row * q.x.strides[0];
    batch.c.data += row * q.c.strides[0];
    run_tasks(round_row, &batch, batch.rows, threads_for(batch.rows * q.depth * NANOSECONDS_PER_ITEM_ROUNDED, threads));
    run_tasks(run_task, &batch, ceil_divide(q.columns, q.task_columns), threads);
  }
}
