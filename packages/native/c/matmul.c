/* Runs a product kernel over stacks of matrices, blocked for the caches as in Goto and van de Geijn's scheme.
 *
 * A task owns one block of c. For each slab of the shared axis it packs its part of b into panels one
 * register tile wide, which stay in L2, and then streams the rows of a past them. Every sum is taken in the
 * same order whatever the strides, the blocks or the threads. A product with a vector uses each item of the
 * matrix only once, so it skips the packing. The job is:
 *
 *   kernel, slab, update, ndim, stack shape…, rows, depth, columns, (byteOffset, strides…) of each of a, b and c */
#include <string.h>

#include "ndkit.h"

enum { BLOCK_ROWS = 512, BLOCK_BYTES = 1024, PACKED_TILES = 8, MAX_SLAB = 1024 };
enum { UNPACKED_TILES = 2, MAX_UNPACKED_BYTES = 512 << 10 };
/* A product with a vector spreads each sum over several accumulators, and so can take longer slabs. */
enum { COLUMN_SLABS = 4, PACKED_ROWS = 16 };

static const double NANOSECONDS_PER_BYTE_MULTIPLIED = 0.004, NANOSECONDS_PER_BYTE_STREAMED = 0.015;

typedef struct {
  ProductFunction *multiply;
  int update, stack_axes;
  int64_t stack[MAX_AXES], rows, depth, columns;
  Operand a, b, c;
  int64_t size, slab, tile_rows, panel; /* `size` is that of an item, and `panel` counts items */
  int64_t block_rows, block_columns;
  char *scratch;
  int64_t packed_b_bytes, scratch_per_thread;
} Matmul;

/* Copies [depth, columns] of b into panels. The last is padded with zeros, since leftovers could be slow. */
static void pack_b(const Matmul *m, char *packed, const char *b, int64_t depth, int64_t columns) {
  const int64_t *strides = m->b.strides + m->stack_axes;
  const int64_t row_bytes = m->panel * m->size, panel_bytes = depth * row_bytes;
  const int64_t whole = columns / m->panel, rest = columns % m->panel;
  const int64_t source_panel = m->panel * strides[1];
  /* Whichever way b lies, read it in order. */
  if (strides[1] == m->size) {
    copy_box(packed, (int64_t[]){row_bytes, panel_bytes, m->size}, b, (int64_t[]){strides[0], source_panel, strides[1]},
             (int64_t[]){depth, whole, m->panel}, 3, m->size);
  } else {
    copy_box(packed, (int64_t[]){panel_bytes, row_bytes, m->size}, b, (int64_t[]){source_panel, strides[0], strides[1]},
             (int64_t[]){whole, depth, m->panel}, 3, m->size);
  }
  if (rest == 0) return;
  packed += whole * panel_bytes;
  memset(packed, 0, panel_bytes);
  copy_box(packed, (int64_t[]){row_bytes, m->size}, b + whole * source_panel, strides, (int64_t[]){depth, rest}, 2,
           m->size);
}

/* Multiplies the rows that `strip` describes by the packed panels, one register tile at a time. */
static void multiply_strip(const Matmul *m, const Product *strip) {
  Product tile = *strip;
  for (int64_t row = 0; row < strip->rows; row += m->tile_rows) {
    tile.rows = min(m->tile_rows, strip->rows - row);
    tile.a = strip->a + row * strip->a_row_stride * m->size;
    for (int64_t column = 0; column < strip->columns; column += m->panel) {
      tile.columns = min(m->panel, strip->columns - column);
      tile.b = strip->b + column * strip->depth * m->size;
      tile.c = strip->c + (row * strip->c_row_stride + column) * m->size;
      m->multiply(&tile);
    }
  }
}

/* Only the first slab may replace what is in c. */
static int update_at(const Matmul *m, int64_t k) { return k > 0 && m->update == 0 ? 1 : m->update; }

