#include "next_command.h"

#include "clients/base/text/buffer.h"
#include "clients/view/wording.h"
#include "proto/fields.h"

/* The whole id, because a short one can become another item's, and the digest, because so can a
 * whole one once its item is deleted. */
void next_command_print(const struct invocation *invocation, const char *verb, const json_t *record,
                        const char *options, const char *operands) {
    AUTO_BUFFER struct buffer all = {0};
    struct planlatch_text digest = fields_peek(record, "digest");
    if (digest.data) {
        AUTO_FREE char *word = word_for_shell(digest);
        buffer_add_format(&all, " --digest %s", word);
    }
    if (invocation->socket) {
        AUTO_FREE char *word = word_for_shell(planlatch_text_of(invocation->socket));
        buffer_add_format(&all, " --socket %s", word);
    }
    buffer_add_string(&all, options);
    AUTO_FREE char *id = word_for_shell(fields_peek(record, "requestId"));
    if (fields_peek(record, "requestId").data[0] == '-')
        printf("  planlatch %s%s -- %s%s\n", verb, all.data, id, operands);
    else
        printf("  planlatch %s %s%s%s\n", verb, id, all.data, operands);
}
