/* Qwen's dual output: it writes its events to one file, and reads commands from another. The first
 * holds the whole conversation, and the second can approve, so both are in a private folder. The
 * events' file loses its name as soon as we have it open, and so goes with Qwen. */
#pragma once

#include "clients/agents/kit/hooks/line_tail.h"

#define DUAL_OUTPUT_FOLDER "planlatch" /* in Qwen's folder */

/* Qwen puts this variable into its settings, so each terminal has its own two files. */
#define DUAL_OUTPUT_VARIABLE "QWEN_CODE_LAUNCHER_PID"
#define DUAL_OUTPUT_EVENTS ".out"
#define DUAL_OUTPUT_COMMANDS ".in"
#define DUAL_OUTPUT_FILES "*.[oi][un]*" /* a shell's pattern for both */

struct dual_output {
    char *events_path, *commands_path; /* NULL where Qwen does not use our file */
    int events_file;                   /* -1 until it has been found */
    struct line_tail events;
};

/* It also deletes the files of terminals that have ended. */
void dual_output_init(struct dual_output *output, pid_t qwen);
void dual_output_deinit(struct dual_output *output);

/* The file that changes when there is another event, or NULL. */
const char *dual_output_events_path(const struct dual_output *output);

/* The next event, or NULL. */
json_t *dual_output_next(struct dual_output *output);

bool dual_output_send_new(const struct dual_output *output, json_t *command);
