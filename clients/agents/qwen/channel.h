/* Qwen's dual output: it writes its events to one file, and reads commands from another. The first
 * holds the whole conversation, and the second can approve, so both are in a private folder. The
 * events' file loses its name as soon as we have it open, and so goes with Qwen. */
#pragma once

#include "clients/agents/kit/session/line_tail.h"

#define CHANNEL_FOLDER "planlatch" /* in Qwen's folder */

/* Qwen puts this variable into its settings, so each terminal has its own two files. */
#define CHANNEL_VARIABLE "QWEN_CODE_LAUNCHER_PID"
#define CHANNEL_EVENTS ".out"
#define CHANNEL_COMMANDS ".in"
#define CHANNEL_FILES "*.[oi][un]*" /* a shell's pattern for both */

struct channel {
    char *events_path, *commands_path; /* NULL where Qwen does not use our file */
    int events_file;                   /* -1 until it has been found */
    struct line_tail events;
};

/* It also deletes the files of terminals that have ended. */
void channel_init(struct channel *channel, pid_t qwen);
void channel_deinit(struct channel *channel);

/* The file that changes when there is another event, or NULL. */
const char *channel_events_path(const struct channel *channel);

/* The next event, or NULL. */
json_t *channel_next(struct channel *channel);

bool channel_send_new(const struct channel *channel, json_t *command);
