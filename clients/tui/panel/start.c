/* Starting an agent. Its agent and its project are picked as the two parts of a question are. */
#include "panel.h"

#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"

#define RECENT_ITEMS 200

/* The parts of the form, and after them the one other field of the draft. */
enum {
    PART_AGENT,
    PART_PROJECT,
    FIELD_WORKTREE,
};

struct start_panel {
    struct panel panel;
    json_t *offered[FIELD_WORKTREE]; /* by part: the arrays of start_choices */
};

static struct start_panel *start_of(const struct panel *panel) {
    return (struct start_panel *)panel;
}

static void deinit(struct panel *panel) {
    json_decref(start_of(panel)->offered[PART_AGENT]);
    json_decref(start_of(panel)->offered[PART_PROJECT]);
}

/* A member of what is picked in a part. */
static struct planlatch_text picked(const struct panel *panel, size_t part, const char *member) {
    json_auto_t *form = form_of(panel->record, panel->draft->body);
    size_t i;
    const json_t *choice;
    json_array_foreach (form_choices(form_part(form, part)), i, choice)
        if (fields_is_true(choice, "chosen"))
            break;
    return fields_peek(json_array_get(start_of(panel)->offered[part], i), member);
}

static void add_title(const struct panel *panel, struct styled *title) {
    (void)panel;
    styled_add(title, TONE_STRONG, "A new agent");
}

static struct planlatch_text worktree_of(const struct panel *panel) {
    return planlatch_text_trim(draft_field(panel->draft, FIELD_WORKTREE));
}

static void fill_foot(const struct panel *panel, struct foot *foot) {
    AUTO_FREE char *agent = safe_line(picked(panel, PART_AGENT, "title"));
    AUTO_FREE char *folder = safe_line(picked(panel, PART_PROJECT, "cwd"));
    AUTO_FREE char *branch = safe_line(worktree_of(panel));
    AUTO_FREE char *place = *branch ? alloc_format("On %s, in a new worktree of %s", branch, folder)
                                    : alloc_format("In %s", folder);
    bool is_ready = panel->intent && draft_has_feedback(panel->draft);
    styled_take(&foot->title, is_ready ? TONE_GOOD | LOOK_BOLD : TONE_STRONG,
                alloc_format("Start %s", agent));
    layout_add_line(&foot->rows, TONE_PLAIN, place);
    panel_add_words_to_foot(panel, foot);
}

static bool take_request(struct panel *panel, struct request request) {
    enum request_name name = request.name;
    if (name == REQUEST_WORKTREE)
        panel_type(panel, FIELD_WORKTREE, "A branch to work on in a new worktree, or none");
    else if (name == REQUEST_ACCEPT || name == REQUEST_SEND_NOTHING ||
             (name == REQUEST_SEND && !draft_has_feedback(panel->draft)))
        panel_begin_typed(panel, "Its first prompt", true);
    else
        return false;
    return true;
}

static enum panel_next start(struct panel *panel) {
    struct context *context = panel->context;
    AUTO_FREE char *branch = alloc_string(worktree_of(panel));
    struct start_request request = {
        .socket = context->socket,
        .agent = picked(panel, PART_AGENT, "name").data,
        .prompt = draft_field(panel->draft, DRAFT_FEEDBACK).data,
        .folder = picked(panel, PART_PROJECT, "cwd").data,
        .worktree = *branch ? branch : NULL,
    };
    struct planlatch_error error;
    panel_cancel_answer(panel);
    context_show_wait(*branch ? "Making the worktree, and starting it..." : "Starting it...");
    json_auto_t *started = start_agent(&request, &error);
    if (!started) {
        context_notice(context, TONE_BAD, error.message);
        return PANEL_STAY;
    }
    AUTO_FREE char *text =
        alloc_format("%s was started in %s. Sessions lists it.",
                     picked(panel, PART_AGENT, "title").data, fields_peek(started, "cwd").data);
    context_notice(context, TONE_GOOD, text);
    draft_replace_new(panel->draft, json_object());
    return PANEL_CLOSE;
}

