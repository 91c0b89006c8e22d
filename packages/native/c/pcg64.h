/* What pcg64.c gives to draws.c. */
#pragma once
#include "routines.h"

typedef unsigned __int128 Long;

typedef struct {
  Long state, increment;
} Pcg64;

/* Writes the next `count` draws of 64 bits, at any alignment. Vectors are for AVX-512, and change no bit. */
void fill_bits(Pcg64 *generator, char *output, int64_t count, bool uses_vectors);

/* The top 53 bits, as a multiple of 2^-53. */
static inline double fraction_of(uint64_t bits) { return (int64_t)(bits >> 11) * 0x1p-53; }
