/* ACP has no request for plans, so each agent's own is known by its tool's name. */
#include "clients/agents/kit/items/model_words.h"
#include "clients/agents/kit/items/plan_offer.h"
#include "clients/base/system/file.h"
#include "dialog.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "proto/text.h"

#include <string.h>

#define GEMINI_CALL "exit_plan_mode__"
#define GEMINI_TITLE "Requesting plan approval for: "

static const char *const edits_ask[] = {"exit-plan-default", "default", "proceed_once", NULL};
static const char *const edits_pass[] = {"exit-plan-accept-edits", "acceptEdits", "proceed_always",
                                         NULL};

static bool is_geminis(const json_t *call) {
    return string_after(fields_peek(call, "toolCallId").data, GEMINI_CALL);
}

/* Gemini takes no words during a turn, but its model is told to read the file. */
static bool add_to_plan_file(const struct wait *wait, const json_t *words) {
    json_auto_t *plan = plan_file_read(wait->plan_file);
    AUTO_BUFFER struct buffer text = {0};
    buffer_add(&text, planlatch_text_of_json(plan));
    buffer_add_string(&text, "\n\n");
    buffer_add(&text, planlatch_text_of_json(words));
    return plan && file_replace(wait->plan_file, buffer_text(&text), NULL);
}

static void apply(struct wait *wait) {
    const struct wait_answer *answer = &wait->answer;
    if (!answer->accepts) {
        dialog_refuse(wait);
        return;
    }
    /* An edit of a file has been written already, and Claude gives the model that text. */
    json_auto_t *words = words_beside_approval(
        NULL, wait->plan_file ? planlatch_text_of(NULL) : answer->plan.edited_plan,
        answer->feedback);
    if (words && is_geminis(json_object_get(wait->request, "toolCall"))) {
        if (!add_to_plan_file(wait, words)) {
            wait_fail(wait, "the notes could not be added to the plan's file");
            return;
        }
        json_decref(TAKE(words));
    }
    bool passes_edits = answer->plan.response.auto_approve_edits == PLANLATCH_TRUE;
    dialog_reply_new(
        wait, dialog_pick(dialog_option(wait->request, passes_edits ? edits_pass : edits_ask)));
    conversation_add_words_new(wait, TAKE(words));
}

/* Adds the file to the keys of `found`, if it is there and lies in that folder. */
static void add_if_within(json_t *found, const char *path, const char *folder) {
    AUTO_FREE char *file = realpath(path, NULL);
    AUTO_FREE char *within = file ? realpath(folder, NULL) : NULL;
    const char *rest = within ? string_after(file, within) : NULL;
    if (rest && (*rest == '/' || !within[1]))
        json_object_set(found, file, json_true());
}

/* The title joins Gemini's folder of plans to the model's name for the file. Yet Gemini takes that
 * name as absolute, or as relative to the project, where that leads into the folder. The title does
 * not show where the folder ends, so each slash is tried. NULL unless just one file can be meant.
 */
static json_t *geminis_file(const json_t *call, const char *cwd) {
    const char *joined = string_after(fields_peek(call, "title").data, GEMINI_TITLE);
    if (!joined || *joined != '/' || strlen(joined) > PATH_MAX)
        return NULL;
    json_auto_t *found = json_object();
    add_if_within(found, joined, "/");
    for (const char *name = joined; (name = strchr(name + 1, '/'));) {
        AUTO_FREE char *folder = alloc_format("%.*s", (int)(name - joined), joined);
        AUTO_FREE char *in_project = alloc_format("%s%s", cwd ? cwd : "", name);
        add_if_within(found, name, folder);
        if (string_after(folder, cwd ? cwd : ""))
            add_if_within(found, in_project, folder);
    }
    return json_object_size(found) == 1 ? json_string(json_object_iter_key(json_object_iter(found)))
                                        : NULL;
}

bool plan_describe(json_t *request, const json_t *cwd, struct wait_setup *setup) {
    static const struct wait_adapter adapter = {.apply = apply};
    const json_t *call = json_object_get(request, "toolCall");
    const json_t *input = json_object_get(call, "rawInput");
    bool is_qwens = fields_is(json_object_get(call, "_meta"), "toolName", "exit_plan_mode");
    if (!is_geminis(call) && !fields_is(call, "kind", "switch_mode"))
        return false;
    setup->title = "The agent asks in the editor whether to change its mode";
    /* The request keeps that name for as long as the setup needs it. */
    if (is_geminis(call))
        json_object_set_new(request, "planFile", geminis_file(call, json_string_value(cwd)));
    const char *file = is_geminis(call) ? fields_peek(request, "planFile").data
                       : is_qwens       ? NULL
                                        : fields_peek(input, "planFilePath").data;
    /* An agent on another machine has its file there. */
    json_auto_t *in_file = file && *file == '/' ? plan_file_read(file) : NULL;
    if (!dialog_option(request, edits_ask))
        return true;
    setup->plan_file = in_file ? file : NULL;
    setup->adapter = &adapter;
    setup->params = plan_offer(
        in_file ? planlatch_text_of_json(in_file) : fields_peek(input, "plan"),
        is_geminis(call) ? "Gemini implements the plan, and asks before each edit. Your notes are "
                           "added to the plan's file, which it is told to read."
                         : "The agent implements the plan, and asks before each edit.",
        is_qwens || (in_file && !is_geminis(call)));
    if (dialog_option(request, edits_pass))
        json_object_del(setup->params, "canAutoApproveEdits");
    return true;
}
