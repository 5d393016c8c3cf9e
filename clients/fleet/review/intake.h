/* Takes in a machine's documents. Their serials decide: a manifest lists all that waited as it was
 * sent, and a later document corrects it. */
#pragma once

#include "machine.h"

void intake_document(struct machine *machine, const struct wire_document *document);
