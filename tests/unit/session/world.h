/* The world around a session's machine: an inbox, an agent's hooks, files and a clock, all in
 * memory. world.c is linked in place of the modules that would use a socket or the loop. */
#pragma once

#include "clients/agents/kit/hooks/machine.h"
#include "tests/unit/support.h"

/* A step is a letter, and perhaps JSON:
 *   h  a hook's input                t  an entry of the transcript
 *   m  a message on the agent's own connection
 *   y  a person says yes to the newest item, and n says no, with these members in the answer
 *   r  a person replies "Go on" to the turn, or gives it this answer
 *   s  a person stops the session     o  a person brings its turn back
 *   c  every item is cancelled       x  the daemon stays away
 *   k  the newest hook is killed     w  ten seconds pass */
struct played_agent {
    const struct session_machine *machine; /* NULL for an agent with no hooks */
    void (*begin)(void), (*take)(const json_t *message), (*end)(void);
    /* Whether something that was sent to the agent lets it go ahead. */
    bool (*grants)(const json_t *sent);
    /* Optional: the agent's reply to that, or NULL. */
    json_t *(*reply_to)(const json_t *sent);
};

struct played_story {
    const char *steps[16];
    const char *items; /* the list of what became of them: "applied", "withdrawn", "left", a failure
                          or "" */
    int grants;
    const char *report; /* members of the session's last report */
    /* Members of the last turn's `ask`, or {'none':true}. Without this, `items` leaves turns out.
     */
    const char *turn;
};

/* For the ways out that world.c does not stand in for. */
void world_send_new(json_t *to_agent);

/* Kills the newest hook that is held. False if there is none. */
bool world_kill_hook(void);

/* Plays the steps in order, and checks the story's ending. */
void world_play(const struct played_agent *agent, const struct played_story *story);

/* Plays them from many seeds: late, twice, out of order, and among failures. */
void world_play_disordered(const struct played_agent *agent, const struct played_story *story);

/* Both for each story of a table. */
#define PLAY_STORIES(agent, stories)                                                               \
    START_TEST(a_story_has_its_ending) {                                                           \
        world_play(&(agent), &(stories)[_i]);                                                      \
    }                                                                                              \
    END_TEST                                                                                       \
    START_TEST(no_order_of_events_approves_or_hangs) {                                             \
        world_play_disordered(&(agent), &(stories)[_i]);                                           \
    }                                                                                              \
    END_TEST                                                                                       \
    void add_tests(TCase *tests) {                                                                 \
        ADD_TABLE(tests, a_story_has_its_ending, stories);                                         \
        ADD_TABLE(tests, no_order_of_events_approves_or_hangs, stories);                           \
    }
