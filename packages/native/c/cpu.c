/* Finds out which of the compiled instruction sets this processor, and its operating system, can run. */
#include "ndkit.h"

#define DECLARE_ISA(isa)                   \
  extern const KernelSet kernel_set_##isa; \
  extern const SortSteps sort_steps_32_##isa, sort_steps_64_##isa
#define ISA_NAMED(isa, snippets, has_dots, has_bfloat16) \
  ((Isa){#isa, &kernel_set_##isa, snippets, &sort_steps_32_##isa, &sort_steps_64_##isa, has_dots, has_bfloat16})

#ifdef __x86_64__
#include <cpuid.h>

DECLARE_ISA(avx512);
DECLARE_ISA(avx2);
DECLARE_ISA(sse2);
extern const SnippetSet snippet_set_avx512, snippet_set_avx2;

typedef struct {
  unsigned eax, ebx, ecx, edx;
} Leaf;

/* Zeros if the processor lacks that leaf. `__builtin_cpu_supports` knows too few features, and zig cannot link it. */
static Leaf read_leaf(int leaf, int subleaf) {
  Leaf words = {0};
  __get_cpuid_count(leaf, subleaf, &words.eax, &words.ebx, &words.ecx, &words.edx);
  return words;
}

static bool has_all(unsigned word, unsigned bits) { return (word & bits) == bits; }

/* The bits of XCR0, which say what registers the system saves for each thread. */
enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE0 };
/* Older compilers have no names for these. */
enum { AVX512_VNNI = 1 << 11, AVX_VNNI = 1 << 4, AVX512_BF16 = 1 << 5 };

static unsigned saved_registers(void) {
  unsigned low;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
#ifdef __APPLE__
  /* It begins to save these when a thread first uses them. */
  low |= SAVES_ZMM;
#endif
  return low;
}

int supported_isas(Isa isas[MAX_ISAS]) {
  const Leaf basic = read_leaf(1, 0), extended = read_leaf(7, 0), newer = read_leaf(7, 1);
  const unsigned saved = basic.ecx & bit_OSXSAVE ? saved_registers() : 0;
  const bool avx2 = has_all(saved, SAVES_YMM) && has_all(basic.ecx, bit_AVX | bit_FMA | bit_F16C) && extended.ebx & bit_AVX2;
  const bool avx512 =
      avx2 && has_all(saved, SAVES_ZMM) && has_all(extended.ebx, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ);
  const bool avx512_vnni = extended.ecx & AVX512_VNNI, avx_vnni = newer.eax & AVX_VNNI, avx512_bf16 = newer.eax & AVX512_BF16;
  int count = 0;
  if (avx512) isas[count++] = ISA_NAMED(avx512, &snippet_set_avx512, avx512_vnni, avx512_bf16);
  if (avx2) isas[count++] = ISA_NAMED(avx2, &snippet_set_avx2, avx_vnni, false);
  isas[count++] = ISA_NAMED(sse2, NULL, false, false);
  return count;
}
#else
#ifdef __linux__
#include <sys/auxv.h>
#define HAS_DOT_PRODUCTS ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
#else
/* Every Mac's processor has them. */
#define HAS_DOT_PRODUCTS true
#endif

DECLARE_ISA(neon);

int supported_isas(Isa isas[MAX_ISAS]) {
  isas[0] = ISA_NAMED(neon, NULL, HAS_DOT_PRODUCTS, false);
  return 1;
}
#endif