/* A few rows use each item of b too seldom to pay for packing it, if it lies in order and in the cache. */
static bool reads_b_in_place(const Matmul *m, int64_t rows, int64_t columns) {
  const int64_t *strides = m->b.strides + m->stack_axes;
  const bool is_one_pass = m->depth <= m->slab && m->update == 0;
  const bool is_near = strides[0] > 0 && m->depth * strides[0] <= MAX_UNPACKED_BYTES;
  return rows <= UNPACKED_TILES * m->tile_rows && strides[1] == m->size && columns >= m->panel && is_one_pass && is_near;
}

/* The last panel overlaps the one before, which gives those columns the same sums again. */
static void multiply_unpacked(const Matmul *m, const char *a, const char *b, char *c, int64_t rows, int64_t columns) {
  const int64_t *a_strides = m->a.strides + m->stack_axes, c_row = m->c.strides[m->stack_axes];
  Product tile = {
      .depth = m->depth,
      .columns = m->panel,
      .a_row_stride = a_strides[0] / m->size,
      .a_depth_stride = a_strides[1] / m->size,
      .b_row_stride = m->b.strides[m->stack_axes] / m->size,
      .c_row_stride = c_row / m->size,
  };
  for (int64_t column = 0; column < columns; column += m->panel) {
    const int64_t skipped = min(column, columns - m->panel) * m->size;
    for (int64_t row = 0; row < rows; row += m->tile_rows) {
      tile.rows = min(m->tile_rows, rows - row);
      tile.a = a + row * a_strides[0];
      tile.b = b + skipped;
      tile.c = c + row * c_row + skipped;
      m->multiply(&tile);
    }
  }
}

static void multiply_block(const Matmul *m, const char *a, const char *b, char *c, int64_t rows, int64_t columns,
                           char *scratch) {
  const int64_t a_row = m->a.strides[m->stack_axes], a_depth = m->a.strides[m->stack_axes + 1];
  const int64_t b_depth = m->b.strides[m->stack_axes], c_row = m->c.strides[m->stack_axes];
  const int64_t strip_rows = PACKED_TILES * m->tile_rows;
  char *packed_a = scratch + m->packed_b_bytes;
  /* Rows that lie in order are read in place. Others would touch a new cache line at every step. */
  const bool packs_a = a_depth != m->size;
  Product strip = {
      .b = scratch,
      .columns = columns,
      .a_row_stride = packs_a ? 1 : a_row / m->size,
      .a_depth_stride = packs_a ? strip_rows : 1,
      .c_row_stride = c_row / m->size,
  };
  for (int64_t k = 0; k < m->depth; k += m->slab) {
    strip.depth = min(m->slab, m->depth - k);
    strip.update = update_at(m, k);
    pack_b(m, scratch, b + k * b_depth, strip.depth, columns);
    for (int64_t row = 0; row < rows; row += strip_rows) {
      strip.rows = min(strip_rows, rows - row);
      strip.a = a + row * a_row + k * a_depth;
      strip.c = c + row * c_row;
      if (packs_a) {
        copy_box(packed_a, (int64_t[]){strip_rows * m->size, m->size}, strip.a, (int64_t[]){a_depth, a_row},
                 (int64_t[]){strip.depth, strip.rows}, 2, m->size);
        strip.a = packed_a;
      }
      multiply_strip(m, &strip);
    }
  }
}

/* Whether the kernel can read the matrix of a product with a vector where it lies. */
static bool streams(const Matmul *m) {
  const int64_t *strides = m->a.strides + m->stack_axes;
  return strides[1] == m->size || (strides[0] == m->size && m->rows >= PACKED_ROWS);
}

