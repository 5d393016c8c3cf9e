#include "form.h"

#include "clients/base/text/buffer.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <assert.h>
#include <string.h>

const struct form_toggle form_toggles[FORM_TOGGLE_COUNT] = {
    [FORM_AUTO_APPROVE_EDITS] = {"autoApproveEdits", "Auto-approve edits",
                                 "Later edits need no confirmation.", 'e'},
    [FORM_DEFER] = {"deferImplementation", "Defer implementation",
                    "Start a fresh turn, on the session's own model.", 'd'},
};

static const struct {
    const char *label, *general_note;
    char key;
} actions[PLANLATCH_ACTION_COUNT] = {
    [PLANLATCH_ACTION_EXIT_ONLY] = {"don't implement yet", "Leave plan mode and implement nothing.",
                                    '0'},
    [PLANLATCH_ACTION_INTERACTIVE] = {"implement", "Implement the plan, asking as usual.", '1'},
    [PLANLATCH_ACTION_AUTOPILOT] = {"implement unattended",
                                    "Implement the plan without stopping to ask.", '2'},
    [PLANLATCH_ACTION_AUTOPILOT_FLEET] = {"implement with subagents",
                                          "Unattended, with several at work at once.", '3'},
};

/* The actions that grant nothing new, in the order in which they are preferred. */
static const enum planlatch_action presettable[] = {PLANLATCH_ACTION_INTERACTIVE,
                                                    PLANLATCH_ACTION_EXIT_ONLY};

static void set_toggle(struct planlatch_response *response, enum form_toggle_id toggle, bool on) {
    /* Off is left out for edits, because false takes away what autopilot's note promises. It is
     * spelled out for deferring, because Copilot defers unless it is told not to. */
    if (toggle == FORM_DEFER)
        response->defer_implementation = planlatch_flag_of(on);
    else if (on)
        response->auto_approve_edits = PLANLATCH_TRUE;
}

static bool action_allows(const struct planlatch_request *request, enum planlatch_action action,
                          enum form_toggle_id toggle) {
    /* Every toggle is about implementing. The daemon takes auto-approved edits with exit_only too,
     * but they would contradict that choice's note. */
    if (action == PLANLATCH_ACTION_EXIT_ONLY)
        return false;
    struct planlatch_response trial = {.approved = true, .selected_action = action};
    set_toggle(&trial, toggle, true);
    return planlatch_request_admit(request, &trial, NULL);
}

static struct form_choice choice_of(const struct planlatch_request *request,
                                    enum planlatch_action action) {
    struct planlatch_text note = request->action_notes[action];
    struct form_choice choice = {
        .action = action,
        .label = alloc_format("%s", actions[action].label),
        .note = safe_line(note.length ? note : planlatch_text_of(actions[action].general_note)),
        .key = actions[action].key,
        .recommended = action == request->recommended_action,
    };
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        choice.allows[toggle] = action_allows(request, action, toggle);
    return choice;
}

static struct form_choice choice_to_keep_mode(const struct planlatch_request *request,
                                              const json_t *record) {
    AUTO_FREE char *mode = word_or_dash(fields_peek(record, "priorMode"));
    struct planlatch_text note = fields_peek(record, "priorModeNote");
    if (!note.length)
        note = planlatch_text_of("Implement the plan in the mode that the session had before.");
    return (struct form_choice){
        .action = PLANLATCH_ACTION_INTERACTIVE,
        .keeps_mode = true,
        .label = alloc_format("keep %s mode", mode),
        .note = safe_line(note),
        .key = 'm',
        /* The mode settles whether edits ask. */
        .allows[FORM_DEFER] = action_allows(request, PLANLATCH_ACTION_INTERACTIVE, FORM_DEFER),
    };
}

int form_find(const struct form *form, enum planlatch_action action) {
    for (int i = 0; i < form->choice_count; i++)
        if (form->choices[i].action == action && !form->choices[i].keeps_mode)
            return i;
    return FORM_NO_CHOICE;
}

void form_init(struct form *form, const json_t *record) {
    *form = (struct form){.preset.choice = FORM_NO_CHOICE};
    struct planlatch_request request;
    if (!planlatch_request_decode(&request, record, NULL))
        return;
    if (fields_peek(record, "priorMode").length &&
        planlatch_request_offers(&request, PLANLATCH_ACTION_INTERACTIVE)) {
        form->preset.choice = 0;
        form->choices[form->choice_count++] = choice_to_keep_mode(&request, record);
    }
    for (const enum planlatch_action *action = request.actions; *action; action++) {
        struct form_choice *choice = &form->choices[form->choice_count++];
        *choice = choice_of(&request, *action);
        choice->allows[FORM_AUTO_APPROVE_EDITS] &=
            !json_is_false(json_object_get(record, "canAutoApproveEdits"));
    }
    for (size_t i = 0; i < COUNT_OF(presettable) && form->preset.choice == FORM_NO_CHOICE; i++)
        form->preset.choice = form_find(form, presettable[i]);
    form->preset.on[FORM_DEFER] = form_offers(form, FORM_DEFER);
}

