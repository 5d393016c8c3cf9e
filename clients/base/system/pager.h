#pragma once

/* Sends standard output through $PLANLATCH_PAGER, $PAGER or less. An empty variable means none. */
void pager_start(void);

/* Closes standard output and waits for the pager, if there is one. */
void pager_finish(void);