static void multiply_column(const Matmul *m, const char *a, const char *b, char *c, int64_t rows, char *scratch) {
  const int64_t *a_strides = m->a.strides + m->stack_axes, *b_strides = m->b.strides + m->stack_axes;
  const bool packs_a = !streams(m), packs_b = b_strides[0] != m->size;
  char *packed_a = scratch + m->packed_b_bytes;
  Product part = {.c = c, .rows = rows, .c_row_stride = m->c.strides[m->stack_axes] / m->size, .is_column = true};
  for (int64_t k = 0; k < m->depth; k += m->slab) {
    part.depth = min(m->slab, m->depth - k);
    part.update = update_at(m, k);
    part.a = packs_a ? packed_a : a + k * a_strides[1];
    part.b = packs_b ? scratch : b + k * m->size;
    part.a_row_stride = packs_a ? part.depth : a_strides[0] / m->size;
    part.a_depth_stride = packs_a ? 1 : a_strides[1] / m->size;
    if (packs_a) {
      copy_box(packed_a, (int64_t[]){part.depth * m->size, m->size}, a + k * a_strides[1], a_strides,
               (int64_t[]){rows, part.depth}, 2, m->size);
    }
    if (packs_b) copy_box(scratch, &m->size, b + k * b_strides[0], b_strides, &part.depth, 1, m->size);
    m->multiply(&part);
  }
}

static void run_task(const void *context, int64_t task, int thread) {
  const Matmul *m = context;
  const int64_t across = ceil_divide(m->columns, m->block_columns), down = ceil_divide(m->rows, m->block_rows);
  const int64_t column = task % across * m->block_columns, row = task / across % down * m->block_rows;
  const int row_axis = m->stack_axes, column_axis = m->stack_axes + 1;
  const char *a = m->a.data + row * m->a.strides[row_axis];
  const char *b = m->b.data + column * m->b.strides[column_axis];
  char *c = m->c.data + row * m->c.strides[row_axis] + column * m->size;
  int64_t matrix = task / across / down;
  for (int axis = m->stack_axes - 1; axis >= 0; matrix /= m->stack[axis--]) {
    const int64_t index = matrix % m->stack[axis];
    a += index * m->a.strides[axis];
    b += index * m->b.strides[axis];
    c += index * m->c.strides[axis];
  }
  const int64_t rows = min(m->block_rows, m->rows - row);
  char *scratch = m->scratch + thread * m->scratch_per_thread;
  const int64_t columns = min(m->block_columns, m->columns - column);
  if (m->columns == 1) multiply_column(m, a, b, c, rows, scratch);
  else if (reads_b_in_place(m, rows, columns)) multiply_unpacked(m, a, b, c, rows, columns);
  else multiply_block(m, a, b, c, rows, columns, scratch);
}

/* Cuts c into even blocks that fit the cache, and further until they share out well. Returns their number. */
static int64_t choose_blocks(Matmul *m, int64_t matrices, int threads) {
  int64_t down = ceil_divide(m->rows, BLOCK_ROWS), across = ceil_divide(m->columns * m->size, BLOCK_BYTES);
  for (;;) {
    m->block_rows = round_up(ceil_divide(m->rows, down), m->tile_rows);
    m->block_columns = round_up(ceil_divide(m->columns, across), m->panel);
    const int64_t tasks = matrices * ceil_divide(m->rows, m->block_rows) * ceil_divide(m->columns, m->block_columns);
    if (tasks % threads == 0 || tasks >= 4 * threads) return tasks;
    const bool can_narrow = m->block_columns > m->panel, can_shorten = m->block_rows > m->tile_rows;
    /* Narrower blocks pack no more of b, but shorter ones do. */
    if (can_narrow && (2 * m->block_columns >= m->block_rows || !can_shorten)) across++;
    else if (can_shorten) down++;
    else return tasks;
  }
}

/* These two choose the blocks and the scratch space, and return the number of tasks. */
static int64_t plan_blocks(Matmul *m, int64_t matrices, int threads) {
  const int64_t tasks = choose_blocks(m, matrices, threads);
  m->packed_b_bytes = round_up(m->slab * m->block_columns * m->size, CACHE_LINE);
  m->scratch_per_thread = m->packed_b_bytes + round_up(m->slab * PACKED_TILES * m->tile_rows * m->size, CACHE_LINE);
  return tasks;
}

