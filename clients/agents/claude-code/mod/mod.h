/* The session's side of the mod, which alone can give Claude a prompt or end its turn.
 *
 * The mod keeps one hook waiting, and that hook's reply is an order: {reply, number} or {stop}. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct claude;
struct hook_caller;

/* Start from {0}. */
struct mod {
    struct hook_caller *listener;
    json_t *order;     /* until the mod listens again */
    json_int_t number; /* of the newest reply */
    bool was_planning; /* when the model last spoke */
};

/* Says what the inbox can do to a session whose mod does not listen. */
void mod_offer_nothing(const struct claude *claude);

/* True if the event was for this module alone, which then replies to its hook. */
bool mod_take_own_event(struct claude *claude, struct hook_caller *hook, const json_t *event);

/* Sees every other event. Gives what its hook has to print, or NULL. */
json_t *mod_take_hook(struct claude *claude, const json_t *event);

void mod_lose_hook(struct claude *claude, const struct hook_caller *hook);
void mod_end(struct claude *claude);
