/* The terminal inbox with a played daemon, tmux, agents and clock. It draws on no terminal. */
#pragma once

#include "tests/unit/support.h"

#include "clients/tui/app.h"
#include "proto/items/kind.h"

struct desk {
    struct app app;
    int64_t now;
    json_t *items, *drafts, *works; /* by id */
    json_t *calls;                  /* each as {method, params} */
    const char *failing;            /* the id or the method whose calls time out; NULL for none */
    const char *refusal;            /* of each answer and start; NULL for none */
    size_t attachments;
    int jumps;
    void (*on_frame)(void);
    /* For each answer, stop, start and resume, before it takes effect. */
    void (*on_act)(const char *method, const json_t *params);
};

extern struct desk desk;

void desk_set_up(void);
void desk_tear_down(void);

/* An item of that kind: titled "item-ID.", with "body-ID." in its text. `more` has other members.
 */
void arrive(enum kind kind, const char *id, const char *more);

/* Gives a pending turn its work, as work.get has that. */
void attach(const char *id, const json_t *work);

/* A turn that ends with no reply and no saved draft is forgotten. */
void change_state(const char *id, const char *state);
void report_session(const char *ref, const char *members);

/* Lets time pass, with a frame at each deadline and at the end. */
void pass(int milliseconds);

/* Presses keys, so many milliseconds apart. With 0, no frame comes between them. */
void type(const char *keys, int gap);

/* Presses keys as a person who looks before each, and after the last. */
void press(const char *keys);

/* The last frame, valid until the next call. */
const char *frame(void);

/* The params of each call of a method so far. "start", "resume" and an answer's "dryRun" count as
 * methods. */
json_t *calls_of(const char *method);

#define ASSERT_SHOWS(text) ck_assert_msg(strstr(frame(), text), "no '%s' in\n%s", text, frame())
#define ASSERT_HIDES(text) ck_assert_msg(!strstr(frame(), text), "'%s' in\n%s", text, frame())
#define ASSERT_CALLS(method, count) ck_assert_uint_eq(json_array_size(calls_of(method)), count)
#define ASSERT_ANSWER(expected)                                                                    \
    ASSERT_JSON(json_object_get(json_array_get(calls_of("item.answer"), 0), "answer"), expected)
