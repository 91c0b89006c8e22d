/* The common paths of the samplers in @ndkit/random, which documents them. At a draw that takes any other path, the job
 * stops, with that draw's bits unused, and TypeScript makes it. So no draw here is itself a logarithm or a power, whose
 * last bit would be libm's. The job is:
 *
 *   sampler, itemSize, count, the output's byte offset, (period, phase) of each of the two parameters
 *
 * The operands are the registers, the generator's block of bits, the output, the doubles of each parameter, which
 * repeat with their period, and the two ziggurats. It answers with the number of draws that it made. */
#include <math.h>

#include "pcg64.h"

typedef enum { UNIFORM, NORMAL, EXPONENTIAL, GAMMA, BETA, POISSON, BERNOULLI, BOUNDED, PERMUTATION } Sampler;

/* A draw begins with at least this many bits in the block, and is left to TypeScript if it runs out. */
enum { MARGIN_DRAWS = 64, LAYERS = 256 };

typedef struct {
  double steps[2 * LAYERS], sure_positions[LAYERS], heights[LAYERS];
} Ziggurat;

typedef struct {
  Pcg64 generator; /* at the end of the block */
  uint32_t next;   /* the first unused draw in the block */
  uint32_t has_spare, spare, padding;
} Registers;

typedef struct {
  Pcg64 generator;
  uint64_t *draws, *end;
  bool uses_vectors;
} Block;

/* No function that is not inlined sees this, so it stays in registers. */
typedef struct {
  const uint64_t *next, *end;
  bool has_spare;
  uint32_t spare;
  const Ziggurat *ziggurats;
} Stream;

typedef struct {
  const double *values;
  int64_t period, phase;
} Parameter;

/* Moves the unused draws to the front, and fills the rest. */
static __attribute__((noinline)) const uint64_t *top_up(Block *block, const uint64_t *next) {
  const int64_t left = block->end - next;
  memmove(block->draws, next, 8 * left);
  fill_bits(&block->generator, (char *)(block->draws + left), block->end - block->draws - left, block->uses_vectors);
  return block->draws;
}

INLINED bool has(const Stream *s, int draws) { return __builtin_expect(s->end - s->next >= draws, true); }
INLINED double next_double(Stream *s) { return fraction_of(*s->next++); }

INLINED uint32_t next_word(Stream *s) {
  s->has_spare = !s->has_spare;
  if (!s->has_spare) return s->spare;
  s->spare = *s->next >> 32;
  return *s->next++;
}

/* Makes a point of some bits, and says whether the layer above covers it. */
INLINED bool is_sure(const Ziggurat *z, uint64_t bits, const bool is_normal, unsigned *layer, double *x) {
  const unsigned slot = is_normal ? bits % (2 * LAYERS) : (bits >> 3) % LAYERS;
  const double position = (int64_t)(is_normal ? bits << 3 >> 12 : bits >> 11);
  *layer = slot % LAYERS;
  *x = position * z->steps[slot];
  return __builtin_expect(position < z->sure_positions[*layer], true);
}

/* It leaves a draw in the block for its caller. */
INLINED bool draw_ziggurat(Stream *s, const bool is_normal, double *x) {
  const Ziggurat *z = &s->ziggurats[!is_normal];
  for (unsigned layer; has(s, 3);) {
    if (is_sure(z, *s->next++, is_normal, &layer, x)) return true;
    if (layer == 0) return false;
    const double height = (z->heights[layer - 1] - z->heights[layer]) * next_double(s) + z->heights[layer];
    if (height < exp(is_normal ? -0.5 * *x * *x : -*x)) return true;
  }
  return false;
}

INLINED bool draw_gamma(Stream *s, double alpha, double *x) {
  if (!(alpha > 1)) return alpha == 1 && draw_ziggurat(s, false, x);
  const double centre = alpha - 1.0 / 3, spread = 1 / sqrt(9 * centre);
  for (double z; draw_ziggurat(s, true, &z);) {
    const double root = 1 + spread * z;
    if (root <= 0) continue;
    const double cube = root * root * root, u = next_double(s);
    *x = centre * cube;
    if (u < 1 - 0.0331 * (z * z) * (z * z) || log(u) < 0.5 * z * z + centre * (1 - cube + log(cube))) return true;
  }
  return false;
}

