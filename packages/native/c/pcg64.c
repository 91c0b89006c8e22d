/* The inner loop of Melissa O'Neill's PCG64 (XSL RR 128/64), which is over twice as quick with the processor's
 * own 128-bit product as it is in WebAssembly.
 *
 * A job is: whether to write doubles, the number of draws, and the output's byte offset and stride, which is 1.
 * The operands are the registers, which move on, and the output, which has 8 bytes for each draw. */
#include <string.h>

#include "ndkit.h"

typedef unsigned __int128 Long;

typedef struct {
  Long state, increment;
  double offset, scale; /* a double is offset + scale × u, for u in [0, 1) */
} Registers;

static inline uint64_t next_bits(Registers *r) {
  const Long multiplier = (Long)0x2360ed051fc65da4 << 64 | 0x4385df649fccf645;
  r->state = r->state * multiplier + r->increment;
  const uint64_t folded = (uint64_t)(r->state >> 64) ^ (uint64_t)r->state;
  const unsigned turn = r->state >> 122;
  return folded >> turn | folded << (-turn & 63);
}

void run_pcg64(Job *job, Engine *engine) {
  (void)engine;
  const bool writes_doubles = read_integer(job, 0, 1);
  const int64_t count = read_integer(job, 1, 1LL << 53);
  Operand output;
  read_operand(job, 1, &output, 8, &count, 1);
  require(job, output.strides[0] == 8, "the output of the generator is not contiguous");
  if (job->error) return;
  require(job, job->buffers[0].size == sizeof(Registers), "the generator's registers do not have 48 bytes");
  if (job->error) return;

  Registers r;
  memcpy(&r, job->buffers[0].data, sizeof r);
  if (writes_doubles) {
    for (int64_t i = 0; i < count; i++) {
      const double draw = r.offset + r.scale * ((next_bits(&r) >> 11) * 0x1p-53);
      memcpy(output.data + 8 * i, &draw, 8);
    }
  } else {
    for (int64_t i = 0; i < count; i++) {
      const uint64_t draw = next_bits(&r);
      memcpy(output.data + 8 * i, &draw, 8);
    }
  }
  memcpy(job->buffers[0].data, &r, sizeof r);
}
