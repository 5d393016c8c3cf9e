#include "notice.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#define CLAIM_BYTES_MAX 500

void notice_add(json_t *params, const char *sentence) {
    const char *rest = fields_peek(params, "notice").data;
    fields_put_new(params, "notice",
                   json_sprintf("%s%s%s", sentence, rest ? "\n" : "", rest ? rest : ""));
}

void notice_add_claim(json_t *params, struct planlatch_text description) {
    description = planlatch_text_trim(description);
    if (!description.length)
        return;
    struct planlatch_text start = text_cut(description, CLAIM_BYTES_MAX);
    json_auto_t *string = planlatch_text_encode(start);
    AUTO_FREE char *quoted = alloc_check(json_dumps(string, JSON_ENCODE_ANY));
    AUTO_FREE char *sentence = alloc_format("The model's own description, unchecked: %s%s", quoted,
                                            start.length < description.length ? " …" : "");
    notice_add(params, sentence);
}
