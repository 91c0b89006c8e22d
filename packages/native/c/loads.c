/* Brings part of a product's factor into the form that its kernel takes, so that no whole factor is ever widened. */
#include <stdlib.h>
#include <string.h>

#include "matmul.h"

enum { GATHERED_LINES = 16, GATHERED_ITEMS = 128 };

static void cast_items(const Load *load, char *target, const char *source, int64_t count) {
  int failed;
  const Extent extent = {.outer = 1, .length = count, .inner = 1, .failed = &failed};
  load->cast((char *const[]){(char *)source, target}, &extent);
}

static void copy_lines(char *target, int64_t pitch, Lines source, int64_t count, int64_t depth, int64_t size) {
  copy_box(target, (int64_t[]){pitch, size}, source.data, (int64_t[]){source.line_stride, source.depth_stride},
           (int64_t[]){count, depth}, 2, size);
}

/* A cast takes items that lie in order, so others pass through a small buffer. */
static void gather_and_cast(const Load *load, char *target, int64_t pitch, Lines source, int64_t count, int64_t depth) {
  _Alignas(CACHE_LINE) char gathered[GATHERED_LINES][GATHERED_ITEMS * sizeof(double)];
  for (int64_t k = 0; k < depth; k += GATHERED_ITEMS) {
    for (int64_t line = 0; line < count; line += GATHERED_LINES) {
      const int64_t lines = min(GATHERED_LINES, count - line), items = min(GATHERED_ITEMS, depth - k);
      copy_lines(gathered[0], sizeof *gathered, lines_from(source, line, k), lines, items, load->stored_size);
      for (int i = 0; i < lines; i++) cast_items(load, target + (line + i) * pitch + k * load->size, gathered[i], items);
    }
  }
}

Lines load_lines(const Load *load, char *target, int64_t pitch, Lines source, int64_t count, int64_t depth) {
  if (!load->cast) copy_lines(target, pitch, source, count, depth, load->size);
  else if (source.depth_stride != load->stored_size) gather_and_cast(load, target, pitch, source, count, depth);
  else {
    for (int64_t i = 0; i < count; i++) cast_items(load, target + i * pitch, source.data + i * source.line_stride, depth);
  }
  return (Lines){target, pitch, load->size};
}

ALSO_FOR_AVX2 static void interleave(uint32_t *restrict words, const uint16_t *low, const uint16_t *high, int64_t count) {
  for (int64_t i = 0; i < count; i++) words[i] = low[i] | (uint32_t)high[i] << 16;
}

int64_t room_for_words(const Load *load, int64_t word_size, int64_t count, int64_t depth) {
  if (!load->cast && load->size == word_size) return 0;
  const int64_t words = ceil_divide(depth * load->size, word_size);
  return max(count * pitch_for(words * word_size), words * pitch_for(count * word_size));
}

/* Whichever way the lines lie, they are read in order, and lie that way afterwards. */
Lines load_words(const Load *load, int64_t word_size, char *room, Lines source, int64_t count, int64_t depth) {
  const bool is_paired = load->size < word_size;
  if (!load->cast && !is_paired) return source;
  if (llabs(source.depth_stride) <= llabs(source.line_stride)) {
    const int64_t pitch = pitch_for(round_up(depth * load->size, word_size));
    load_lines(load, room, pitch, source, count, depth);
    for (int64_t i = 0; is_paired && depth % 2 && i < count; i++) memset(room + i * pitch + 2 * depth, 0, 2);
    return (Lines){room, pitch, word_size};
  }
  const Lines across = {source.data, source.depth_stride, source.line_stride};
  const int64_t pitch = pitch_for(count * word_size);
  if (!is_paired) load_lines(load, room, pitch, across, depth, count);
  for (int64_t k = 0; is_paired && k < depth; k += 2) {
    _Alignas(CACHE_LINE) uint16_t terms[2][MAX_BLOCK_LINES];
    if (k + 1 == depth) memset(terms[1], 0, sizeof *terms);
    load_lines(load, (char *)terms, sizeof *terms, lines_from(across, k, 0), min(2, depth - k), count);
    interleave((uint32_t *)(room + k / 2 * pitch), terms[0], terms[1], count);
  }
  return (Lines){room, word_size, pitch};
}
