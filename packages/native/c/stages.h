/* A program's steps, sorted into stages. An even stage can be one loop, and an odd one stays precompiled. */
#pragma once
#include "program.h"

enum { MAX_STAGES = 2 * MAX_STEPS + 4 };

typedef struct {
  int16_t width, instructions;
  int cost; /* of one vector */
} Stage;

typedef struct {
  const Program *program;
  int step_count, last_stage;
  /* The given steps, less the copies that nothing needs. Loops and copies read past a copy, from its source. */
  Step steps[MAX_STEPS];
  int16_t arguments[MAX_STEPS][MAX_ARGUMENTS];
  int16_t stage_of_step[MAX_STEPS], written_in[MAX_SLOTS], last_read_in[MAX_SLOTS];
  Stage stages[MAX_STAGES];
} Staging;

/* The steps of one stage, and the slots that they read and write in memory: inputs, other outputs, then totals. */
typedef struct {
  const Stage *stage;
  int step_count, inputs, count, total_count;
  const Step *steps[MAX_STEPS];
  int16_t slots[MAX_SLOTS], stream_of[MAX_SLOTS];
} Group;

static inline const KernelSnippets *snippets_of(const Program *p, const Step *step) {
  return &p->isa.snippets->kernels[step->kernel - p->isa.set->kernels];
}

static inline int output_of(const Step *step) { return step->slots[step->count - 1]; }

static inline bool reduces(const Step *step) { return step->kernel && step->kernel->template == REDUCE; }

/* The narrowest lanes in which a step can join a loop, or NONE. */
int least_width(const Program *p, const Step *step);
/* `staging` must be zeros. */
void stage_steps(Staging *staging, const Program *p);
void find_group(const Staging *staging, int stage, Group *group);
