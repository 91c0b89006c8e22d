/*
 * Addresses that C can call. None is ever reused, so a stale function pointer cannot reach a newer callback.
 * Each trampoline passes its own address to one entry point, which saves the argument registers in a Frame.
 */
#define _GNU_SOURCE
#include "ffi.h"

#ifdef HAS_TRAMPOLINES
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { TRAMPOLINE_BYTES = 16, RANGE_BYTES = 4096, CHUNK_BYTES = 1 << 20, RANGES = CHUNK_BYTES / RANGE_BYTES };

_Static_assert(offsetof(Frame, floats) == 72 && offsetof(Frame, result) == 152 && sizeof(Frame) == 208,
               "the assembly below spells out the offsets");

/* The first range of a chunk holds only the address of the entry point. */
typedef struct Chunk {
  struct Chunk *older;
  uint8_t *code;
  int used;
  Range ranges[RANGES];
} Chunk;

static Chunk *_Atomic newest;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((visibility("hidden"))) void entry_point(void) __asm__("ndkit_trampoline_entry");
/* Returns a function to jump to with the same arguments, or NULL to return the frame's result. */
__attribute__((used)) void *dispatch_frame(Frame *frame) __asm__("ndkit_dispatch_frame");

#ifdef __x86_64__
/* The register that holds the address of a result in memory. */
enum { RESULT_ADDRESS = 0 };

__asm__(".text\n"
        ".p2align 4\n"
        "ndkit_trampoline_entry:\n"
        ".cfi_startproc\n"
        "  sub $216, %rsp\n"
        ".cfi_def_cfa_offset 224\n"
        "  mov %rdi, 0(%rsp); mov %rsi, 8(%rsp); mov %rdx, 16(%rsp); mov %rcx, 24(%rsp)\n"
        "  mov %r8, 32(%rsp); mov %r9, 40(%rsp); mov %rax, 64(%rsp)\n"
        ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "  movq %xmm\\i, 72+8*\\i(%rsp)\n"
        ".endr\n"
        "  lea 224(%rsp), %rax; mov %rax, 136(%rsp); mov %r11, 144(%rsp)\n"
        "  mov %rsp, %rdi\n"
        "  call ndkit_dispatch_frame\n"
        "  mov %rax, %r11\n"
        "  test %rax, %rax\n"
        "  jnz 1f\n"
        "  mov 152(%rsp), %rax; mov 160(%rsp), %rdx; movq 168(%rsp), %xmm0; movq 176(%rsp), %xmm1\n"
        "  add $216, %rsp\n"
        ".cfi_def_cfa_offset 8\n"
        "  ret\n"
        ".cfi_def_cfa_offset 224\n"
        "1:\n"
        "  mov 0(%rsp), %rdi; mov 8(%rsp), %rsi; mov 16(%rsp), %rdx; mov 24(%rsp), %rcx\n"
        "  mov 32(%rsp), %r8; mov 40(%rsp), %r9; mov 64(%rsp), %rax\n"
        ".irp i, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "  movq 72+8*\\i(%rsp), %xmm\\i\n"
        ".endr\n"
        "  add $216, %rsp\n"
        ".cfi_def_cfa_offset 8\n"
        "  jmp *%r11\n"
        ".cfi_endproc\n");

static void write_trampoline(uint8_t *chunk, int32_t offset) {
  uint8_t code[TRAMPOLINE_BYTES] = {
      0x4c, 0x8d, 0x1d, 0xf9, 0xff, 0xff, 0xff, /* lea -7(%rip), %r11 */
      0xff, 0x25, 0,    0,    0,    0,          /* jmp *chunk(%rip) */
      0xcc, 0xcc, 0xcc,
  };
  memcpy(code + 9, &(int32_t){-(offset + 13)}, 4);
  memcpy(chunk + offset, code, sizeof code);
}
#else
enum { RESULT_ADDRESS = 8 };

