#include "proposal.h"

#include "clients/agents/claude-code/decision.h"
#include "clients/base/system/file.h"
#include "proto/fields.h"

#include <errno.h>
#include <planlatch/framing.h>

static struct planlatch_text input_of(const json_t *event, const char *name) {
    return fields_peek(json_object_get(event, "tool_input"), name);
}

struct planlatch_request proposal_request(const json_t *event) {
    return claude_request(input_of(event, "plan"));
}

void proposal_add_origin(json_t *params, const json_t *event) {
    static const char *const names[][2] = {{"sessionId", "session_id"},
                                           {"subagentId", "agent_id"},
                                           {"cwd", "cwd"},
                                           {"model", "model"}};
    fields_put_new(params, "agent", json_string(CLAUDE_AGENT));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!json_object_get(params, names[i][0]))
            fields_put_text(params, names[i][0], fields_peek(event, names[i][1]));
}

/* Claude reads the plan file when it is approved, not when it asks. */
void proposal_read_text(struct wait *wait) {
    const json_t *event = wait->request;
    struct planlatch_text edit = wait->answer.plan.edited_plan;
    /* An edit replaces the file, unless it is the very text that Claude proposed. */
    bool replaces_file = edit.data && !planlatch_text_equal(edit, input_of(event, "plan"));
    const char *path = input_of(event, "planFilePath").data;
    AUTO_CONTENTS struct file_contents on_disk = {0};
    struct review_event found = {.kind = REVIEW_TEXT_IS_OURS};
    if (path && !replaces_file) {
        if (file_read(path, PLANLATCH_LINE_MAX, &on_disk, NULL))
            found = (struct review_event){.kind = REVIEW_TEXT, .text = file_text(&on_disk)};
        else if (errno != ENOENT) /* with no file, there is no other text for Claude to read */
            found.kind = REVIEW_TEXT;
    }
    wait_feed(wait, found);
}
