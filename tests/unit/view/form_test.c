/* The answer form, over every offer that an agent can make. */
#include "tests/unit/support.h"

#include "clients/view/form/form.h"

/* Each non-empty set of actions, with each recommendation or none, with and without canDefer. */
#define ACTION_SETS ((1 << (PLANLATCH_ACTION_COUNT - 1)) - 1)
#define OFFERS (ACTION_SETS * PLANLATCH_ACTION_COUNT * 2)

static struct planlatch_request nth_offer(int number) {
    struct planlatch_request request = {
        .summary = LITERAL("s"),
        .can_defer = planlatch_flag_of(number % 2),
        .recommended_action = number / 2 % PLANLATCH_ACTION_COUNT,
    };
    int set = number / 2 / PLANLATCH_ACTION_COUNT + 1, count = 0;
    for (int action = PLANLATCH_ACTION_COUNT - 1; action > 0; action--)
        if (set >> (action - 1) & 1)
            request.actions[count++] = action;
    return request;
}

static const json_t *record_with(const char *members) {
    return parsed("{'summary':'s',%s}", members);
}

static const json_t *response_of(const struct form *form, const struct form_selection *selection) {
    return json_object_get(keep_json(form_params(form, selection)), "response");
}

static json_t *encoded(struct planlatch_response response) {
    return keep_json(planlatch_response_encode(&response));
}

/* As the page finds it. */
static const json_t *look_up(const json_t *form, const struct form_selection *selection) {
    const json_t *choice = json_array_get(json_object_get(form, "choices"), selection->choice);
    const char *names = "";
    size_t i;
    json_t *name;
    json_array_foreach (json_object_get(choice, "toggles"), i, name)
        for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
            if (selection->on[toggle] &&
                !strcmp(form_toggles[toggle].name, json_string_value(name)))
                names = FORMATTED("%s%s%s", names, *names ? "," : "", json_string_value(name));
    return json_object_get(json_object_get(json_object_get(choice, "answers"), names), "response");
}

START_TEST(every_selection_is_admitted_unchanged_and_is_the_same_in_json) {
    for (int offer = 0; offer < OFFERS; offer++) {
        struct planlatch_request request = nth_offer(offer);
        AUTO_FORM struct form form;
        form_init(&form, keep_json(planlatch_request_encode(&request)));
        json_auto_t *json = form_encode(&form);
        ck_assert_int_gt(form.choice_count, 0);
        for (int pick = 0; pick < form.choice_count << FORM_TOGGLE_COUNT; pick++) {
            struct form_selection selection = {.choice = pick >> FORM_TOGGLE_COUNT};
            for (int toggle = 0; toggle < FORM_TOGGLE_COUNT; toggle++)
                selection.on[toggle] = pick >> toggle & 1;
            const json_t *sent = response_of(&form, &selection);
            struct planlatch_response response;
            struct planlatch_error error;
            ASSERT_OK(planlatch_response_decode(&response, sent, &error), error);
            ASSERT_OK(planlatch_request_admit(&request, &response, &error), error);
            ck_assert(json_equal(sent, encoded(response)));
            ck_assert(json_equal(sent, look_up(json, &selection)));
        }
    }
}
END_TEST

START_TEST(the_preset_grants_nothing_whatever_is_recommended) {
    for (int offer = 0; offer < OFFERS; offer++) {
        struct planlatch_request request = nth_offer(offer);
        AUTO_FORM struct form form;
        form_init(&form, keep_json(planlatch_request_encode(&request)));
        ck_assert(!form.preset.on[FORM_AUTO_APPROVE_EDITS]);
        enum planlatch_action preset = form.preset.choice == FORM_NO_CHOICE
                                           ? PLANLATCH_ACTION_NONE
                                           : form.choices[form.preset.choice].action;
        if (planlatch_request_offers(&request, PLANLATCH_ACTION_INTERACTIVE))
            ck_assert_int_eq(preset, PLANLATCH_ACTION_INTERACTIVE);
        else if (planlatch_request_offers(&request, PLANLATCH_ACTION_EXIT_ONLY))
            ck_assert_int_eq(preset, PLANLATCH_ACTION_EXIT_ONLY);
        else
            ck_assert_int_eq(preset, PLANLATCH_ACTION_NONE);
    }
}
END_TEST

static const struct {
    const char *offer, *keys, *response;
} typed[] = {
    {"'recommendedAction':'autopilot'", "", "{'approved':true,'selectedAction':'interactive'}"},
    {"'canDefer':true", "",
     "{'approved':true,'selectedAction':'interactive','deferImplementation':true}"},
    {"'canDefer':true", "de",
     "{'approved':true,'selectedAction':'interactive','autoApproveEdits':true,"
     "'deferImplementation':false}"},
    {"'canDefer':false", "d", "{'approved':true,'selectedAction':'interactive'}"},
    {"'canDefer':true", "e0", "{'approved':true,'selectedAction':'exit_only'}"},
    {"'canDefer':false", "0e1", "{'approved':true,'selectedAction':'interactive'}"},
    {"'actions':['autopilot','interactive']", "2",
     "{'approved':true,'selectedAction':'autopilot'}"},
    {"'actions':['interactive','autopilot']", "23",
     "{'approved':true,'selectedAction':'autopilot'}"},
};

START_TEST(keys_pick_and_toggle) {
    const json_t *record = record_with(typed[_i].offer);
    AUTO_FORM struct form form;
    form_init(&form, record);
    struct form_selection selection = form.preset;
    for (const char *key = typed[_i].keys; *key; key++)
        form_press(&form, &selection, *key);
    ASSERT_JSON(response_of(&form, &selection), typed[_i].response);
}
END_TEST

START_TEST(the_json_has_safe_notes_the_recommendation_and_only_offered_toggles) {
    const json_t *record =
        record_with("'actions':['autopilot','exit_only'],'recommendedAction':'autopilot',"
                    "'actionNotes':{'autopilot':'All\\u001b'}");
    AUTO_FORM struct form form;
    form_init(&form, record);
    const json_t *json = keep_json(form_encode(&form));
    const json_t *choices = json_object_get(json, "choices");
    ASSERT_MEMBERS(json_array_get(choices, 0), "{'name':'autopilot','note':'All␛','key':'2',"
                                               "'recommended':true,'preset':false}");
    ASSERT_MEMBERS(json_array_get(choices, 1),
                   "{'note':'Leave plan mode and implement nothing.','preset':true,'toggles':[]}");
    ck_assert_uint_eq(json_array_size(json_object_get(json, "toggles")), 1);
    ASSERT_MEMBERS(json, "{'rejection':{'response':{'approved':false}}}");
}
END_TEST

START_TEST(the_mode_is_kept_by_default_and_only_by_its_own_choice) {
    AUTO_FORM struct form form;
    form_init(&form, record_with("'priorMode':'auto','recommendedAction':'autopilot'"));
    struct form_selection selection = form.preset;
    ASSERT_JSON(keep_json(form_params(&form, &selection)),
                "{'response':{'approved':true,'selectedAction':'interactive'},'keepMode':true}");
    form_press(&form, &selection, '1');
    ASSERT_MEMBERS(keep_json(form_params(&form, &selection)), "{'keepMode':null}");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_mode_is_kept_by_default_and_only_by_its_own_choice);
    tcase_add_test(tests, every_selection_is_admitted_unchanged_and_is_the_same_in_json);
    tcase_add_test(tests, the_preset_grants_nothing_whatever_is_recommended);
    ADD_TABLE(tests, keys_pick_and_toggle, typed);
    tcase_add_test(tests, the_json_has_safe_notes_the_recommendation_and_only_offered_toggles);
}
