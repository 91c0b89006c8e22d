/* The inner loop of Melissa O'Neill's PCG64 (XSL RR 128/64). Any number of its steps make one step of the same form,
 * so the lanes of a vector, and threads, can each take their own part of one stream.
 *
 * A job is: whether to write doubles, the number of draws, and the output's byte offset and stride, which is 1.
 * The operands are the registers, which move on, and the output, which has 8 bytes for each draw. */
#include "pcg64.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Doubles are made from this many draws at a time, while those are in the first-level cache. */
enum { RUN_DRAWS = 2048, TASK_DRAWS = 16 * RUN_DRAWS };

static const double NANOSECONDS_PER_DRAW = 0.4;

#define MULTIPLIER ((Long)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645)

typedef struct {
  Pcg64 generator;
  double offset, scale; /* a double is offset + scale × u, for u in [0, 1) */
} Registers;

/* It takes a state to `state × factor + term`. */
typedef struct {
  Long factor, term;
} Jump;

INLINED Jump jump_of(int64_t steps, Long increment) {
  Jump total = {1, 0}, power = {MULTIPLIER, increment};
  for (; steps > 0; steps >>= 1) {
    if (steps & 1) total = (Jump){total.factor * power.factor, total.term * power.factor + power.term};
    power = (Jump){power.factor * power.factor, power.term * power.factor + power.term};
  }
  return total;
}

static void advance(Pcg64 *generator, int64_t steps) {
  const Jump jump = jump_of(steps, generator->increment);
  generator->state = generator->state * jump.factor + jump.term;
}

INLINED void write_bits(char *output, Long state) {
  const uint64_t folded = (uint64_t)(state >> 64) ^ (uint64_t)state;
  const unsigned turn = state >> 122;
  const uint64_t bits = folded >> turn | folded << (-turn & 63);
  memcpy(output, &bits, 8);
}

/* Two draws at a time, so that one's product need not wait for the other's. */
static void fill_by_scalars(Pcg64 *generator, char *output, int64_t count) {
  const Jump twice = jump_of(2, generator->increment);
  Long even = generator->state, odd = even * MULTIPLIER + generator->increment;
  for (; count >= 2; count -= 2, output += 16) {
    even = even * twice.factor + twice.term;
    write_bits(output, odd);
    write_bits(output + 8, even);
    odd = odd * twice.factor + twice.term;
  }
  if (count > 0) write_bits(output, odd);
  generator->state = count > 0 ? odd : even;
}

#ifdef __x86_64__
#define FOR_AVX512 __attribute__((target("avx512f,avx512dq")))

typedef uint64_t Lanes __attribute__((vector_size(64), aligned(1), may_alias));
enum { VECTORS = 2, LANES = 8 * VECTORS };

/* The product of each lane's low word and that of `factor`. */
FOR_AVX512 static inline Lanes times_word(Lanes lanes, uint64_t factor) {
  return (Lanes)_mm512_mul_epu32((__m512i)lanes, _mm512_set1_epi64(factor));
}