void form_deinit(struct form *form) {
    for (int i = 0; i < form->choice_count; i++) {
        free(form->choices[i].label);
        free(form->choices[i].note);
    }
    form->choice_count = 0;
}

bool form_offers(const struct form *form, enum form_toggle_id toggle) {
    for (int i = 0; i < form->choice_count; i++)
        if (form->choices[i].allows[toggle])
            return true;
    return false;
}

bool form_allows(const struct form *form, const struct form_selection *selection,
                 enum form_toggle_id toggle) {
    return selection->choice != FORM_NO_CHOICE && form->choices[selection->choice].allows[toggle];
}

bool form_press(const struct form *form, struct form_selection *selection, int key) {
    for (int i = 0; i < form->choice_count; i++) {
        if (form->choices[i].key == key) {
            selection->choice = i;
            return true;
        }
    }
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++) {
        if (form_toggles[toggle].key == key && form_allows(form, selection, toggle)) {
            selection->on[toggle] = !selection->on[toggle];
            return true;
        }
    }
    return false;
}

json_t *form_params(const struct form *form, const struct form_selection *selection) {
    assert(selection->choice >= 0 && selection->choice < form->choice_count);
    struct planlatch_response response = {
        .approved = true, .selected_action = form->choices[selection->choice].action};
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (form_allows(form, selection, toggle))
            set_toggle(&response, toggle, selection->on[toggle]);
    return json_pack("{so so*}", "response", planlatch_response_encode(&response), "keepMode",
                     form->choices[selection->choice].keeps_mode ? json_true() : NULL);
}

static const char *name_of(const struct form_choice *choice) {
    return choice->keeps_mode ? "keep_mode" : planlatch_action_name(choice->action);
}

struct form_selection form_selection_named(const struct form *form, const char *names) {
    AUTO_FREE char *list = alloc_format(",%s,", names ? names : "");
    for (int i = 0; i < form->choice_count; i++) {
        AUTO_FREE char *start = alloc_format(",%s,", name_of(&form->choices[i]));
        if (strncmp(list, start, strlen(start)) != 0)
            continue;
        struct form_selection selection = {.choice = i};
        for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
            selection.on[toggle] = strstr(list, form_toggles[toggle].name);
        return selection;
    }
    return form->preset;
}

char *form_selection_names(const struct form *form, const struct form_selection *selection) {
    struct buffer names = {0};
    if (selection->choice == form->preset.choice &&
        memcmp(selection->on, form->preset.on, sizeof selection->on) == 0)
        return buffer_take(&names);
    buffer_add_string(&names, name_of(&form->choices[selection->choice]));
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (selection->on[toggle])
            buffer_add_format(&names, ",%s", form_toggles[toggle].name);
    return buffer_take(&names);
}

static json_t *key_encode(char key) {
    return json_stringn(&key, 1);
}

static json_t *answers_encode(const struct form *form, int choice) {
    json_t *answers = json_object();
    for (unsigned subset = 0; subset < 1U << FORM_TOGGLE_COUNT; subset++) {
        struct form_selection selection = {.choice = choice};
        AUTO_BUFFER struct buffer names = {0};
        for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++) {
            selection.on[toggle] = (subset >> toggle & 1) && form->choices[choice].allows[toggle];
            if (selection.on[toggle])
                buffer_add_format(&names, "%s%s", names.length ? "," : "",
                                  form_toggles[toggle].name);
        }
        json_object_set_new(answers, buffer_text(&names).data, form_params(form, &selection));
    }
    return answers;
}

static json_t *choice_encode(const struct form *form, int index) {
    const struct form_choice *choice = &form->choices[index];
    json_t *toggles = json_array();
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (choice->allows[toggle])
            json_array_append_new(toggles, json_string(form_toggles[toggle].name));
    return json_pack("{ss ss ss so sb sb so so}", "name", name_of(choice), "label", choice->label,
                     "note", choice->note, "key", key_encode(choice->key), "recommended",
                     choice->recommended, "preset", index == form->preset.choice, "toggles",
                     toggles, "answers", answers_encode(form, index));
}

static json_t *toggle_encode(const struct form_toggle *toggle, bool preset) {
    return json_pack("{ss ss ss so sb}", "name", toggle->name, "label", toggle->label, "note",
                     toggle->note, "key", key_encode(toggle->key), "preset", preset);
}

json_t *form_encode(const struct form *form) {
    json_t *choices = json_array(), *toggles = json_array();
    for (int i = 0; i < form->choice_count; i++)
        json_array_append_new(choices, choice_encode(form, i));
    for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
        if (form_offers(form, toggle))
            json_array_append_new(toggles,
                                  toggle_encode(&form_toggles[toggle], form->preset.on[toggle]));
    return json_pack("{s{so so} so so s{s{sb}}}", "keys", "approve", key_encode(FORM_KEY_APPROVE),
                     "reject", key_encode(FORM_KEY_REJECT), "toggles", toggles, "choices", choices,
                     "rejection", "response", "approved", false);
}