/* One instruction a line, since a semicolon starts a comment for Apple's assembler. */
__asm__(".text\n"
        ".p2align 4\n"
        "ndkit_trampoline_entry:\n"
        ".cfi_startproc\n"
        "  hint #34\n" /* bti c */
        "  sub sp, sp, #224\n"
        ".cfi_def_cfa_offset 224\n"
        "  stp x29, x30, [sp, #208]\n"
        ".cfi_offset x29, -16\n"
        ".cfi_offset x30, -8\n"
        "  add x29, sp, #208\n"
        "  stp x0, x1, [sp, #0]\n  stp x2, x3, [sp, #16]\n  stp x4, x5, [sp, #32]\n  stp x6, x7, [sp, #48]\n"
        "  str x8, [sp, #64]\n"
        "  stp d0, d1, [sp, #72]\n  stp d2, d3, [sp, #88]\n  stp d4, d5, [sp, #104]\n  stp d6, d7, [sp, #120]\n"
        "  add x16, sp, #224\n"
        "  stp x16, x17, [sp, #136]\n"
        "  mov x0, sp\n"
        "  bl ndkit_dispatch_frame\n"
        "  mov x16, x0\n"
        "  ldp x29, x30, [sp, #208]\n"
        "  cbnz x16, 1f\n"
        "  ldp x0, x1, [sp, #152]\n  ldp d0, d1, [sp, #168]\n  ldp d2, d3, [sp, #184]\n"
        "  add sp, sp, #224\n"
        "  ret\n"
        "1:\n"
        "  ldp x0, x1, [sp, #0]\n  ldp x2, x3, [sp, #16]\n  ldp x4, x5, [sp, #32]\n  ldp x6, x7, [sp, #48]\n"
        "  ldr x8, [sp, #64]\n"
        "  ldp d0, d1, [sp, #72]\n  ldp d2, d3, [sp, #88]\n  ldp d4, d5, [sp, #104]\n  ldp d6, d7, [sp, #120]\n"
        "  add sp, sp, #224\n"
        "  br x16\n"
        ".cfi_endproc\n");

static void write_trampoline(uint8_t *chunk, int32_t offset) {
  const uint32_t code[TRAMPOLINE_BYTES / 4] = {
      0x10000011,                                      /* adr x17, . */
      0x58000010 | (-(offset + 4) / 4 & 0x7ffff) << 5, /* ldr x16, chunk */
      0xd61f0200,                                      /* br x16 */
  };
  memcpy(chunk + offset, code, sizeof code);
}
#endif

void *dispatch_frame(Frame *frame) {
  const uintptr_t address = (uintptr_t)frame->trampoline;
  const Chunk *chunk = newest;
  while (address - (uintptr_t)chunk->code >= CHUNK_BYTES) chunk = chunk->older;
  const Range *range = &chunk->ranges[(address - (uintptr_t)chunk->code) / RANGE_BYTES];
  if (range->target) {
    errno = 0;
    return range->target;
  }

  /* This is what C gets unless JavaScript answers. */
  frame->result = (Result){0};
  frame->is_answered = false;
  if (range->result_bytes > 0) {
    frame->result.integers[0] = frame->integers[RESULT_ADDRESS];
    memset((void *)frame->integers[RESULT_ADDRESS], 0, range->result_bytes);
  }
  /* Node's own system calls must not show in the errno of the function that called back. */
  const int callers_errno = errno;
  range->handle(range, frame);
  errno = callers_errno;
  return NULL;
}

static uint8_t *map_chunk(const Chunk *previous) {
#ifdef __linux__
  /* All chunks have the same bytes, so each maps the first one's pages again, and used addresses cost no memory. */
  const int sharing = MAP_SHARED;
  if (previous) {
    uint8_t *alias = mremap(previous->code, 0, CHUNK_BYTES, MREMAP_MAYMOVE);
    madvise(previous->code, CHUNK_BYTES, MADV_DONTNEED);
    if (alias != MAP_FAILED) return alias;
  }
#else
  const int sharing = MAP_PRIVATE;
  (void)previous;
#endif
  uint8_t *code = mmap(NULL, CHUNK_BYTES, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
  if (code == MAP_FAILED) return NULL;
  memcpy(code, &(void (*)(void)){entry_point}, sizeof(void *));
  for (int32_t offset = RANGE_BYTES; offset < CHUNK_BYTES; offset += TRAMPOLINE_BYTES) write_trampoline(code, offset);
  __builtin___clear_cache((char *)code, (char *)code + CHUNK_BYTES);
  if (mprotect(code, CHUNK_BYTES, PROT_READ | PROT_EXEC) == 0) return code;
  munmap(code, CHUNK_BYTES);
  return NULL;
}

static Chunk *add_chunk(void) {
  /* C may call a trampoline at any later time. */
  if (!pin_library()) return NULL;
  Chunk *chunk = calloc(1, sizeof *chunk);
  if (!chunk || !(chunk->code = map_chunk(newest))) {
    free(chunk);
    return NULL;
  }
  chunk->older = newest;
  chunk->used = 1;
  return newest = chunk;
}

void *reserve_trampolines(Range range) {
  pthread_mutex_lock(&lock);
  Chunk *chunk = newest && newest->used < RANGES ? newest : add_chunk();
  void *first = NULL;
  if (chunk) {
    first = chunk->code + chunk->used * RANGE_BYTES;
    chunk->ranges[chunk->used++] = range;
  }
  pthread_mutex_unlock(&lock);
  return first;
}
#endif
