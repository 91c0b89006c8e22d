/* Writes x64 instructions as bytes. Intel's manual, volume 2, chapter 2, gives the formats. */
#include <stdlib.h>
#include <string.h>

#include "x64.h"

enum { MAX_INSTRUCTION_BYTES = 15 };

/* Gives where the next bytes go. After a failure, nothing more is written. */
static uint8_t *reserve_bytes(Code *code, size_t count) {
  if (!code->failed && code->size + count > code->capacity) {
    code->capacity = 2 * (code->size + count) + 2048;
    uint8_t *bytes = realloc(code->bytes, code->capacity);
    if (bytes) code->bytes = bytes;
    else code->failed = true;
  }
  return code->failed ? NULL : code->bytes + code->size;
}

void put_bytes(Code *code, const void *bytes, size_t count) {
  uint8_t *at = reserve_bytes(code, count);
  if (!at) return;
  memcpy(at, bytes, count);
  code->size += count;
}

static int bit(int number, int place) { return number >> place & 1; }

/* The bits of rm that a prefix holds, as X and B. */
static int high_bits(Place rm) {
  const int x = !rm.is_memory ? bit(rm.base, 4) : rm.index != NONE && bit(rm.index, 3);
  return x << 1 | bit(rm.base, 3);
}

/* Writes ModRM, SIB and the displacement. EVEX scales a displacement of one byte, so none is that short. */
static uint8_t *put_operands(const Code *code, uint8_t *at, int reg, Place rm, int bytes_after) {
  enum { NO_DISPLACEMENT = 0x00, LONG_DISPLACEMENT = 0x80, DIRECT = 0xC0, HAS_SIB = RSP, RELATIVE = RBP };
  const int base = rm.base & 7, field = (reg & 7) << 3;
  if (!rm.is_memory) {
    *at++ = DIRECT | field | base;
    return at;
  }
  if (rm.base == RIP) {
    *at++ = NO_DISPLACEMENT | field | RELATIVE;
    rm.displacement -= at - code->bytes + sizeof rm.displacement + bytes_after;
  } else {
    const int mode = rm.displacement == 0 && base != RELATIVE ? NO_DISPLACEMENT : LONG_DISPLACEMENT;
    const bool has_sib = rm.index != NONE || base == HAS_SIB;
    *at++ = mode | field | (has_sib ? HAS_SIB : base);
    if (has_sib) *at++ = __builtin_ctz(rm.scale) << 6 | (rm.index == NONE ? HAS_SIB : rm.index & 7) << 3 | base;
    if (mode == NO_DISPLACEMENT) return at;
  }
  return (uint8_t *)memcpy(at, &rm.displacement, sizeof rm.displacement) + sizeof rm.displacement;
}

void put_vector_instruction(Code *code, Encoding e, int reg, int vvvv, Place rm, int selector) {
  uint8_t *at = reserve_bytes(code, MAX_INSTRUCTION_BYTES);
  if (!at) return;
  /* The prefixes hold the bits of registers inverted. A field that is not used is as for register 0. */
  if (reg == NONE) reg = e.extension;
  if (vvvv == NONE) vvvv = 0;
  const int rxb = (~(bit(reg, 3) << 2 | high_bits(rm)) & 7) << 5, source = (~vvvv & 15) << 3;
  if (e.is_evex) {
    *at++ = 0x62;
    *at++ = rxb | !bit(reg, 4) << 4 | e.map;
    *at++ = e.w << 7 | source | 1 << 2 | e.prefix;
    *at++ = e.length << 5 | !bit(vvvv, 4) << 3 | (selector == NONE ? 0 : selector);
  } else {
    *at++ = 0xC4;
    *at++ = rxb | e.map;
    *at++ = e.w << 7 | source | e.length << 2 | e.prefix;
    if (selector != NONE) e.has_immediate = true, e.immediate = selector << 4;
  }
  *at++ = e.opcode;
  at = put_operands(code, at, reg, rm, e.has_immediate);
  if (e.has_immediate) *at++ = e.immediate;
  code->size = at - code->bytes;
}

void put_integer_instruction(Code *code, int opcode, int reg, Place rm) {
  uint8_t *at = reserve_bytes(code, MAX_INSTRUCTION_BYTES);
  if (!at) return;
  *at++ = 0x48 | bit(reg, 3) << 2 | high_bits(rm);
  *at++ = opcode;
  code->size = put_operands(code, at, reg, rm, 0) - code->bytes;
}

size_t put_jump(Code *code, int condition) {
  put_bytes(code, (uint8_t[6]){0x0F, 0x80 | condition}, 6);
  return code->size;
}

void aim_jump(Code *code, size_t jump, size_t target) {
  const int32_t distance = target - jump;
  if (!code->failed) memcpy(code->bytes + jump - sizeof distance, &distance, sizeof distance);
}
