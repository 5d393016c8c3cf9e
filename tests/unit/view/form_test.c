/* The answer form of each kind, and a plan's over every offer that an agent can make. */
#include "tests/unit/support.h"

#include "clients/view/form/form.h"
#include "proto/fields.h"

#include <planlatch/request.h>

/* Each non-empty set of actions, with each recommendation or none, with and without canDefer. */
#define ACTION_SETS ((1 << (PLANLATCH_ACTION_COUNT - 1)) - 1)
#define OFFERS (ACTION_SETS * PLANLATCH_ACTION_COUNT * 2)

#define QUESTION                                                                                   \
    "'kind':'question','ask':{'questions':[{'text':'A','freeText':true,'options':[{'label':'x'},"  \
    "{'label':'y'}]},{'text':'B','multiple':true,'options':[{'label':'p'},{'label':'q'}]}]}"
#define PERMISSION "'kind':'permission','ask':{'options':[{'id':'all','label':'All'}]}"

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

static json_t *record_with(const char *members) {
    return parsed("{'summary':'s',%s}", members);
}

START_TEST(every_pick_is_admitted_unchanged) {
    static const char *const toggles[] = {"", FORM_DEFER, FORM_AUTO_APPROVE_EDITS,
                                          FORM_AUTO_APPROVE_EDITS "," FORM_DEFER};
    for (int offer = 0; offer < OFFERS; offer++) {
        struct planlatch_request request = nth_offer(offer);
        json_auto_t *record = planlatch_request_encode(&request);
        for (size_t pick = 0; request.actions[pick / COUNT_OF(toggles)]; pick++) {
            const char *action = planlatch_action_name(request.actions[pick / COUNT_OF(toggles)]);
            json_auto_t *draft =
                json_pack("{ss++}", "choice", action, ",", toggles[pick % COUNT_OF(toggles)]);
            json_auto_t *answer = form_answer(record, draft, true);
            const json_t *sent = json_object_get(answer, "response");
            struct planlatch_response response;
            struct planlatch_error error;
            ASSERT_OK(planlatch_response_decode(&response, sent, &error), error);
            ASSERT_OK(planlatch_request_admit(&request, &response, &error), error);
            json_auto_t *admitted = planlatch_response_encode(&response);
            ck_assert(json_equal(sent, admitted) && fields_is(sent, "selectedAction", action));
        }
    }
}

START_TEST(the_preset_grants_nothing_whatever_is_recommended) {
    for (int offer = 0; offer < OFFERS; offer++) {
        struct planlatch_request request = nth_offer(offer);
        json_auto_t *form = form_of(keep_json(planlatch_request_encode(&request)), NULL);
        ck_assert(!fields_is_true(form_choice_named(form, FORM_AUTO_APPROVE_EDITS), "chosen"));
        const json_t *preset = form_chosen(form_part(form, 0));
        if (planlatch_request_offers(&request, PLANLATCH_ACTION_INTERACTIVE))
            ck_assert(fields_is(preset, "name", "interactive"));
        else if (planlatch_request_offers(&request, PLANLATCH_ACTION_EXIT_ONLY))
            ck_assert(fields_is(preset, "name", "exit_only"));
        else
            ck_assert(!preset && form_first_empty(form) == 0);
    }
}

#define APPROVED(members) "{'response':{'approved':true,'selectedAction':" members "}}"

static const struct {
    const char *record, *draft;
    bool accepts;
    const char *answer;
} answers[] = {
    {"'recommendedAction':'autopilot'", "{}", true, APPROVED("'interactive'")},
    {"'canDefer':true", "{}", true, APPROVED("'interactive','deferImplementation':true")},
    {"'canDefer':true", "{'choice':'interactive,autoApproveEdits'}", true,
     APPROVED("'interactive','autoApproveEdits':true,'deferImplementation':false")},
    {"'canDefer':false", "{'choice':'autopilot,deferImplementation'}", true,
     APPROVED("'autopilot'")},
    {"'canAutoApproveEdits':false", "{'choice':'autopilot,autoApproveEdits'}", true,
     APPROVED("'autopilot'")},
    {"'canDefer':true", "{'choice':'exit_only,autoApproveEdits,deferImplementation'}", true,
     APPROVED("'exit_only'")},
    {"'priorMode':'auto','recommendedAction':'autopilot'", "{}", true,
     "{'response':{'approved':true,'selectedAction':'interactive'},'keepMode':true}"},
    {"'priorMode':'auto'", "{'choice':'interactive'}", true, APPROVED("'interactive'")},
    {"'canEdit':true", "{'choice':'autopilot','editedPlan':'e','feedback':'no'}", false,
     "{'response':{'approved':false,'feedback':'no'}}"},
    {PERMISSION, "{'feedback':'no'}", true, "{'allowed':true}"},
    {PERMISSION, "{'choice':'0.1'}", true, "{'allowed':true,'optionId':'all'}"},
    {PERMISSION, "{'choice':'0.1','feedback':' '}", false, "{'allowed':false}"},
    {QUESTION, "{'choice':'0.1,1.0,1.1','texts':{'0':'replaced','1':'not taken'}}", true,
     "{'answers':[{'selected':['y']},{'selected':['p','q']}]}"},
    {QUESTION, "{'choice':'1.1','texts':{'0':'mine'}}", true,
     "{'answers':[{'text':'mine'},{'selected':['q']}]}"},
    {QUESTION, "{'choice':'1.1','feedback':'no'}", false, "{'declined':true,'feedback':'no'}"},
};

START_TEST(a_draft_becomes_an_answer_and_is_known_again_in_the_record) {
    json_t *record = record_with(answers[_i].record), *draft = parsed("%s", answers[_i].draft);
    bool accepts = answers[_i].accepts;
    json_t *answer = keep_json(form_answer(record, draft, accepts));
    ASSERT_JSON(answer, answers[_i].answer);
    ck_assert(!form_was_sent(record, draft, accepts));

    fields_put_new(record, "state", json_string("answered"));
    if (form_kind_of(record)->is_document)
        json_object_update(record, answer);
    else
        json_object_set(record, "answer", answer);
    ck_assert(form_was_sent(record, draft, accepts));
    ck_assert(!form_was_sent(record, draft, !accepts));
}

START_TEST(the_form_has_safe_notes_the_recommendation_and_only_offered_toggles) {
    const json_t *record =
        record_with("'actions':['autopilot','exit_only'],'recommendedAction':'autopilot',"
                    "'actionNotes':{'autopilot':'All\\u001b'}");
    const json_t *form = keep_json(form_of(record, NULL));
    ASSERT_MEMBERS(form_choice_named(form, "autopilot"),
                   "{'note':'All␛','key':'2','recommended':true,'preset':false}");
    ASSERT_MEMBERS(form_choice_named(form, "exit_only"),
                   "{'note':'Leave plan mode and implement nothing.','preset':true,'allows':null}");
    ASSERT_MEMBERS(form_choice_named(form, FORM_AUTO_APPROVE_EDITS), "{'off':true}");
    ck_assert_ptr_null(form_choice_named(form, FORM_DEFER));
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_pick_is_admitted_unchanged);
    tcase_add_test(tests, the_preset_grants_nothing_whatever_is_recommended);
    ADD_TABLE(tests, a_draft_becomes_an_answer_and_is_known_again_in_the_record, answers);
    tcase_add_test(tests, the_form_has_safe_notes_the_recommendation_and_only_offered_toggles);
}