/* Makes `rounds × LANES` draws. */
FOR_AVX512 static void fill_by_vectors(Pcg64 *generator, char *output, int64_t rounds) {
  uint64_t lows[LANES], highs[LANES];
  Long state = generator->state;
  for (int lane = 0; lane < LANES; lane++) {
    state = state * MULTIPLIER + generator->increment;
    lows[lane] = state;
    highs[lane] = state >> 64;
  }
  const Jump jump = jump_of(LANES, generator->increment);
  const uint64_t factor = jump.factor, term = jump.term, WORD = UINT32_MAX;
  Lanes low[VECTORS], high[VECTORS];
  memcpy(low, lows, sizeof low);
  memcpy(high, highs, sizeof high);
  for (;;) {
    for (int v = 0; v < VECTORS; v++, output += sizeof(Lanes)) {
      *(Lanes *)output = (Lanes)_mm512_rorv_epi64((__m512i)(low[v] ^ high[v]), (__m512i)(high[v] >> 58));
    }
    if (--rounds == 0) break;
    for (int v = 0; v < VECTORS; v++) {
      /* The product of the low halves, by long multiplication of their words. */
      const Lanes upper = low[v] >> 32;
      const Lanes first = times_word(low[v], factor) + (term & WORD);
      const Lanes second = times_word(upper, factor) + (term >> 32) + (first >> 32);
      const Lanes third = times_word(low[v], factor >> 32) + (second & WORD);
      const Lanes carry = times_word(upper, factor >> 32) + (second >> 32) + (third >> 32);
      const Lanes crossed = (Lanes)_mm512_mullo_epi64((__m512i)high[v], _mm512_set1_epi64(factor)) +
                            (Lanes)_mm512_mullo_epi64((__m512i)low[v], _mm512_set1_epi64(jump.factor >> 64));
      high[v] = crossed + (uint64_t)(jump.term >> 64) + carry;
      low[v] = third << 32 | (first & WORD);
    }
  }
  generator->state = (Long)high[VECTORS - 1][7] << 64 | low[VECTORS - 1][7];
}
#else
#define FOR_AVX512
#endif

void fill_bits(Pcg64 *generator, char *output, int64_t count, bool uses_vectors) {
#ifdef __x86_64__
  if (uses_vectors && count >= 4 * LANES) {
    fill_by_vectors(generator, output, count / LANES);
    output += 8 * (count - count % LANES);
    count %= LANES;
  }
#else
  (void)uses_vectors;
#endif
  fill_by_scalars(generator, output, count);
}

INLINED void make_doubles(char *items, int64_t count, double offset, double scale) {
  for (int64_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, items + 8 * i, 8);
    const double draw = offset + scale * fraction_of(bits);
    memcpy(items + 8 * i, &draw, 8);
  }
}

FOR_AVX512 static void make_doubles_by_vectors(char *items, int64_t count, double offset, double scale) {
  make_doubles(items, count, offset, scale);
}

typedef struct {
  Registers registers;
  bool writes_doubles, uses_vectors;
  char *output;
  int64_t count;
} Fill;

static void run_task(const void *context, int64_t task, int thread) {
  (void)thread;
  const Fill *fill = context;
  Registers r = fill->registers;
  const int64_t end = min(fill->count, (task + 1) * TASK_DRAWS);
  advance(&r.generator, task * TASK_DRAWS);
  for (int64_t done = task * TASK_DRAWS; done < end; done += RUN_DRAWS) {
    const int64_t count = min(RUN_DRAWS, end - done);
    char *run = fill->output + 8 * done;
    fill_bits(&r.generator, run, count, fill->uses_vectors);
    if (!fill->writes_doubles) continue;
    if (fill->uses_vectors) make_doubles_by_vectors(run, count, r.offset, r.scale);
    else make_doubles(run, count, r.offset, r.scale);
  }
}

void run_pcg64(Job *job, Engine *engine) {
  Fill fill = {.uses_vectors = has_isa(engine, "avx512")};
  fill.writes_doubles = read_integer(job, 0, 1);
  fill.count = read_integer(job, 1, 1LL << 53);
  Operand output;
  read_operand(job, 1, &output, 8, &fill.count, 1);
  require(job, output.strides[0] == 8, "the output of the generator is not contiguous");
  if (job->error) return;
  require(job, job->buffers[0].size == sizeof(Registers), "the generator's registers do not have 48 bytes");
  if (job->error) return;

  fill.output = output.data;
  memcpy(&fill.registers, job->buffers[0].data, sizeof(Registers));
  const int threads = threads_for(fill.count * NANOSECONDS_PER_DRAW, engine->threads);
  run_tasks(run_task, &fill, ceil_divide(fill.count, TASK_DRAWS), threads);
  advance(&fill.registers.generator, fill.count);
  memcpy(job->buffers[0].data, &fill.registers, sizeof(Registers));
}
