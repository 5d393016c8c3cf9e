#include "hook.h"

#include "clients/agents/kit/items/json_text.h"
#include "clients/agents/kit/proxy/proxy.h"
#include "clients/base/system/file.h"

#define EVENT_BYTES_MAX ((size_t)64 << 20)

json_t *hook_read_event(struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents input = {0};
    if (!file_read_fd(STDIN_FILENO, "the hook's input", EVENT_BYTES_MAX, &input, error) ||
        !proxy_check_absent(error))
        return NULL;
    return json_text_parse(file_text(&input), error);
}

void hook_reply_new(json_t *reply) {
    if (json_object_size(reply))
        file_write_json_new(STDOUT_FILENO, reply);
    else
        json_decref(reply);
}
