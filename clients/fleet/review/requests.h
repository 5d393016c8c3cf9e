/* All that a reviewer sends a machine besides answers, in one document: a challenge, what it lacks,
 * and orders to stop or reopen a session. */
#pragma once

#include "machine.h"

/* Takes the notification session.stopRequested or session.reopenRequested. */
void requests_add_order(struct reviewer *reviewer, const json_t *notification);

/* Publishes what is due, and erases the document once it has served. */
void requests_flush(struct machine *machine);
