/* Products of a matrix and a few vectors. Each item of the matrix is used so seldom that it is read where it lies. */
#include "matmul.h"

/* The rows that are copied at a time, from a matrix that the kernel cannot read. So many fill any vector. */
enum { LOADED_ROWS = 16 };
/* The sums of a block's rows: for one vector, and for all. */
enum { MAX_LINE_BYTES = 16 << 10, MAX_SUM_BYTES = 64 << 10, TREE_LEVELS = 5 };

static int64_t pitch_of(const Matmul *m) { return pitch_for(m->depth_block * m->size); }

static void multiply_thin(const Matmul *m, Lines a, Lines b, char *c, int64_t rows, int64_t columns, char *scratch) {
  const int64_t *c_strides = m->c.strides + m->stack_axes, pitch = pitch_of(m), a_size = m->a_load.size;
  const bool reads_a = !m->a_load.cast && (a.depth_stride == a_size || (a.line_stride == a_size && rows >= LOADED_ROWS));
  const bool reads_b = !m->b_load.cast && b.depth_stride == m->size;
  const int64_t step = reads_a ? rows : LOADED_ROWS;
  Product part = {
      .columns = columns,
      .c_row_stride = c_strides[0] / m->size,
      .c_column_stride = c_strides[1] / m->size,
      .scratch = scratch + columns * pitch,
  };
  for (int64_t k = 0; k < m->depth; k += m->depth_block) {
    part.depth = min(m->depth_block, m->depth - k);
    part.update = update_at(m, k);
    Lines vectors = lines_from(b, 0, k);
    if (!reads_b) vectors = load_lines(&m->b_load, scratch, pitch, vectors, columns, part.depth);
    part.b = vectors.data;
    part.b_column_stride = vectors.line_stride / m->size;
    for (int64_t row = 0; row < rows; row += step) {
      part.rows = min(step, rows - row);
      Lines matrix = lines_from(a, row, k);
      if (!reads_a) matrix = load_lines(&m->a_load, part.scratch, pitch, matrix, part.rows, part.depth);
      part.a = matrix.data;
      part.a_row_stride = matrix.line_stride / a_size;
      part.a_depth_stride = matrix.depth_stride / a_size;
      part.c = c + row * c_strides[0];
      m->kernel->product(&part);
    }
  }
}

void plan_thin(Matmul *m, int threads) {
  const double per_item = max(m->a_load.stored_size, 2) * NANOSECONDS_PER_BYTE_STREAMED +
                          (m->columns - 1) * m->size * NANOSECONDS_PER_BYTE_MULTIPLIED;
  m->threads = threads_for(per_item * m->matrices * m->rows * m->depth, threads);
  const int64_t most_rows = min(MAX_LINE_BYTES, MAX_SUM_BYTES / m->columns) / m->size;
  const int64_t down = round_up(ceil_divide(m->rows, most_rows), m->matrices < m->threads ? m->threads : 1);
  m->block_rows = round_up(ceil_divide(m->rows, down), LOADED_ROWS);
  m->block_columns = m->columns;
  /* Each lane of a vector takes a depth block's terms. */
  const int64_t lanes = m->isa->set->panel_bytes / m->isa->set->tile_vectors / m->size;
  m->depth_block = min(m->depth_block * lanes, m->depth);
  const int64_t sums = TREE_LEVELS * m->columns * round_up(m->block_rows * m->size, m->isa->set->panel_bytes);
  m->scratch_per_thread = m->columns * pitch_of(m) + max(LOADED_ROWS * pitch_of(m), round_up(sums, CACHE_LINE));
  m->multiply = multiply_thin;
}