/* Where the product stops cannot be predicted, so it is taken further than needed, and counted without a branch. */
INLINED bool draw_poisson(Stream *s, double least, double *x) {
  enum { FACTORS = 8 };
  double product = 1;
  for (int64_t count = 0; has(s, FACTORS); count += FACTORS, s->next += FACTORS) {
    int above = 0;
    for (int i = 0; i < FACTORS; i++) {
      product *= fraction_of(s->next[i]);
      above += product > least;
    }
    if (above == FACTORS) continue;
    s->next += above + 1;
    *x = count + above;
    return true;
  }
  return false;
}

INLINED bool is_limit(double limit) { return limit >= 2 && limit <= UINT32_MAX; }

INLINED bool draw_below(Stream *s, double limit, double *x) {
  if (!is_limit(limit)) return false;
  const uint32_t count = limit;
  while (has(s, 1)) {
    const uint64_t product = (uint64_t)next_word(s) * count;
    *x = (int64_t)(product >> 32);
    if ((uint32_t)product >= count || (uint32_t)product >= -count % count) return true;
  }
  return false;
}

/* With larger parameters, a sum could overflow on the way to a finite draw. */
INLINED bool has_headroom(double a, double b) { return fabs(a) + fabs(b) < 0x1p1000; }

INLINED double next_value(Parameter *p) {
  const double value = p->values[p->phase];
  p->phase = p->phase + 1 == p->period ? 0 : p->phase + 1;
  return value;
}

INLINED void put(char *output, int64_t i, int64_t item_size, double x) {
  if (item_size == 8) ((double *)output)[i] = x;
  else ((float *)output)[i] = x;
}

/* The hot loop of a ziggurat whose parameters stay the same. It goes on for as long as no draw needs a second look. */
INLINED int64_t draw_while_sure(Stream *s, const bool is_normal, double loc, double scale, char *output, int64_t item_size,
                                int64_t count) {
  int64_t i = 0;
  unsigned layer;
  count = min(count, s->end - s->next);
  for (double x; i < count && is_sure(&s->ziggurats[!is_normal], s->next[i], is_normal, &layer, &x); i++) {
    put(output, i, item_size, loc + scale * x);
  }
  s->next += i;
  return i;
}

/* And that of words below one limit, two to a draw, for as long as none could be rejected. */
INLINED int64_t draw_words_while_sure(Stream *s, uint32_t limit, uint32_t *output, int64_t count) {
  int64_t i = 0;
  for (count = min(count / 2, s->end - s->next); i < count; i++) {
    const uint64_t low = (s->next[i] & UINT32_MAX) * limit, high = (s->next[i] >> 32) * limit;
    if (__builtin_expect((uint32_t)low < limit || (uint32_t)high < limit, false)) break;
    output[2 * i] = low >> 32;
    output[2 * i + 1] = high >> 32;
  }
  s->next += i;
  return 2 * i;
}

/* The parameters of BOUNDED are the first draw's limit, and what each later one adds to it. */
INLINED int64_t draw_items(const Sampler sampler, const bool is_steady, Stream *s, Block *block, char *output,
                           int64_t item_size, int64_t count, Parameter first, Parameter second) {
  double a = first.values[0], b = second.values[0], mean = NAN, least = 0;
  for (int64_t i = 0; i < count; i++) {
    if (!is_steady) {
      a = next_value(&first);
      b = next_value(&second);
    } else if (sampler == NORMAL && has_headroom(a, b)) {
      i += draw_while_sure(s, true, a, b, output + i * item_size, item_size, count - i - 1);
    } else if (sampler == EXPONENTIAL) {
      i += draw_while_sure(s, false, 0, a, output + i * item_size, item_size, count - i - 1);
    } else if (sampler == BOUNDED && item_size == 4 && b == 0 && is_limit(a) && !s->has_spare) {
      i += draw_words_while_sure(s, a, (uint32_t *)output + i, count - i - 1);
    }
    if (!has(s, MARGIN_DRAWS)) s->next = top_up(block, s->next);
    const Stream before = *s;
    double x = 0, y = 0;
    bool is_drawn = true;
    if (sampler == UNIFORM) {
      is_drawn = has_headroom(a, b);
      x = a + (b - a) * next_double(s);
    } else if (sampler == NORMAL) {
      is_drawn = has_headroom(a, b) && draw_ziggurat(s, true, &x);
      x = a + b * x;
    } else if (sampler == EXPONENTIAL) {
      is_drawn = draw_ziggurat(s, false, &x);
      x = 0 + a * x;
    } else if (sampler == GAMMA) {
      is_drawn = draw_gamma(s, a, &x);
      x *= b;
    } else if (sampler == BETA) {
      is_drawn = (a > 1 || b > 1) && draw_gamma(s, a, &x) && draw_gamma(s, b, &y) && x + y < INFINITY;
      x /= x + y;
    } else if (sampler == POISSON) {
      if (a != mean) least = exp(-(mean = a));
      is_drawn = a > 0 && a < 10 && draw_poisson(s, least, &x);
    } else if (sampler == BOUNDED) {
      is_drawn = draw_below(s, a + i * b, &x);
    }
    if (__builtin_expect(!is_drawn, false)) {
      *s = before;
      return i;
    }
    if (sampler == BERNOULLI) output[i] = next_double(s) < a;
    else if (sampler == BOUNDED && item_size == 4) ((uint32_t *)output)[i] = x;
    else put(output, i, item_size, x);
  }
  return count;
}

