/* Finds out which of the compiled instruction sets this processor, and its operating system, can run. */
#include "ndkit.h"

#ifdef __x86_64__
extern const KernelSet kernel_set_avx512, kernel_set_avx2, kernel_set_sse2;

int supported_isas(Isa isas[MAX_ISAS]) {
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  int count = 0;
  if (avx512) isas[count++] = (Isa){"avx512", &kernel_set_avx512};
  if (avx2) isas[count++] = (Isa){"avx2", &kernel_set_avx2};
  isas[count++] = (Isa){"sse2", &kernel_set_sse2};
  return count;
}
#else
extern const KernelSet kernel_set_neon;

int supported_isas(Isa isas[MAX_ISAS]) {
  isas[0] = (Isa){"neon", &kernel_set_neon};
  return 1;
}
#endif
