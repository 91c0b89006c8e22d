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

enum { EAX, EBX, ECX, EDX };

/* For the features that some compilers have no name for. */
static bool has_bit(int leaf, int subleaf, int word, int bit) {
  unsigned words[4];
  return __get_cpuid_count(leaf, subleaf, &words[EAX], &words[EBX], &words[ECX], &words[EDX]) && words[word] >> bit & 1;
}

int supported_isas(Isa isas[MAX_ISAS]) {
  const bool f16c = has_bit(1, 0, ECX, 29), avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && f16c;
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  const bool avx512_vnni = has_bit(7, 0, ECX, 11), avx_vnni = has_bit(7, 1, EAX, 4), avx512_bf16 = has_bit(7, 1, EAX, 5);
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
