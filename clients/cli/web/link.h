/* The address of the page that is being served, token and all, for `planlatch web --link`. It is in
 * the runtime folder, which is the user's alone. */
#pragma once

void web_link_publish(const char *link);
void web_link_withdraw(void);

/* Starts the page's unit if nothing serves it. Gives an exit status. */
int web_link_print(void);