static const char *key_hints(const struct panel *panel) {
    return panel->intent && draft_has_feedback(panel->draft)
               ? "Enter start|e edit|w worktree|1-9 pick|Tab next part|Esc cancel"
               : "1-9 pick|Tab next part|w worktree|e write the prompt|q back|? help";
}

static const struct panel_kind panel_to_start = {
    .size = sizeof(struct start_panel),
    .about = ABOUT_NO_RECORD,
    .scope = IN_START,
    .answer_scope = IN_START,
    .fill = panel_form_add_parts,
    .add_title = add_title,
    .key_hints = key_hints,
    .deinit = deinit,
    .request = take_request,
    .fill_foot = fill_foot,
    .send = start,
};

/* What has run here lately, as well as what runs now. */
static json_t *read_choices(struct context *context) {
    struct planlatch_error error;
    json_auto_t *recent = context_read_new(
        context, "item.list",
        json_pack("{ss si sb}", "state", "all", "limit", RECENT_ITEMS, "turns", true), &error);
    json_auto_t *records = json_array();
    json_array_extend(records, json_object_get(recent, "items"));
    const char *key;
    json_t *record;
    json_object_foreach (context->feed.sessions, key, record)
        json_array_append(records, record);
    return start_choices(records);
}

static json_t *part_of(const char *header, const json_t *offered, const char *label) {
    json_t *options = json_array();
    size_t i;
    const json_t *choice;
    json_array_foreach (offered, i, choice)
        json_array_append_new(options,
                              json_pack("{sO sO*}", "label", json_object_get(choice, label),
                                        "description", json_object_get(choice, "branch")));
    return json_pack("{ss so}", "text", header, "options", options);
}

/* 0 if none has that value. */
static size_t index_of(const json_t *offered, const char *member, const json_t *value) {
    for (size_t i = 0; i < json_array_size(offered); i++)
        if (json_equal(json_object_get(json_array_get(offered, i), member), value))
            return i;
    return 0;
}

static void pick_like(struct panel *panel, const json_t *like) {
    json_t *const *offered = start_of(panel)->offered;
    const size_t indexes[] = {
        [PART_AGENT] = index_of(offered[PART_AGENT], "name", json_object_get(like, "agent")),
        [PART_PROJECT] = index_of(offered[PART_PROJECT], "cwd", json_object_get(like, "cwd")),
    };
    json_auto_t *form = form_of(panel->record, NULL);
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        form_pick(form_part(form, i), json_array_get(form_choices(form_part(form, i)), indexes[i]));
    AUTO_FREE char *names = form_picked_names(form);
    draft_set_text(panel->draft, "choice", planlatch_text_of(names));
}

struct panel *panel_new_to_start(struct context *context, const json_t *like) {
    json_auto_t *choices = read_choices(context);
    json_t *agents = json_object_get(choices, "agents"),
           *projects = json_object_get(choices, "projects");
    if (!json_array_size(agents) || !json_array_size(projects)) {
        context_notice(context, TONE_WARNING,
                       json_array_size(agents)
                           ? "No agent has run here yet, so there is no project to offer. In a "
                             "project's folder, run: planlatch start AGENT PROMPT"
                           : "No agent that planlatch can start is installed.");
        return NULL;
    }
    struct panel *panel = panel_new_of_kind(context, &panel_to_start, "a new agent");
    start_of(panel)->offered[PART_AGENT] = json_incref(agents);
    start_of(panel)->offered[PART_PROJECT] = json_incref(projects);
    panel->record =
        json_pack("{ss s{s[oo]}}", "kind", kind_name(KIND_QUESTION), "ask", "questions",
                  part_of("Agent", agents, "title"), part_of("Project", projects, "cwd"));
    panel->form = form_kind_of(panel->record);
    pick_like(panel, like);
    return panel;
}
