/* Runs one translated procedure of a list and an integer, and prints its result and the list, as JSON.
 * The arguments are the procedure's number, the list's length, and the integers to call it with. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "procedure.h"

extern const ProcedureSet FOR_ISA(procedure_set);

static jmp_buf caller;

void out_of_bounds(void) { longjmp(caller, 1); }

static void call(const Procedure *procedure, List list, int64_t integer) {
  for (uint64_t i = 0; i < list.length; i++) list.items[i] = (double)(i * 7 % 23) - 11;
  if (setjmp(caller) != 0) {
    printf("\"out of bounds\"\n");
    return;
  }
  printf("[%.17g", procedure->run((Argument[]){{.list = list}, {.integer = integer}}));
  for (uint64_t i = 0; i < list.length; i++) printf(", %.17g", list.items[i]);
  printf("]\n");
}

int main(int count, char **words) {
  const List list = {calloc(atoi(words[2]), sizeof(double)), atoi(words[2])};
  for (int i = 3; i < count; i++) call(&FOR_ISA(procedure_set).procedures[atoi(words[1])], list, atoll(words[i]));
  free(list.items);
  return 0;
}
