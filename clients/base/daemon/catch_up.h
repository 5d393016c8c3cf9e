/* Works out, on a new connection, what a UI has missed since its last one. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* As `known_prompt`: none counts as missed. */
#define CATCH_UP_NO_PROMPTS INT64_MAX

struct catch_up {
    json_t *known, *known_sessions; /* what the UI takes for current, by id and by `ref` */
    int64_t known_prompt;           /* prompt outcomes with a higher id were missed */

    json_t *registered; /* the result of ui.register */
    json_t *left;       /* the known items that it does not list */
    json_t *results;    /* of prompt.list, then of an item.get for each of those, or null */
    json_t *live;       /* notifications that came meanwhile */
};

/* Fills in the rest of a struct that has its first three members, which it only borrows. */
void catch_up_start(struct catch_up *catch_up, json_t *registered);
void catch_up_deinit(struct catch_up *catch_up);

/* Once all results are there: the notifications that were missed, then the live ones. */
json_t *catch_up_notifications(const struct catch_up *catch_up);

int64_t catch_up_newest_prompt(const struct catch_up *catch_up);
