/* Whether a view shows its plan, judged from the source alone and with no Markdown parser. The
 * renderer's fuzzer uses it too. Each function gives what is wrong, to be freed, or NULL. */
#pragma once

#include "clients/view/terminal/layout.h"

/* Spaces aside, each line of the document must be its line of the plan, less only characters that
 * stand where markup can. */
char *fidelity_of_document(struct planlatch_text plan, const json_t *document);

/* Each block's rows must hold what the block does and no more, in order. Where the cells of a table
 * wrap side by side, their order is not checked. */
char *fidelity_of_layout(const json_t *document, const struct layout *layout);

/* Adds safe text without its spaces, and without the characters that bars and rules are drawn in.
 */
void add_ink(struct buffer *ink, const char *text);
