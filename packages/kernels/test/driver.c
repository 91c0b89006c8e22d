/* Runs emitted map kernels on what comes in on standard input. A run is the int32s `kernel, length, first`, then the
 * count and the items of each input. Its answer is the output's items, then an int32 that says whether it failed. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

extern const KernelSet FOR_ISA(kernel_set);

static void read_all(void *target, size_t size, size_t count) {
  if (fread(target, size, count, stdin) != count) exit(1);
}

int main(void) {
  for (int32_t head[3]; fread(head, sizeof head, 1, stdin) == 1;) {
    const Kernel *kernel = &FOR_ISA(kernel_set).kernels[head[0]];
    int failed = 0;
    Extent extent = {.length = head[1], .first = head[2], .failed = &failed};
    char *arguments[MAX_ARGUMENTS];
    for (int i = 0; i < kernel->inputs; i++) {
      int32_t count;
      read_all(&count, sizeof count, 1);
      extent.table_lengths[i] = count;
      read_all(arguments[i] = calloc(count, kernel->item_sizes[i]), kernel->item_sizes[i], count);
    }
    const int output = kernel->inputs;
    arguments[output] = calloc(extent.length, kernel->item_sizes[output]);
    kernel->loop(arguments, &extent);
    fwrite(arguments[output], kernel->item_sizes[output], extent.length, stdout);
    fwrite(&failed, sizeof failed, 1, stdout);
    for (int i = 0; i <= output; i++) free(arguments[i]);
  }
}
