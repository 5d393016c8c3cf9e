#include "record.h"

#include "proto/items/digest.h"
#include "proto/items/members.h"
#include "proto/text.h"
#include "sessions.h"

#include <string.h>

#define CUT_MARK " …"

/* Every UI gets every session, so long texts are cut. NULL for an absent one. */
static json_t *cut_member(const json_t *from, const char *name, size_t bytes_max) {
    struct planlatch_text text = fields_peek(from, name);
    if (text.length <= bytes_max)
        return planlatch_text_encode(text);
    text = text_cut(text, bytes_max - strlen(CUT_MARK));
    return json_pack("s%+", text.data, text.length, CUT_MARK);
}

json_t *session_prompt_digest(const json_t *from) {
    json_auto_t *prompt = cut_member(from, "prompt", SESSION_TEXT_BYTES_MAX);
    return prompt ? digest_of_text(planlatch_text_of_json(prompt)) : NULL;
}

void session_put_origin(json_t *record, const json_t *origin, size_t bytes_max) {
    const char *name;
    for (size_t i = 0; (name = member_next(MEMBER_OF_SESSION, &i));)
        fields_put_new(record, name, cut_member(origin, name, bytes_max));
    json_t *given = json_object_get(origin, "terminal"), *terminal = json_copy(given), *value;
    json_object_foreach (given, name, value)
        fields_put_new(terminal, name, cut_member(given, name, bytes_max));
    fields_put_new(record, "terminal", terminal);
    fields_put_new(record, "imported", json_incref(json_object_get(origin, "imported")));
}

/* Each report replaces all of these. */
static const char *const of_last_report[] = {"activity", "activeAt",  "turnId", "outcome",
                                             "canStop",  "canReopen", NULL};

void session_put_report(json_t *record, const json_t *report, size_t bytes_max) {
    session_put_origin(record, report, bytes_max);
    fields_put_new(record, "message", cut_member(report, "message", bytes_max));
    fields_put_new(record, "prompt", cut_member(report, "prompt", bytes_max));
    for (const char *const *name = of_last_report; *name; name++) {
        json_t *value = json_object_get(report, *name);
        json_object_del(record, *name);
        fields_put_new(record, *name,
                       json_is_string(value) ? cut_member(report, *name, bytes_max) : value);
    }
}
