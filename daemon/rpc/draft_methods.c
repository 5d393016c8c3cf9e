#include "methods.h"

#include "daemon/inbox/draft.h"
#include "daemon/store/drafts.h"

/* {requestId, version, draft}. A plan that never had a draft is at version 0. */
static json_t *load_draft(struct call *call, struct stored_plan *stored,
                          struct planlatch_error *error) {
    if (!call_load_plan(call, stored, error))
        return NULL;
    json_t *saved = store_load_draft(call->hub->store, stored->seq, error);
    if (!saved || json_object_size(saved))
        return saved;
    json_decref(saved);
    return json_pack("{so si s{}}", "requestId",
                     planlatch_text_encode(stored->plan.request.request_id), "version", 0, "draft");
}

json_t *method_draft_get(struct call *call, struct planlatch_error *error) {
    AUTO_STORED struct stored_plan stored = {0};
    return load_draft(call, &stored, error);
}

json_t *method_draft_save(struct call *call, struct planlatch_error *error) {
    fields_require(&call->params, "baseVersion");
    int64_t base = fields_integer(&call->params, "baseVersion", 0, INT64_MAX);
    AUTO_STORED struct stored_plan stored = {0};
    json_auto_t *saved = load_draft(call, &stored, error);
    json_t *draft = saved ? draft_decode(fields_get(&call->params, "draft"), error) : NULL;
    if (!draft)
        return NULL;

    json_int_t version = json_integer_value(json_object_get(saved, "version"));
    if (base != version)
        draft_merge(draft, json_object_get(saved, "draft"));
    fields_put(saved, "draft", draft);
    fields_put(saved, "version", json_integer(version + 1));
    if (!store_save_draft(call->hub->store, stored.seq, saved, error))
        return NULL;
    json_auto_t *notice = json_pack("{sO sI}", "requestId", json_object_get(saved, "requestId"),
                                    "version", version + 1);
    hub_notify(call->hub, "draft.saved", notice);
    return json_incref(saved);
}
