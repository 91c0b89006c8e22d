/* Products blocked for the caches, as in Goto and van de Geijn's scheme.
 *
 * A task owns one block of c. For each depth block of the shared axis it packs its part of b into panels one register tile
 * wide, which stay in L2, and then streams the rows of a past them. Every sum is taken in the same order whatever the
 * strides, the blocks or the threads. */
#include <string.h>

#include "matmul.h"

enum { BLOCK_ROWS = 512, BLOCK_BYTES = 4 * MAX_BLOCK_LINES, PACKED_TILES = 8 };
enum { UNPACKED_TILES = 2, MAX_UNPACKED_BYTES = 512 << 10 };
static const double MAX_UNEVENNESS = 1.15;

static int64_t panel_of(const Matmul *m) { return m->isa->set->panel_bytes / m->size; }
static int64_t strip_rows_of(const Matmul *m) { return PACKED_TILES * m->isa->set->tile_rows; }
/* The words that hold so many terms. */
static int64_t words_of(const Matmul *m, int64_t depth) { return m->a_load.size < m->size ? (depth + 1) / 2 : depth; }

/* Copies [depth, columns] of b into panels. The last is padded with zeros, since leftovers could be slow. */
static void pack_b(const Matmul *m, char *packed, Lines b, int64_t depth, int64_t columns) {
  const int64_t panel = panel_of(m), row_bytes = panel * m->size, panel_bytes = depth * row_bytes;
  const int64_t whole = columns / panel, rest = columns % panel, source_panel = panel * b.line_stride;
  /* Whichever way b lies, read it in order. */
  if (b.line_stride == m->size) {
    copy_box(packed, (int64_t[]){row_bytes, panel_bytes, m->size}, b.data,
             (int64_t[]){b.depth_stride, source_panel, b.line_stride}, (int64_t[]){depth, whole, panel}, 3, m->size);
  } else {
    copy_box(packed, (int64_t[]){panel_bytes, row_bytes, m->size}, b.data,
             (int64_t[]){source_panel, b.depth_stride, b.line_stride}, (int64_t[]){whole, depth, panel}, 3, m->size);
  }
  if (rest == 0) return;
  packed += whole * panel_bytes;
  memset(packed, 0, panel_bytes);
  copy_box(packed, (int64_t[]){row_bytes, m->size}, b.data + whole * source_panel,
           (int64_t[]){b.depth_stride, b.line_stride}, (int64_t[]){depth, rest}, 2, m->size);
}

/* Multiplies the rows that `strip` describes by the packed panels, one register tile at a time. */
static void multiply_strip(const Matmul *m, const Product *strip) {
  const int64_t tile_rows = m->isa->set->tile_rows, panel = panel_of(m);
  Product tile = *strip;
  for (int64_t row = 0; row < strip->rows; row += tile_rows) {
    tile.rows = min(tile_rows, strip->rows - row);
    tile.a = strip->a + row * strip->a_row_stride * m->size;
    for (int64_t column = 0; column < strip->columns; column += panel) {
      tile.columns = min(panel, strip->columns - column);
      tile.b = strip->b + column * strip->depth * m->size;
      tile.c = strip->c + (row * strip->c_row_stride + column) * m->size;
      m->kernel->product(&tile);
    }
  }
}

/* The bits of 2^-56. Products of greater bfloat16s are multiples of 2^-126, so no sum of them is subnormal. */
enum { LEAST_SAFE_BFLOAT16 = (127 - 56) << 7 };

/* Whether some lines of paired bfloat16s hold one that the processor's dot product could flush, or make a subnormal of. */
ALSO_FOR_AVX2 static bool has_tiny_bfloat16(const char *data, int64_t lines, int64_t pitch, int64_t words) {
  uint16_t least = UINT16_MAX;
  for (int64_t line = 0; line < lines; line++) {
    const uint16_t *items = (const uint16_t *)(data + line * pitch);
    for (int64_t i = 0; i < 2 * words; i++) {
      /* Zero wraps round to the greatest. */
      const uint16_t below = (items[i] & 0x7fff) - 1;
      least = below < least ? below : least;
    }
  }
  return least < LEAST_SAFE_BFLOAT16 - 1;
}

