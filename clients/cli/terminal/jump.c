/* Takes the person to an agent's tmux pane. */
#include "clients/base/daemon/pane.h"
#include "clients/base/daemon/record.h"
#include "clients/base/system/file.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/alloc.h"
#include "query.h"

/* {last, waits}: the record that --next last went to, and the waits that its round has passed. */
#define ROUND_FILE "jumps.json"

static bool must_attach(struct pane pane) {
    return isatty(STDIN_FILENO) && !pane_is_in_our_server(pane);
}

static bool is_person_at(struct pane pane) {
    return !must_attach(pane) && pane_is_shown(pane);
}

static int go_to(struct pane pane) {
    if (must_attach(pane) ? pane_attach(pane) : pane_select(pane))
        return EXIT_SUCCESS;
    complain("tmux could not go to the agent's pane. It may have been closed");
    return EXIT_FAILURE;
}

static char *name_of_wait(const json_t *wait) {
    const char *ref = record_session_ref(wait);
    return alloc_format("%lld %s", (long long)record_created_at(wait), ref ? ref : record_id(wait));
}

static bool have_one_pane(const json_t *a, const json_t *b) {
    return json_equal(json_object_get(a, "terminal"), json_object_get(b, "terminal"));
}

/* The first wait that has not been passed, and whose pane is open. */
static const json_t *first_open(const json_t *waits, const json_t *passed, bool may_stay) {
    size_t i;
    const json_t *wait;
    json_array_foreach (waits, i, wait) {
        struct pane pane;
        AUTO_FREE char *name = name_of_wait(wait);
        if (pane_of(wait, &pane) && !json_object_get(passed, name) && pane_is_open(pane) &&
            (may_stay || !is_person_at(pane)))
            return wait;
    }
    return NULL;
}

/* A round lasts for as long as the person stays where its last jump took them. */
static json_t *load_passed(const char *path) {
    json_auto_t *round = path ? file_read_json(path) : NULL;
    json_t *passed = json_object_get(round, "waits");
    struct pane last;
    return json_is_object(passed) && pane_of(json_object_get(round, "last"), &last) &&
                   pane_is_shown(last)
               ? json_incref(passed)
               : json_object();
}

static void save_round(const char *path, const json_t *waits, const json_t *passed,
                       const json_t *last) {
    json_t *names = json_object();
    size_t i;
    const json_t *wait;
    json_array_foreach (waits, i, wait) {
        AUTO_FREE char *name = name_of_wait(wait);
        if (have_one_pane(wait, last) || json_object_get(passed, name))
            json_object_set_new(names, name, json_true());
    }
    json_auto_t *round =
        json_pack("{s{sO sO} so}", "last", "terminal", json_object_get(last, "terminal"), "via",
                  json_object_get(last, "via"), "waits", names);
    struct planlatch_error error;
    if (path && !file_replace_with_json(path, round, &error))
        complain("%s, so the next jump may come here again", error.message);
}

static int64_t rank_by_wait(const json_t *wait, const void *now) {
    return record_created_at(wait) + record_group(wait) * *(const int64_t *)now;
}

static int jump_to_next(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *params = json_object();
    json_auto_t *waits = query_inbox(invocation, params, SIZE_MAX, &error);
    query_hang_up();
    if (!waits)
        return complain_of(&error);
    records_sort(waits, rank_by_wait, &(int64_t){planlatch_time_now()});
    AUTO_FREE char *path = file_state_path(ROUND_FILE, NULL);
    json_auto_t *passed = load_passed(path);
    const json_t *next = first_open(waits, passed, false);
    if (!next) {
        json_object_clear(passed);
        next = first_open(waits, passed, false);
    }
    if (!next)
        next = first_open(waits, passed, true);
    struct pane pane;
    if (!pane_of(next, &pane)) {
        complain(json_array_size(waits) ? "nothing that waits has a tmux pane on this machine"
                                        : "nothing is waiting");
        return EXIT_FAILURE;
    }
    save_round(path, waits, passed, next);
    return go_to(pane);
}

int command_jump(const struct invocation *invocation) {
    if ((invocation_option(invocation, "next") != NULL) == (invocation->operand_count > 0)) {
        complain("give an ID, as 'planlatch list' and 'planlatch sessions' show them, or --next");
        return EXIT_USAGE;
    }
    if (!invocation->operand_count)
        return jump_to_next(invocation);
    struct planlatch_error error;
    json_auto_t *record = query_item_or_session(invocation, invocation->operands[0], false, &error);
    query_hang_up();
    if (!record)
        return complain_of(&error);
    struct pane pane;
    if (pane_of(record, &pane))
        return go_to(pane);
    complain("its agent is not in a tmux pane on this machine");
    return EXIT_FAILURE;
}
