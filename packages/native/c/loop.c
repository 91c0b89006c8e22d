/* Runs one map kernel over whole, contiguous operands. Most operations are such, and a small one would spend far
 * longer on a program than on its items. The job is:
 *
 *   kernel, length, byteOffset of each input and of the output */
#include "ndkit.h"

/* Tasks begin at multiples of this many items, so that no two write to one cache line. */
enum { TASK_UNIT = 1024, TASKS_PER_THREAD = 8, MAX_TASK_ITEMS = 1 << 17 };

typedef struct {
  const Kernel *kernel;
  char *arguments[MAX_ARGUMENTS];
  int64_t length, task_items;
} Loop;

static void run_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Loop *l = context;
  const int64_t first = task * l->task_items;
  char *arguments[MAX_ARGUMENTS];
  for (int i = 0; i <= l->kernel->inputs; i++) arguments[i] = l->arguments[i] + first * l->kernel->item_sizes[i];
  l->kernel->loop(arguments, &(Extent){.length = min(l->task_items, l->length - first)});
}

void run_loop(Job *job, Engine *engine) {
  Loop l;
  const Kernel *kernel = l.kernel = read_kernel(job, engine);
  require(job, kernel->template == MAP, "the kernel is not a map");
  l.length = read_integer(job, 1, MAX_SAFE_INTEGER);
  double nanoseconds = kernel->cost * NANOSECONDS_PER_OPERATION;
  for (int i = 0; i <= kernel->inputs; i++) {
    const int64_t size = kernel->item_sizes[i];
    l.arguments[i] = read_address(job, i, size, l.length);
    nanoseconds += size * NANOSECONDS_PER_BYTE;
  }
  if (job->error) return;

  const int threads = threads_for(l.length * nanoseconds, engine->threads);
  if (threads == 1) {
    kernel->loop(l.arguments, &(Extent){.length = l.length});
    return;
  }
  l.task_items = min(round_up(ceil_divide(l.length, threads * TASKS_PER_THREAD), TASK_UNIT), MAX_TASK_ITEMS);
  run_tasks(run_task, &l, ceil_divide(l.length, l.task_items), threads);
}
