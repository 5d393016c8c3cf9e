#include "plan_offer.h"

#include "clients/base/system/file.h"

#include <planlatch/framing.h>

json_t *plan_offer(struct planlatch_text plan, const char *note, bool can_edit) {
    json_t *content = planlatch_text_is_blank(plan) ? NULL : planlatch_text_encode(plan);
    if (!content)
        return NULL;
    json_t *params = json_pack("{so s[] s{} sb sb}", "planContent", content, "actions",
                               "actionNotes", "canEdit", can_edit, "canAutoApproveEdits", false);
    plan_offer_action(params, PLANLATCH_ACTION_INTERACTIVE, note);
    return params;
}

void plan_offer_action(json_t *params, enum planlatch_action action, const char *note) {
    const char *name = planlatch_action_name(action);
    json_array_append_new(json_object_get(params, "actions"), json_string(name));
    json_object_set_new(json_object_get(params, "actionNotes"), name, json_string(note));
}

json_t *plan_file_read(const char *path) {
    AUTO_CONTENTS struct file_contents text = {0};
    return file_read_regular(path, PLANLATCH_LINE_MAX, &text)
               ? planlatch_text_encode(file_text(&text))
               : NULL;
}