/* Whether a pick is rejected cannot be predicted, so picks are listed without a branch, and then swapped. */
INLINED int64_t permute(Stream *s, Block *block, int32_t *order, int64_t count) {
  enum { WORDS = 2 * MARGIN_DRAWS };
  for (int64_t i = 0; i < count; i++) order[i] = i;
  for (uint32_t last = count - 1; last > 0;) {
    if (!has(s, MARGIN_DRAWS)) s->next = top_up(block, s->next);
    const uint32_t mask = UINT32_MAX >> __builtin_clz(last), most = last - mask / 2;
    uint32_t picks[WORDS], picked = 0;
    for (int word = 0; word < WORDS && picked < most; word++) {
      picks[picked] = next_word(s) & mask;
      picked += picks[picked] <= last - picked;
    }
    for (uint32_t i = 0; i < picked; i++, last--) {
      const int32_t item = order[picks[i]];
      order[picks[i]] = order[last];
      order[last] = item;
    }
  }
  return count;
}

static Parameter read_parameter(Job *job, int buffer) {
  const int64_t period = read_integer(job, 1, MAX_SAFE_INTEGER), phase = read_integer(job, 0, period - 1);
  return (Parameter){locate_items(job, buffer, period, sizeof(double)), period, phase};
}

void run_draws(Job *job, Engine *engine) {
  const Sampler sampler = read_integer(job, UNIFORM, PERMUTATION);
  const int64_t size = read_integer(job, 1, 8);
  require(job, sampler == BERNOULLI ? size == 1 : size == 4 || (size == 8 && sampler != PERMUTATION),
          "the sampler cannot write items of that size");
  const int64_t count = read_integer(job, 1, sampler == PERMUTATION ? INT32_MAX : MAX_SAFE_INTEGER);
  char *output = locate(job, 2, read_integer(job, 0, MAX_SAFE_INTEGER), size, (Reach){.above = (double)count * size});
  const Parameter first = read_parameter(job, 3), second = read_parameter(job, 4);
  const Ziggurat *ziggurats = locate_items(job, 5, 2 * sizeof(Ziggurat) / sizeof(double), sizeof(double));
  void *registers = locate_items(job, 0, sizeof(Registers), 1);
  uint64_t *draws = locate_items(job, 1, 2 * MARGIN_DRAWS, 8);
  if (job->error) return;
  Registers r;
  memcpy(&r, registers, sizeof r);
  Block block = {r.generator, draws, draws + job->buffers[1].size / 8, has_isa(engine, "avx512")};
  require(job, r.next <= block.end - draws, "the next draw lies outside the block");
  /* With an even one, the stream could stick at a value that a permutation rejects for ever. */
  require(job, r.generator.increment & 1, "the generator's increment is even");
  if (job->error) return;

  Stream s = {draws + r.next, block.end, r.has_spare, r.spare, ziggurats};
  const bool is_steady = first.period == 1 && second.period == 1;
#define DRAW(one)                                                                                    \
  case one:                                                                                          \
    job->answer = is_steady ? draw_items(one, true, &s, &block, output, size, count, first, second)  \
                            : draw_items(one, false, &s, &block, output, size, count, first, second); \
    break
  switch (sampler) {
    DRAW(UNIFORM);
    DRAW(NORMAL);
    DRAW(EXPONENTIAL);
    DRAW(GAMMA);
    DRAW(BETA);
    DRAW(POISSON);
    DRAW(BERNOULLI);
    DRAW(BOUNDED);
    case PERMUTATION: job->answer = permute(&s, &block, (int32_t *)output, count);
  }
  r = (Registers){block.generator, s.next - draws, s.has_spare, s.spare};
  memcpy(registers, &r, sizeof r);
}
