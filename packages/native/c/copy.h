/* copy.c */
#pragma once
#include "ndkit.h"

/* `memcpy` for rows of items. The platform's may use `rep movsb`, which on AMD's processors takes 16 times as long where
 * the target lies a few bytes further into its page than the source, as after `insert` or `roll`. */
void copy_bytes(char *target, const char *source, int64_t count);
