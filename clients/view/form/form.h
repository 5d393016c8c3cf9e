/* The answer form: what a person may pick when approving, what is picked at first, and what each
 * pick sends. Every UI draws this, and keeps no rule of its own. */
#pragma once

#include "proto/support/cleanup.h"
#include <planlatch/request.h>

/* Each action, and keeping the session's mode. */
#define FORM_CHOICES_MAX PLANLATCH_ACTION_COUNT
#define FORM_NO_CHOICE (-1)

/* These start an answer, and Enter sends it. Between the two, the keys of the choices and toggles
 * apply. */
#define FORM_KEY_APPROVE 'a'
#define FORM_KEY_REJECT 'r'

enum form_toggle_id {
    FORM_AUTO_APPROVE_EDITS,
    FORM_DEFER,
    FORM_TOGGLE_COUNT,
};

/* Something that is on or off beside the choice. */
struct form_toggle {
    const char *name, *label, *note;
    char key;
};

extern const struct form_toggle form_toggles[FORM_TOGGLE_COUNT];

/* One way to approve. Its texts are safe to show. */
struct form_choice {
    enum planlatch_action action;
    bool keeps_mode; /* it sends keepMode too */
    char *label, *note;
    char key;         /* the same for an action in every plan, whatever their order */
    bool recommended; /* by the agent. That is shown, and never decides what is picked */
    bool allows[FORM_TOGGLE_COUNT];
};

/* What is picked. A toggle keeps its state under a choice that does not allow it, but has no effect
 * there. */
struct form_selection {
    int choice; /* an index, or FORM_NO_CHOICE */
    bool on[FORM_TOGGLE_COUNT];
};

struct form {
    struct form_choice choices[FORM_CHOICES_MAX]; /* keeping the mode, then the agent's order */
    int choice_count;
    /* Grants the session nothing new. Where every choice would, it has none. */
    struct form_selection preset;
};

#define AUTO_FORM CLEANUP(form_deinit)

/* For a plan's record, from which it borrows nothing. */
void form_init(struct form *form, const json_t *record);
void form_deinit(struct form *form);

/* The index of the choice that is just this action, or FORM_NO_CHOICE. */
int form_find(const struct form *form, enum planlatch_action action);

/* Whether any choice allows the toggle. */
bool form_offers(const struct form *form, enum form_toggle_id toggle);

/* Whether the selection's choice allows the toggle. */
bool form_allows(const struct form *form, const struct form_selection *selection,
                 enum form_toggle_id toggle);

/* Picks the choice or flips the allowed toggle that has this key. False if there is none. */
bool form_press(const struct form *form, struct form_selection *selection, int key);

/* A draft's `choice`: the name of a choice and those of the toggles that are on, joined by commas.
 * It is the preset for NULL, or for a choice that the form lacks. */
struct form_selection form_selection_named(const struct form *form, const char *names);

/* The reverse, which is empty for the preset. Free it. */
char *form_selection_names(const struct form *form, const struct form_selection *selection);

/* What a selection that has a choice gives to plan.respond. The caller adds the feedback. */
json_t *form_params(const struct form *form, const struct form_selection *selection);

/* The form, for a UI that cannot call these functions:
 *
 *   {keys: {approve, reject},
 *    toggles: [{name, label, note, key, preset}],     those that some choice allows
 *    choices: [{name, label, note, key, recommended, preset,
 *               toggles: [name],                      those that this choice allows
 *               answers: {NAMES: params}}],
 *    rejection: params}
 *
 * NAMES is those of the choice's toggles that are on, in its order, joined by commas. `params` are
 * the members that the pick gives to plan.respond. At most one choice is `preset`. */
json_t *form_encode(const struct form *form);