/* Where each part of a thread's scratch begins. The packed panels come first. */
typedef struct {
  int64_t packed_a, loaded_a, loaded_b, end;
} Layout;

static Layout lay_out(const Matmul *m) {
  const int64_t depth = min(m->depth_block, m->depth), line_bytes = words_of(m, depth) * m->size;
  Layout at = {.packed_a = round_up(line_bytes * m->block_columns, CACHE_LINE)};
  at.loaded_a = at.packed_a + round_up(line_bytes * strip_rows_of(m), CACHE_LINE);
  at.loaded_b = at.loaded_a + room_for_words(&m->a_load, m->size, strip_rows_of(m), depth);
  at.end = at.loaded_b + room_for_words(&m->b_load, m->size, m->block_columns, depth);
  return at;
}

static void multiply_packed(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns, char *scratch) {
  const int64_t c_row = m->c.strides[m->stack_axes], strip_rows = strip_rows_of(m);
  const Layout at = lay_out(m);
  const bool may_flush = m->kernel->needs_bfloat16;
  Product strip = {.b = scratch, .columns = columns, .c_row_stride = c_row / m->size, .has_dots = m->isa->has_dots};
  for (int64_t k = 0; k < m->depth; k += m->depth_block) {
    const int64_t depth = min(m->depth_block, m->depth - k);
    strip.depth = words_of(m, depth);
    strip.update = update_at(m, k);
    const Lines depth_block = load_words(&m->b_load, m->size, scratch + at.loaded_b, lines_from(b, 0, k), columns, depth);
    pack_b(m, scratch, depth_block, strip.depth, columns);
    const bool b_is_tiny = may_flush && has_tiny_bfloat16(scratch, 1, 0, strip.depth * round_up(columns, panel_of(m)));
    for (int64_t row = 0; row < rows; row += strip_rows) {
      strip.rows = min(strip_rows, rows - row);
      Lines own = load_words(&m->a_load, m->size, scratch + at.loaded_a, lines_from(a, row, k), strip.rows, depth);
      /* Rows that lie in order are read in place. Others would touch a new cache line at every step. */
      if (own.depth_stride != m->size) {
        copy_box(scratch + at.packed_a, (int64_t[]){strip_rows * m->size, m->size}, own.data,
                 (int64_t[]){own.depth_stride, own.line_stride}, (int64_t[]){strip.depth, strip.rows}, 2, m->size);
        own = (Lines){scratch + at.packed_a, m->size, strip_rows * m->size};
      }
      if (may_flush) {
        strip.has_dots = !b_is_tiny && !(own.depth_stride == m->size
                                             ? has_tiny_bfloat16(own.data, strip.rows, own.line_stride, strip.depth)
                                             : has_tiny_bfloat16(own.data, strip.depth, own.depth_stride, strip.rows));
      }
      strip.a = own.data;
      strip.a_row_stride = own.line_stride / m->size;
      strip.a_depth_stride = own.depth_stride / m->size;
      strip.c = c + row * c_row;
      multiply_strip(m, &strip);
    }
  }
}

static bool needs_no_load(const Matmul *m) { return !m->a_load.cast && !m->b_load.cast && m->a_load.size == m->size; }

/* A few rows use each item of b too seldom to pay for packing it, if it lies in order and in the cache. */
static bool reads_b_in_place(const Matmul *m, Lines b, int64_t rows, int64_t columns) {
  const bool is_one_pass = m->depth <= m->depth_block && m->update == 0;
  const bool is_near = b.depth_stride > 0 && m->depth * b.depth_stride <= MAX_UNPACKED_BYTES;
  const bool is_in_order = b.line_stride == m->size && columns >= panel_of(m);
  return rows <= UNPACKED_TILES * m->isa->set->tile_rows && is_in_order && is_one_pass && is_near && needs_no_load(m);
}

