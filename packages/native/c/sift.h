/* sift.c */
#pragma once
#include "ndkit.h"

void run_nonzero(Job *job, Engine *engine);
void run_compress(Job *job, Engine *engine);
void run_split(Job *job, Engine *engine);
