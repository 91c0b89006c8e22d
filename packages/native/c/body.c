/* Joins snippets into the body of a loop: a list of values in SSA form, each marked with how often it changes. */
#include <stdlib.h>

#include "x64.h"

static bool reserve_nodes(Body *body, int count) {
  if (!body->constants) body->constants = calloc(body->set->constant_count, sizeof *body->constants);
  if (body->count + count > body->capacity) {
    body->capacity = 2 * (body->count + count) + 64;
    Node *nodes = realloc(body->nodes, body->capacity * sizeof *nodes);
    if (nodes) body->nodes = nodes;
    else body->failed = true;
  }
  body->failed |= !body->constants;
  return !body->failed;
}

static Rate rate_of(const Stream *stream) {
  return stream->moves_by_column ? EACH_COLUMN : stream->moves_by_row ? EACH_ROW : ONCE;
}

/* `values` has the node for each of the snippet's registers so far. */
static int add_node(Body *body, const Instruction *instruction, int stream, const int *values) {
  if (instruction->rm_kind == CONSTANT) {
    int *known = &body->constants[instruction->address];
    if (*known) return *known - 1;
    *known = body->count + 1;
  }
  Node *node = &body->nodes[body->count];
  *node = (Node){instruction, .stream = stream};
  if (instruction->rm_kind == ITEMS) node->rate = rate_of(&body->streams[stream]);
  for (int field = 0; field < FIELDS; field++) {
    const int source = instruction->sources[field];
    node->sources[field] = source == NONE ? NONE : values[source];
    if (source != NONE) node->rate = max(node->rate, body->nodes[values[source]].rate);
  }
  return body->count++;
}

void add_snippet(Body *body, const Snippets snippets, int stream, const int *inputs, int *results) {
  const Snippet *snippet = &body->set->snippets[snippets[body->width]];
  body->failed |= snippets[body->width] == 0;
  if (!reserve_nodes(body, snippet->count)) return;
  int values[snippet->input_count + snippet->count];
  for (int i = 0; i < snippet->input_count; i++) values[i] = inputs[i];
  for (int i = 0; i < snippet->count; i++) {
    values[snippet->input_count + i] = add_node(body, &body->set->instructions[snippet->first + i], stream, values);
  }
  for (int i = 0; i < snippet->result_count; i++) results[i] = values[snippet->results[i]];
}

void mark_needed(Body *body) {
  for (int n = body->count - 1; n >= 0; n--) {
    Node *node = &body->nodes[n];
    node->is_needed |= node->instruction->result == NOTHING;
    for (int field = 0; node->is_needed && field < FIELDS; field++) {
      if (node->sources[field] != NONE) body->nodes[node->sources[field]].is_needed = true;
    }
  }
}

void free_body(Body *body) {
  free(body->nodes);
  free(body->constants);
}
