/* What stands above an open item of any kind, or a session. */
#pragma once

#include "clients/view/terminal/layout.h"

/* Draws its title, its state, where it comes from and its prompt. Gives the next free row. */
int heading_draw(const json_t *record, bool is_deleted);
bool heading_shows_whole_prompt(const json_t *record);

/* The start of a record's prompt, in so many columns. Empty if it has none. */
struct styled heading_prompt_line(const json_t *record, int columns);

/* Adds "shop on main · claude-code on laptop" to a line, for any record. */
void heading_add_origin(struct styled *line, const json_t *record);

void heading_add_banner(struct layout *banners, enum tone tone, const char *text);

/* What the agent of a pending item wants known, and how to hand the item back if that is offered.
 */
void heading_add_notice(struct layout *banners, const json_t *record);

/* Says how an item ended. */
void heading_add_ending(struct layout *banners, const json_t *record, bool is_deleted);

/* At the right of a rule: how many rows are still to come. That must be plain before an approval.
 * `count` is SIZE_MAX if it is not known. */
void heading_draw_position(int row, size_t shown, size_t count);