static Product in_place(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns) {
  const int shift = __builtin_ctzll(m->size);
  return (Product){
      .a = a.data,
      .b = b.data,
      .c = c,
      .rows = rows,
      .depth = m->depth,
      .columns = columns,
      .a_row_stride = a.line_stride >> shift,
      .a_depth_stride = a.depth_stride >> shift,
      .b_row_stride = b.depth_stride >> shift,
      .b_column_stride = b.line_stride >> shift,
      .c_row_stride = m->c.strides[m->stack_axes] >> shift,
      .update = m->update,
  };
}

/* The last panel overlaps the one before, which gives those columns the same sums again. */
static void multiply_unpacked(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns) {
  const int64_t tile_rows = m->isa->set->tile_rows, panel = panel_of(m);
  Product tile = in_place(m, a, b, c, rows, panel);
  for (int64_t column = 0; column < columns; column += panel) {
    const int64_t skipped = min(column, columns - panel) * m->size;
    for (int64_t row = 0; row < rows; row += tile_rows) {
      tile.rows = min(tile_rows, rows - row);
      tile.a = a.data + row * a.line_stride;
      tile.b = b.data + skipped;
      tile.c = c + row * m->c.strides[m->stack_axes] + skipped;
      m->kernel->product(&tile);
    }
  }
}

static void multiply_block(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns, char *scratch) {
  if (reads_b_in_place(m, b, rows, columns)) multiply_unpacked(m, a, b, c, rows, columns);
  else multiply_packed(m, a, b, c, rows, columns, scratch);
}

static void multiply_tiny(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns, char *scratch) {
  (void)scratch;
  const Product whole = in_place(m, a, b, c, rows, columns);
  m->kernel->by_tiny(&whole);
}

/* Cuts c into even blocks that fit the cache, and further until they share out well. */
static void choose_blocks(Matmul *m) {
  const int64_t tile_rows = m->isa->set->tile_rows, panel = panel_of(m);
  int64_t down = ceil_divide(m->rows, BLOCK_ROWS), across = ceil_divide(m->columns * m->size, BLOCK_BYTES);
  for (;;) {
    m->block_rows = round_up(ceil_divide(m->rows, down), tile_rows);
    m->block_columns = round_up(ceil_divide(m->columns, across), panel);
    const int64_t tasks = m->matrices * ceil_divide(m->rows, m->block_rows) * ceil_divide(m->columns, m->block_columns);
    if (tasks % m->threads == 0 || tasks >= 4 * m->threads) return;
    const bool can_narrow = m->block_columns > panel, can_shorten = m->block_rows > tile_rows;
    /* Narrower blocks pack no more of b, but shorter ones do. Yet whole panels can leave the last block with little. */
    const int64_t narrower = round_up(ceil_divide(m->columns, across + 1), panel);
    const bool is_even = round_up(m->columns, narrower) <= MAX_UNEVENNESS * m->columns;
    if (can_narrow && ((is_even && 2 * m->block_columns >= m->block_rows) || !can_shorten)) across++;
    else if (can_shorten) down++;
    else return;
  }
}

void plan_blocked(Matmul *m, int threads) {
  /* Even a few columns take a whole vector's work. */
  const double per_item_of_a = round_up(m->columns * m->size, CACHE_LINE) * NANOSECONDS_PER_BYTE_MULTIPLIED;
  m->threads = threads_for(per_item_of_a * m->matrices * m->rows * m->depth, threads);
  choose_blocks(m);
  const bool is_tiny = m->depth <= min(TINY_LENGTH, m->depth_block) && m->columns <= TINY_LENGTH && needs_no_load(m);
  m->multiply = is_tiny ? multiply_tiny : multiply_block;
  m->scratch_per_thread = lay_out(m).end;
}
