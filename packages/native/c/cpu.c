/* Finds out which of the compiled instruction sets this processor, and its operating system, can run. */
#include "ndkit.h"

#define DECLARE_ISA(isa)                   \
  extern const KernelSet kernel_set_##isa; \
  extern const SortSteps sort_steps_32_##isa, sort_steps_64_##isa
#define ISA_NAMED(isa, snippets) ((Isa){#isa, &kernel_set_##isa, snippets, &sort_steps_32_##isa, &sort_steps_64_##isa})

#ifdef __x86_64__
DECLARE_ISA(avx512);
DECLARE_ISA(avx2);
DECLARE_ISA(sse2);
extern const SnippetSet snippet_set_avx512, snippet_set_avx2;

int supported_isas(Isa isas[MAX_ISAS]) {
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  int count = 0;
  if (avx512) isas[count++] = ISA_NAMED(avx512, &snippet_set_avx512);
  if (avx2) isas[count++] = ISA_NAMED(avx2, &snippet_set_avx2);
  isas[count++] = ISA_NAMED(sse2, NULL);
  return count;
}
#else
DECLARE_ISA(neon);

int supported_isas(Isa isas[MAX_ISAS]) {
  isas[0] = ISA_NAMED(neon, NULL);
  return 1;
}
#endif
