/* Works out, on a new connection, what a UI has missed since its last one. */
#pragma once

#include <planlatch/client.h>

/* As `known_prompt`: none counts as missed. */
#define CATCH_UP_NO_PROMPTS INT64_MAX

struct catch_up;

enum catch_up_status {
    CATCH_UP_WAITING,
    CATCH_UP_DONE,
    CATCH_UP_FAILED,
};

/* Registers as a UI on `client`. `known` has, by id, the items that the UI takes for pending, and
 * `known_sessions` the sessions by their `ref`. All three are borrowed until catch_up_free. Prompt
 * outcomes with an id above `known_prompt` were missed. */
struct catch_up *catch_up_start(struct planlatch_client *client, const char *name, json_t *known,
                                json_t *known_sessions, int64_t known_prompt,
                                struct planlatch_error *error);
void catch_up_free(struct catch_up *catch_up);

/* Takes each message of the connection in turn, and sends whatever more has to be asked. */
enum catch_up_status catch_up_receive(struct catch_up *catch_up, json_t *message,
                                      struct planlatch_error *error);

/* The rest is for when it is DONE. */

/* The notifications that were missed, then those that came meanwhile. */
json_t *catch_up_notifications(const struct catch_up *catch_up);

int64_t catch_up_newest_prompt(const struct catch_up *catch_up);
