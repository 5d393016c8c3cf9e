/* For the shells' completion scripts. It takes the words before the cursor, and prints the
 * candidates for the next one as "word<TAB>description". The shell narrows them down. */
#include "clients/agents/registry.h"
#include "clients/agents/start/start.h"
#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/items/kind.h"
#include "proto/support/auto_client.h"
#include "proto/text.h"

#include <planlatch/plan.h>
#include <string.h>

#define COMPLETION_TIMEOUT_MS 500

static void offer_options(const struct command_option *option) {
    for (; option->name; option++)
        printf("--%s\t%s\n", option->name, option->help);
}

static const struct command_option *option_awaiting_value(const struct command_option *option,
                                                          const char *word) {
    for (; option->name; option++) {
        bool is_long = strncmp(word, "--", 2) == 0 && strcmp(word + 2, option->name) == 0;
        bool is_short = option->letter && word[0] == '-' && word[1] == option->letter && !word[2];
        if (option->argument && (is_long || is_short))
            return option;
    }
    return NULL;
}

static void offer_values(const struct command_option *option) {
    for (int i = 1; strcmp(option->name, "action") == 0 && i < PLANLATCH_ACTION_COUNT; i++)
        puts(planlatch_action_name(i));
    for (int i = 1; strcmp(option->name, "state") == 0 && i < PLANLATCH_STATE_COUNT; i++)
        puts(planlatch_state_name(i));
    for (int i = 0; strcmp(option->name, "kind") == 0 && i < KIND_COUNT; i++)
        puts(i ? kind_name(i) : "all");
}

static bool is_any(const json_t *record) {
    return record != NULL;
}

static bool is_idle_with_turn(const json_t *session) {
    return json_object_get(session, "turnRequestId") || record_can_reopen(session);
}

/* What each command takes. The last row is for any other that takes an ID, and gets no turns. */
static const struct id_offer {
    const char *command;
    bool (*fits_item)(const json_t *record), (*fits_session)(const json_t *record);
    bool has_history;
} id_offers[] = {
    {"show", is_any, is_any, true},
    {"delete", is_any, NULL, true},
    {"inbox", is_any, NULL, false},
    {"jump", is_any, is_any, false},
    {"reply", record_is_turn, is_idle_with_turn, false},
    {"dismiss", record_is_turn, NULL, false},
    {"resume", start_can_resume, NULL, false},
    {"stop", NULL, record_can_stop, false},
    {NULL, is_any, NULL, false},
};

static void offer_records(const json_t *records, bool (*fits)(const json_t *record)) {
    size_t i;
    const json_t *record;
    json_array_foreach (records, i, record) {
        AUTO_FREE char *id = word_id(record);
        AUTO_FREE char *title = safe_line(text_cut(word_title(record), 80));
        AUTO_FREE char *place = word_place(record);
        if (!fits(record) || !word_is_shell_safe(id))
            continue;
        if (record_session_ref(record))
            printf("%s\tsession in %s, %s\n", id, place, word_state(record));
        else
            printf("%s\t%s\n", id, title);
    }
}

static void offer_ids(const struct command *command, const char *socket) {
    const struct id_offer *offer = id_offers;
    while (offer->command && strcmp(offer->command, command->name) != 0)
        offer++;
    AUTO_CLIENT struct planlatch_client *client = planlatch_client_connect(socket, NULL);
    if (client && offer->fits_item) {
        const char *state =
            offer->has_history ? "all" : planlatch_state_name(PLANLATCH_STATE_PENDING);
        json_auto_t *page = planlatch_client_call(
            client, "item.list",
            json_pack("{ss sb}", "state", state, "turns", offer->command != NULL),
            COMPLETION_TIMEOUT_MS, NULL);
        offer_records(json_object_get(page, "items"), offer->fits_item);
    }
    if (client && offer->fits_session) {
        json_auto_t *result =
            planlatch_client_call(client, "session.list", NULL, COMPLETION_TIMEOUT_MS, NULL);
        offer_records(json_object_get(result, "sessions"), offer->fits_session);
    }
}

static void offer_agents(const struct command *command) {
    for (const struct agent *const *agent = agents; *agent; agent++)
        if (!(*agent)->run_proxy || command->takes_proxies)
            printf("%s\t%s\n", (*agent)->name, (*agent)->title);
}

static void offer_choices(const char *choices) {
    for (; *choices; choices++)
        putchar(*choices == '|' ? '\n' : *choices);
    putchar('\n');
}

static void offer_operands(const struct command *command, const char *socket) {
    if (command_takes(command, "ID") || command_takes(command, "SESSION"))
        offer_ids(command, socket);
    else if (command_takes(command, "AGENT"))
        offer_agents(command);
    else if (command_takes(command, "|"))
        offer_choices(command->operands);
}

int command_complete(const struct invocation *invocation) {
    const struct command *command = NULL;
    const char *last = "", *socket = NULL;
    for (char **word = invocation->operands; *word; last = *word++) {
        /* bash makes three words of --socket=PATH, and the other shells one. */
        const char *joined = string_after(*word, "--socket=");
        if (strcmp(last, "--socket") == 0 || (socket == last && strcmp(last, "=") == 0))
            socket = *word;
        else if (joined)
            socket = joined;
        else if (!command)
            command = command_named(*word);
    }

    const struct command_option *awaiting = option_awaiting_value(common_options, last);
    if (command && !awaiting)
        awaiting = option_awaiting_value(command->options, last);
    if (awaiting) {
        offer_values(awaiting);
        return EXIT_SUCCESS;
    }
    for (const struct command *known = commands; !command && known->name; known++)
        if (known->summary)
            printf("%s\t%s\n", known->name, known->summary);
    if (command) {
        offer_operands(command, socket);
        offer_options(command->options);
    }
    offer_options(common_options);
    return EXIT_SUCCESS;
}
