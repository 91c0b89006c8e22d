/* Reads a product of stacks of matrices, and shares out the blocks of its result. The kernel says which kind it is:
 * see blocked.c, thin.c and quantized.c. The job of the first two is:
 *
 *   kernel, a's cast, b's cast, depth block, update, ndim, stack shape…, rows, depth, columns,
 *   (byteOffset, strides…) of each of a, b and c
 *
 * A cast is the number of a map kernel, or -1 if the factor has the items that the product takes. A thin kernel's matrix
 * is b if there are fewer rows than columns, and otherwise a. */
#include "matmul.h"

enum { MAX_DEPTH_BLOCK = 1024, TERMS_PER_TASK = 1 << 14 };

static void run_task(const void *context, int64_t task, int thread) {
  const Matmul *m = context;
  const int64_t across = ceil_divide(m->columns, m->block_columns), down = ceil_divide(m->rows, m->block_rows);
  const int64_t column = task % across * m->block_columns, row = task / across % down * m->block_rows;
  const int64_t rows = min(m->block_rows, m->rows - row), columns = min(m->block_columns, m->columns - column);
  const int64_t *a_strides = m->a.strides + m->stack_axes, *b_strides = m->b.strides + m->stack_axes;
  const int64_t *c_strides = m->c.strides + m->stack_axes;
  Lines a = lines_from((Lines){m->a.data, a_strides[0], a_strides[1]}, row, 0);
  Lines b = lines_from((Lines){m->b.data, b_strides[1], b_strides[0]}, column, 0);
  char *c = m->c.data + row * c_strides[0] + column * c_strides[1];

  const int64_t first = task / across / down * m->matrices_per_task;
  int64_t index[MAX_AXES], rest = first;
  for (int axis = m->stack_axes - 1; axis >= 0; rest /= m->stack[axis--]) {
    index[axis] = rest % m->stack[axis];
    a.data += index[axis] * m->a.strides[axis];
    b.data += index[axis] * m->b.strides[axis];
    c += index[axis] * m->c.strides[axis];
  }
  for (int64_t left = min(m->matrices_per_task, m->matrices - first); left > 0; left--) {
    m->multiply(m, a, b, c, rows, columns, m->scratch + thread * m->scratch_per_thread);
    for (int axis = m->stack_axes - 1; axis >= 0; axis--) {
      const int64_t step = index[axis] + 1 < m->stack[axis] ? 1 : -index[axis];
      index[axis] += step;
      a.data += step * m->a.strides[axis];
      b.data += step * m->b.strides[axis];
      c += step * m->c.strides[axis];
      if (step == 1) break;
    }
  }
}

/* Turns a × b into bᵀ × aᵀ, which gives the transpose of c. */
static void transpose_product(Matmul *m) {
  const Matmul old = *m;
  m->a = old.b, m->a_load = old.b_load, m->rows = old.columns;
  m->b = old.a, m->b_load = old.a_load, m->columns = old.rows;
  Operand *operands[] = {&m->a, &m->b, &m->c};
  for (int i = 0; i < 3; i++) {
    int64_t *strides = operands[i]->strides + m->stack_axes;
    const int64_t first = strides[0];
    strides[0] = strides[1];
    strides[1] = first;
  }
}

static const Kernel *read_cast(Job *job, const Engine *engine) {
  const int64_t number = read_integer(job, -1, engine->isa.set->count - 1);
  return number < 0 ? NULL : &engine->isa.set->kernels[number];
}

static Load load_for(Job *job, const Kernel *cast, int64_t size) {
  if (!cast) return (Load){NULL, size, size};
  const bool suits = cast->template == MAP && cast->inputs == 1 && cast->tables == 0 && cast->item_sizes[1] == size;
  require(job, suits && cast->item_sizes[0] <= 8, "a cast does not suit its factor");
  return (Load){cast->loop, cast->item_sizes[0], size};
}

static void read_matrices(Job *job, Matmul *m, int buffer, Operand *operand, int64_t size, int64_t rows, int64_t columns) {
  m->stack[m->stack_axes] = rows;
  m->stack[m->stack_axes + 1] = columns;
  read_real_operand(job, buffer, operand, size, m->stack, m->stack_axes + 2);
}

void run_matmul(Job *job, Engine *engine) {
  Matmul m;
  const Kernel *kernel = m.kernel = read_kernel(job, engine);
  if (kernel->template == QUANTIZED) return run_quantized(job, engine, kernel);
  const bool is_thin = kernel->template == THIN;
  require(job, is_thin || kernel->template == PRODUCT, "the kernel is not a product");
  require(job, !kernel->needs_bfloat16 || engine->isa.has_bfloat16, "this processor cannot run the kernel");
  if (job->error) return;
  const Kernel *a_cast = read_cast(job, engine), *b_cast = read_cast(job, engine);
  m.isa = &engine->isa;
  m.size = kernel->item_sizes[2];
  m.depth_block = read_integer(job, 1, MAX_DEPTH_BLOCK);
  m.update = read_integer(job, -1, 1);
  m.stack_axes = read_integer(job, 0, MAX_AXES - 2);
  m.matrices = read_shape(job, m.stack, m.stack_axes);
  m.rows = read_integer(job, 1, INT32_MAX);
  m.depth = read_integer(job, 1, INT32_MAX);
  m.columns = read_integer(job, 1, INT32_MAX);
  const bool is_transposed = is_thin && m.rows < m.columns;
  m.a_load = load_for(job, a_cast, kernel->item_sizes[is_transposed]);
  m.b_load = load_for(job, b_cast, kernel->item_sizes[!is_transposed]);
  read_matrices(job, &m, 0, &m.a, m.a_load.stored_size, m.rows, m.depth);
  read_matrices(job, &m, 1, &m.b, m.b_load.stored_size, m.depth, m.columns);
  read_matrices(job, &m, 2, &m.c, m.size, m.rows, m.columns);
  require(job, m.columns == 1 || m.c.strides[m.stack_axes + 1] == m.size, "the rows of the result are not contiguous");
  require(job, (double)m.matrices * m.rows * m.columns < 0x1p53, "the job has too many items");
  require(job, !is_thin || min(m.rows, m.columns) <= MAX_THIN_VECTORS, "the product is not thin");
  if (job->error) return;

  if (is_transposed) transpose_product(&m);
  (is_thin ? plan_thin : plan_blocked)(&m, engine->threads);
  const int64_t blocks = ceil_divide(m.rows, m.block_rows) * ceil_divide(m.columns, m.block_columns);
  const int64_t wanted = TERMS_PER_TASK / ((double)m.rows * m.depth * m.columns);
  m.matrices_per_task = max(1, min(wanted, m.matrices / m.threads));
  m.scratch = reserve_scratch(job, engine, m.threads * m.scratch_per_thread);
  if (!job->error) run_tasks(run_task, &m, blocks * ceil_divide(m.matrices, m.matrices_per_task), m.threads);
}
