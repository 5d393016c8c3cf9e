#include "clients/base/daemon/record.h"
#include "clients/view/safe_text.h"
#include "clients/view/wording.h"
#include "handlers.h"
#include "proto/fields.h"
#include "proto/support/deadline.h"
#include "query.h"

#define PATIENCE_MS 3000

/* A session that has a pending item is `waiting` even after its turn, but has an outcome then. */
static bool is_between_turns(const json_t *session) {
    return session_state_of(session) == SESSION_IDLE || turn_outcome_of(session);
}

static bool has_left_turn(const json_t *now, const json_t *before) {
    return is_between_turns(now) ||
           !planlatch_text_equal(fields_peek(now, "turnId"), fields_peek(before, "turnId"));
}

static const char *word_result(const json_t *now, const json_t *before) {
    if (!now)
        return "its session has ended";
    if (!has_left_turn(now, before))
        return "asked to stop, and has not stopped yet";
    if (!is_between_turns(now))
        return "that turn is over, and another has begun";
    if (turn_outcome_of(now) == TURN_FAILED)
        return "its turn failed before it could stop";
    return turn_outcome_of(now) == TURN_FINISHED ? "its turn finished before it could stop"
                                                 : "stopped";
}

/* The activity of an idle session is a command that goes on running. */
static void print_what_runs(const json_t *session) {
    AUTO_FREE char *activity = safe_label(fields_peek(session, "activity"));
    if (*activity && is_between_turns(session))
        printf("    %s\n", activity);
}

int command_stop(const struct invocation *invocation) {
    struct planlatch_error error;
    json_auto_t *session = query_session(invocation, invocation->operands[0], &error);
    if (!session && error.code == PLANLATCH_ERROR_NOT_FOUND) {
        complain("%s; 'planlatch sessions' shows the ids", error.message);
        return EXIT_USAGE;
    }
    if (!session)
        return complain_of(&error);
    if (is_between_turns(session)) {
        complain("this session has no turn under way");
        print_what_runs(session);
        return EXIT_ENDED;
    }
    json_auto_t *result =
        query_call_new(invocation, "session.stop", record_session_target(session), &error);
    if (!result) {
        int status = complain_of(&error);
        return error.code == PLANLATCH_ERROR_CONFLICT ? EXIT_ENDED : status;
    }
    json_auto_t *now = query_await(invocation, session, has_left_turn, deadline_in(PATIENCE_MS));
    AUTO_FREE char *id = word_or_dash(fields_peek(session, "id"));
    AUTO_FREE char *agent = word_or_dash(fields_peek(session, "agent"));
    AUTO_FREE char *place = word_place(session);
    printf("%s %s in %s: %s\n", id, agent, place, word_result(now, session));
    print_what_runs(now);
    return EXIT_SUCCESS;
}
