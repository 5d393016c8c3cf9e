#include "api.h"

#include "clients/view/carry.h"
#include "present.h"
#include "present_text.h"
#include "proto/fields.h"
#include "proto/support/cleanup.h"

#include <string.h>

/* Calls a method on the plan whose id is the member `name` of `object`. */
static json_t *call_on(struct live *live, const char *method, const json_t *object,
                       const char *name, struct planlatch_error *error) {
    return feed_call(&live->feed, method,
                     json_pack("{sO*}", "requestId", json_object_get(object, name)), error);
}

static json_t *api_list(struct live *live, json_t *params, struct planlatch_error *error) {
    json_t *page = feed_call(&live->feed, "plan.list", json_incref(params), error);
    if (!page)
        return NULL;
    json_t *rows = json_array(), *record;
    size_t i;
    json_array_foreach (json_object_get(page, "plans"), i, record)
        json_array_append_new(rows, present_row(record));
    fields_put(page, "plans", rows);
    return page;
}

static json_t *api_prompts(struct live *live, json_t *params, struct planlatch_error *error) {
    json_t *page = feed_call(&live->feed, "prompt.list", json_incref(params), error);
    if (!page)
        return NULL;
    json_t *prompts = json_array(), *record;
    size_t i;
    json_array_foreach (json_object_get(page, "outcomes"), i, record)
        json_array_append_new(prompts, present_prompt(record, live->seen_prompt_id));
    fields_put(page, "outcomes", prompts);
    if (!json_object_get(params, "cursor"))
        live_mark_prompts_seen(live);
    return page;
}

static json_t *api_plan(struct live *live, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = call_on(live, "plan.get", params, "requestId", error);
    return record ? present_plan(record) : NULL;
}

static json_t *api_open(struct live *live, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = call_on(live, "plan.get", params, "requestId", error);
    if (!record)
        return NULL;
    /* The previous revision may have been deleted. */
    json_auto_t *previous = json_object_get(record, "previousRequestId")
                                ? call_on(live, "plan.get", record, "previousRequestId", NULL)
                                : NULL;
    return json_pack("{so so}", "plan", present_plan(record), "text",
                     present_text(record, previous));
}

static json_t *api_compare(struct live *live, json_t *params, struct planlatch_error *error) {
    json_auto_t *record = call_on(live, "plan.get", params, "requestId", error);
    if (!record)
        return NULL;
    const json_t *edit = json_object_get(params, "editedPlan") ? params : record;
    return present_diff(fields_peek(record, "planContent"), fields_peek(edit, "editedPlan"));
}

static json_t *api_answer(struct live *live, json_t *params, struct planlatch_error *error) {
    /* An id can come back with other text once its plan is deleted, or in another store. */
    json_auto_t *plan = api_plan(live, params, error);
    if (!plan)
        return NULL;
    if (!json_equal(json_object_get(plan, "createdAt"), json_object_get(params, "createdAt"))) {
        planlatch_fail(error, PLANLATCH_ERROR_CONFLICT, "another plan has taken this plan's id");
        return NULL;
    }
    json_object_del(params, "createdAt");
    json_auto_t *result = feed_call(&live->feed, "plan.respond", json_incref(params), error);
    return result ? json_pack("{sO}", "success", json_object_get(result, "success")) : NULL;
}

static json_t *api_draft_get(struct live *live, json_t *params, struct planlatch_error *error) {
    return call_on(live, "draft.get", params, "requestId", error);
}

static json_t *api_draft_save(struct live *live, json_t *params, struct planlatch_error *error) {
    return feed_call(&live->feed, "draft.save", json_incref(params), error);
}

/* Saves a result of draft.get, whose draft has been changed. */
static json_t *save_back(struct live *live, const json_t *saved, struct planlatch_error *error) {
    return feed_call(&live->feed, "draft.save",
                     json_pack("{sO sO sO}", "requestId", json_object_get(saved, "requestId"),
                               "baseVersion", json_object_get(saved, "version"), "draft",
                               json_object_get(saved, "draft")),
                     error);
}

static json_t *api_draft_carry(struct live *live, json_t *params, struct planlatch_error *error) {
    json_auto_t *from_plan = call_on(live, "plan.get", params, "from", error);
    json_auto_t *into_plan = from_plan ? call_on(live, "plan.get", params, "into", error) : NULL;
    json_auto_t *from = into_plan ? call_on(live, "draft.get", params, "from", error) : NULL;
    json_auto_t *into = from ? call_on(live, "draft.get", params, "into", error) : NULL;
    if (!into)
        return NULL;
    json_t *left_behind = json_object_get(from, "draft");
    carry_draft(left_behind, fields_peek(from_plan, "planContent"), json_object_get(into, "draft"),
                fields_peek(into_plan, "planContent"));
    json_object_del(left_behind, "feedback");
    json_object_del(left_behind, "comments");
    json_auto_t *carried = save_back(live, into, error);
    return carried ? save_back(live, from, error) : NULL;
}

api_handler *api_named(const char *name) {
    static const struct {
        const char *name;
        api_handler *handle;
    } calls[] = {
        {"list", api_list},
        {"prompts", api_prompts},
        {"open", api_open},
        {"plan", api_plan},
        {"compare", api_compare},
        {"answer", api_answer},
        {"draft.get", api_draft_get},
        {"draft.save", api_draft_save},
        {"draft.carry", api_draft_carry},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (strcmp(calls[i].name, name) == 0)
            return calls[i].handle;
    return NULL;
}
