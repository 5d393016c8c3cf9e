/* Does what reviewers send: their answers, their stops, and what they ask to be sent. */
#pragma once

#include "sharer.h"

void incoming_take(struct share *share, const struct wire_document *document);

/* Forgets challenges and orders that are too old to matter. */
void incoming_tidy(struct share *share);
