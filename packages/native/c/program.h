/* A program that program.c has read and checked, schedule.c has laid out, and tiles.c runs. */
#pragma once
#include "x64.h"

/* A reduction over no axes makes one up. */
enum { MAX_TILE_AXES = MAX_AXES + 1 };
/* A schedule adds a slot and a copy for each operand that it cannot use where it lies. */
enum { MAX_SCHEDULED_SLOTS = MAX_SLOTS + 2 * MAX_OPERANDS, MAX_SCHEDULED_STEPS = MAX_STEPS + 2 * MAX_OPERANDS };

/* A set of axes, with a bit for each. */
typedef uint64_t Axes;

typedef struct {
  Axes collapsed; /* along these it has one item for the whole tile */
  int64_t offset; /* in scratch memory, where it is dense, unless it is an operand */
  int item_size;
  bool is_kept; /* from one tile to the next, so it shares its memory with no other */
} Slot;

/* Steps that have been compiled into one function. Its columns are the axes from `split` on, and its rows are another
 * axis, or NONE. It is called for each place along the rest. */
typedef struct {
  int split, row_axis;
  int total_count; /* how many of its last slots are totals, which lie in scratch memory and start at 0 */
  int64_t columns; /* in a full tile */
  double nanoseconds_per_item;
  Routine routine;
} Loop;

/* With no kernel and no loop, it copies, and repeats items along the axes that only its source collapses. */
typedef struct {
  const Kernel *kernel;
  int inputs, count;
  int16_t *slots; /* the inputs, then the outputs */
  const Loop *loop;
} Step;

/* Slots and steps. The first slots are the operands. */
typedef struct {
  int slot_count, step_count, argument_count;
  Slot *slots;
  Step *steps;
  int16_t *arguments; /* what the steps' lists of slots point into */
} Listing;

/* How an operand lies, wherever it begins. */
typedef struct {
  Reach reach;
  int64_t alignment, table_length;
  bool is_dense;                  /* in every tile */
  bool is_streamed;               /* dense, whole, and new to each tile */
  bool has_dense_rows;            /* as a kernel that reduces columns needs them */
  int64_t row_stride;             /* between those, in items */
  int64_t strides[MAX_TILE_AXES]; /* in bytes */
} Layout;

typedef struct {
  int64_t outer, length, inner; /* the items before the reduced axes, along them, and after them */
  int64_t lengths[MAX_TILE_AXES];
} Tile;

typedef struct {
  int64_t count;
  Tile full;
  int64_t grid[MAX_TILE_AXES]; /* tiles along each axis */
} Tiling;

/* The steps as they are run, with the gathers and scatters among them. */
typedef struct {
  Listing listing;
  int64_t scratch_size;
  double nanoseconds; /* a rough figure for the whole job on one thread */
  int fastest_axis;   /* tiles are taken in row-major order, except that this axis counts as the last */
  int growth_axis;    /* it needs no small tiles, so they may be joined along this axis and those before. Or NONE. */
} Schedule;

/* A schedule with loops in it. Their frame is at the start of its scratch memory. */
typedef struct {
  Schedule schedule;
  char *code;
  size_t code_size;
  int loop_count;
  Loop loops[];
} Compiled;

struct Program {
  int64_t ticket;
  int failed; /* whether a kernel's check has failed in this run */
  bool is_in_order, scans;
  int ndim, from, to, first_table, input_count, operand_count;
  Axes reduced;
  int64_t first, items;
  Layout *operands;
  Listing given;
  Schedule stepwise;
  Compiled *compiled;
  double nanoseconds_until_compiled;
  Isa isa;
  Tiling tiling;
  int64_t shape[MAX_TILE_AXES];
};

static inline bool is_table(const Program *p, int slot) { return slot >= p->first_table && slot < p->input_count; }
static inline bool has_axis(Axes axes, int axis) { return axes >> axis & 1; }

/* schedule.c */

/* Returns false if there is no memory. */
bool allocate_listing(Listing *listing, int slots, int steps, int arguments);
void free_listing(Listing *listing);
/* The caller fills in its slots. */
Step *add_step(Listing *listing, const Kernel *kernel, int inputs, int count);
int add_slot(Listing *listing, int item_size, Axes collapsed);
void add_copy(Listing *listing, int source, int target);

/* The items of a slot in a full tile. */
int64_t items_in(const Program *p, Axes collapsed);
/* Whether an operand's items along the axes from `from` on are in order in every tile. */
bool is_dense_from(const Program *p, int slot, int from);
/* The axes along which a slot repeats one item. */
Axes still_axes(const Program *p, const Listing *listing, int slot);
/* Whether one tile and the next may cover the same items of a slot. */
bool recurs(const Program *p, int slot);

typedef struct {
  const Program *program;
  Listing *listing;
  int16_t twins[MAX_OPERANDS]; /* the dense copy of each operand, or NONE while there is none */
} Scheduler;

/* Makes room for so many copies beside the program's steps. Returns false if there is no memory. */
bool begin_schedule(Scheduler *scheduler, const Program *p, Schedule *schedule, int copies);
/* Adds a kernel or a copy, with the gathers and scatters that it needs. */
void place_step(Scheduler *scheduler, const Step *step);
void finish_schedule(const Program *p, Schedule *schedule);
/* Makes `p->stepwise`. Returns false if there is no memory. */
bool schedule_steps(Program *p);

/* compile.c */

/* A rough figure, which is infinite if there would be no loop. */
double nanoseconds_to_compile(const Program *p);
/* Gives NULL if there is no loop worth having, or the system refuses memory for one. */
Compiled *compile_loops(const Program *p);
void free_compiled(Compiled *compiled);

/* tiles.c */

/* Completes a tiling, given the lengths of a full tile. */
void cut_tiles(const Program *p, Tiling *tiling);
