#include "command_line.h"

#include "proto/items/first_mark.h"
#include "proto/support/alloc.h"

#include <ctype.h>
#include <string.h>

/* Linux takes 128 KiB in one argument, with its option and its NUL. */
#define PROMPT_KIB_MAX 127

static bool check_prompt(const char *prompt, struct planlatch_error *error) {
    json_auto_t *as_json = json_string(prompt);
    if (!as_json)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the prompt is not UTF-8 text");
    if (planlatch_text_is_blank(planlatch_text_of(prompt)))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "the prompt is empty");
    if (strlen(prompt) > (size_t)PROMPT_KIB_MAX << 10)
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "the prompt is longer than %d KiB, which is all that a program's "
                              "argument holds. Put it in a file, and tell the agent to read that",
                              PROMPT_KIB_MAX);
    /* Codex runs what follows a ! in a shell. */
    char mark = first_mark(planlatch_text_of(prompt));
    if (mark == '/' || mark == '!')
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "a prompt cannot start with \"%c\", which an agent may take for a "
                              "command. Put a word in front of it",
                              mark);
    return true;
}

/* Which names those are changes from version to version. */
static bool could_be_subcommand(const char *prompt) {
    return islower((unsigned char)prompt[0]) &&
           !prompt[strspn(prompt, "abcdefghijklmnopqrstuvwxyz-")];
}

static void add_option(json_t *words, const char *option, const char *value) {
    bool joins = option[strlen(option) - 1] == '=';
    if (!joins)
        json_array_append_new(words, json_string(option));
    json_array_append_new(words, json_pack("s+", joins ? option : "", value));
}

json_t *command_line_of(const struct agent *agent, const char *session, const char *prompt,
                        struct planlatch_error *error) {
    if (!agent->prompt_option) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "%s is no agent that runs in a terminal", agent->name);
        return NULL;
    }
    if (session && prompt && agent->drops_prompt_on_resume) {
        planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                       "%s takes no prompt when it resumes. Resume it with none, and type the "
                       "prompt in its terminal",
                       agent->title);
        return NULL;
    }
    if (prompt && !check_prompt(prompt, error))
        return NULL;
    json_t *words = json_pack("[s]", agent->program);
    if (session)
        add_option(words, agent->resume_option, session);
    if (!prompt)
        return words;
    bool pads = agent->takes_prompt_for_subcommand && could_be_subcommand(prompt);
    AUTO_FREE char *argument = alloc_format("%s%s", prompt, pads ? " " : "");
    add_option(words, agent->prompt_option, argument);
    return words;
}