static int64_t plan_column(Matmul *m, int64_t matrices, int threads) {
  const int64_t most_rows = streams(m) ? MAX_COLUMN_BYTES / m->size : PACKED_ROWS;
  const int64_t down = round_up(ceil_divide(m->rows, most_rows), matrices < threads ? threads : 1);
  m->block_rows = round_up(ceil_divide(m->rows, down), PACKED_ROWS);
  m->block_columns = 1;
  m->slab *= COLUMN_SLABS;
  m->packed_b_bytes = round_up(m->slab * m->size, CACHE_LINE);
  m->scratch_per_thread = (1 + PACKED_ROWS) * m->packed_b_bytes;
  return matrices * ceil_divide(m->rows, m->block_rows);
}

/* Turns a row times a matrix into that matrix's transpose times a column. */
static void transpose_product(Matmul *m) {
  const Operand row = m->a;
  m->a = m->b;
  m->b = row;
  m->rows = m->columns;
  m->columns = 1;
  Operand *operands[] = {&m->a, &m->b, &m->c};
  for (int i = 0; i < 3; i++) {
    int64_t *strides = operands[i]->strides + m->stack_axes;
    const int64_t first = strides[0];
    strides[0] = strides[1];
    strides[1] = first;
  }
}

static void read_matrices(Job *job, Matmul *m, int buffer, Operand *operand, int64_t rows, int64_t columns) {
  m->stack[m->stack_axes] = rows;
  m->stack[m->stack_axes + 1] = columns;
  read_real_operand(job, buffer, operand, m->size, m->stack, m->stack_axes + 2);
}

void run_matmul(Job *job, Engine *engine) {
  Matmul m;
  const Kernel *kernel = read_kernel(job, engine);
  require(job, kernel->template == PRODUCT, "the kernel is not a product");
  m.multiply = kernel->product;
  m.size = kernel->item_sizes[0];
  m.tile_rows = engine->isa.set->tile_rows;
  m.panel = engine->isa.set->panel_bytes / m.size;
  m.slab = read_integer(job, 1, MAX_SLAB);
  m.update = read_integer(job, -1, 1);
  m.stack_axes = read_integer(job, 0, MAX_AXES - 2);
  const int64_t matrices = read_shape(job, m.stack, m.stack_axes);
  m.rows = read_integer(job, 1, INT32_MAX);
  m.depth = read_integer(job, 1, INT32_MAX);
  m.columns = read_integer(job, 1, INT32_MAX);
  read_matrices(job, &m, 0, &m.a, m.rows, m.depth);
  read_matrices(job, &m, 1, &m.b, m.depth, m.columns);
  read_matrices(job, &m, 2, &m.c, m.rows, m.columns);
  require(job, m.columns == 1 || m.c.strides[m.stack_axes + 1] == m.size, "the rows of the result are not contiguous");
  require(job, (double)matrices * m.rows * m.columns < 0x1p53, "the job has too many items");
  if (job->error) return;

  if (m.rows == 1 && m.columns > 1) transpose_product(&m);
  /* Even a few columns take a whole vector's work. */
  const double per_item_of_a = m.columns == 1 ? m.size * NANOSECONDS_PER_BYTE_STREAMED
                                              : round_up(m.columns * m.size, CACHE_LINE) * NANOSECONDS_PER_BYTE_MULTIPLIED;
  const int threads = threads_for(per_item_of_a * matrices * m.rows * m.depth, engine->threads);
  const int64_t tasks = (m.columns == 1 ? plan_column : plan_blocks)(&m, matrices, threads);
  m.scratch = reserve_scratch(job, engine, threads * m.scratch_per_thread);
  if (!job->error) run_tasks(run_task, &m, tasks, threads);
}
