#include "heading.h"

#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "screen.h"

#define PROMPT_MARGINS 4 /* its mark, and a column at each edge */

static void draw_title(const json_t *record, bool is_deleted) {
    AUTO_FREE char *title = record_session_ref(record)
                                ? word_session_line(record, planlatch_time_now())
                                : word_or_dash(word_title(record));
    const char *gone = record_is_turn(record) ? "ended" : "deleted";
    AUTO_FREE char *state = alloc_format(" %s ", is_deleted ? gone : word_state(record));
    AUTO_STYLED struct styled line = {0};
    styled_add_column(&line, TONE_STRONG, title, screen_columns() - text_width(state) - 3);
    styled_add(&line, TONE_PLAIN, " ");
    styled_add(&line, (int)(is_deleted ? TONE_BAD : word_state_tone(record)) | LOOK_REVERSE, state);
    screen_put(0, 1, &line, 0);
}

void heading_add_origin(struct styled *line, const json_t *record) {
    AUTO_FREE char *agent = word_agent_and_host(record);
    bool is_sandboxed = record_is_sandboxed(record);
    if (fields_peek(record, "cwd").length || fields_peek(record, "repo").length)
        styled_take_fact(line, TONE_ACCENT, word_place(record));
    if (fields_peek(record, "agent").length || fields_peek(record, "host").length || is_sandboxed)
        styled_take_fact(line, TONE_FAINT,
                         alloc_format("%s%s", agent, is_sandboxed ? " (agent socket)" : ""));
}

static void draw_origin(const json_t *record) {
    AUTO_FREE char *age = word_age(record_created_at(record), planlatch_time_now());
    bool is_session = record_session_ref(record);
    AUTO_FREE char *id = word_id(record);
    AUTO_STYLED struct styled line = {0};
    heading_add_origin(&line, record);
    if (json_object_get(record, "revision"))
        styled_take_fact(&line, TONE_FAINT,
                         alloc_format("revision %lld", fields_peek_integer(record, "revision")));
    styled_take_fact(&line, TONE_FAINT,
                     alloc_format(is_session ? "for %s · %s" : "%s ago · %s", age, id));
    if (record_ended_at(record) && !record_is_turn(record)) {
        AUTO_FREE char *since = word_age(record_ended_at(record), planlatch_time_now());
        styled_take_fact(&line, TONE_FAINT, alloc_format("ended %s ago", since));
    }
    screen_put(1, 1, &line, 0);
}

struct styled heading_prompt_line(const json_t *record, int columns) {
    struct planlatch_text prompt = planlatch_text_trim(fields_peek(record, "prompt"));
    struct styled line = {0};
    if (!prompt.length)
        return line;
    AUTO_FREE char *safe = safe_label(prompt);
    styled_add(&line, TONE_FAINT, "❯ ");
    styled_add_column(&line, TONE_FAINT | LOOK_ITALIC, safe, columns - styled_width(&line));
    return line;
}

int heading_draw(const json_t *record, bool is_deleted) {
    draw_title(record, is_deleted);
    draw_origin(record);
    AUTO_STYLED struct styled prompt = heading_prompt_line(record, screen_columns() - 2);
    screen_put(2, 1, &prompt, 0);
    return prompt.text.length ? 3 : 2;
}

bool heading_shows_whole_prompt(const json_t *record) {
    struct planlatch_text prompt = planlatch_text_trim(fields_peek(record, "prompt"));
    AUTO_FREE char *safe = word_or_dash(prompt);
    return text_width(safe) <= screen_columns() - PROMPT_MARGINS;
}

void heading_add_banner(struct layout *banners, enum tone tone, const char *text) {
    layout_add_text(banners, (int)tone, "▌ ", (int)tone | LOOK_BOLD, planlatch_text_of(text));
}

void heading_add_notice(struct layout *banners, const json_t *record) {
    AUTO_FREE char *notice = word_notice(record);
    AUTO_FREE char *text =
        alloc_format("%s%s%s", notice, *notice ? " " : "",
                     fields_is_true(record, "canHandBack") ? "H hands it back." : "");
    if (!planlatch_text_is_blank(planlatch_text_of(text)))
        heading_add_banner(banners, TONE_WARNING, text);
}

void heading_add_ending(struct layout *banners, const json_t *record, bool is_deleted) {
    AUTO_FREE char *text =
        is_deleted
            ? alloc_format("This %s has %s, so it cannot be answered.", kind_noun(kind_of(record)),
                           record_is_turn(record) ? "left the inbox" : "been deleted")
            : word_ending(record);
    enum tone tone = is_deleted ? TONE_BAD : word_state_tone(record);
    heading_add_banner(banners, tone == TONE_FAINT ? TONE_WARNING : tone, text);
}

void heading_draw_position(int row, size_t shown, size_t count) {
    AUTO_FREE char *position = count == SIZE_MAX ? alloc_format(" ↓ more ")
                               : shown < count   ? alloc_format(" ↓ %zu more ", count - shown)
                                                 : alloc_format(" end ");
    screen_put_text(row, screen_columns() - text_width(position) - 1, TONE_FAINT, position);
}
