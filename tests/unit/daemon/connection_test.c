/* Connections and their pool, on real sockets, with a handler that takes notes. */
#include "loop_fixture.h"

#include <sys/socket.h>

static struct pool pool;
static struct far_end peer;
static struct connection *connection; /* the newest; NULL once it has died */
static const char *notes;
static bool suspends_on_line;

static void note(const char *what) {
    notes = FORMATTED("%s%s;", notes, what);
}

static struct connection *on_opened(struct pool *unused) {
    (void)unused;
    connection = alloc_zeroed(1, sizeof *connection);
    return connection;
}

static void on_line(struct connection *from, char *line, size_t length) {
    note(keep_string(alloc_string((struct planlatch_text){line, length})));
    if (suspends_on_line)
        connection_suspend(from);
}

static void on_line_refused(struct connection *from, const struct planlatch_error *error) {
    (void)from;
    ASSERT_ERROR(*error, PLANLATCH_ERROR_LIMIT, "8 MiB");
    note("refused");
}

static void on_written(struct connection *to, const char *receipt) {
    (void)to;
    note(receipt);
}

static void on_closed(struct connection *dead) {
    if (dead == connection)
        connection = NULL;
    free(dead);
}

static void set_up(void) {
    static const struct connection_handler handler = {on_opened, on_line, on_line_refused,
                                                      on_written, on_closed};
    notes = "";
    suspends_on_line = false;
    loop_set_up();
    ck_assert(pool_init(&pool, &loop, &handler, NULL, NULL));
    peer = far_end_connect(&pool);
}

static void tear_down(void) {
    far_end_close(&peer);
    pool_close(&pool);
    loop_tear_down();
    ck_assert_uint_eq(pool.count + pool.input_bytes + pool.output_bytes, 0);
}

static enum sending send_line(const char *line, const char *receipt) {
    AUTO_OUTGOING struct outgoing *outgoing = outgoing_new();
    outgoing_add(outgoing, planlatch_text_of(line));
    outgoing_add(outgoing, LITERAL("\n"));
    outgoing->receipt = receipt ? alloc_format("%s", receipt) : NULL;
    return connection_send(connection, outgoing);
}

/* Enough for anything that is going to happen without more input. */
static void settle(void) {
    for (int i = 0; i < 10; i++)
        loop_turn();
}

START_TEST(lines_arrive_whole_however_they_are_cut) {
    far_end_send(&peer, "one\ntw");
    far_end_send(&peer, "o\nlast");
    shutdown(peer.fd, SHUT_WR);
    TURN_UNTIL(!connection);
    ck_assert_str_eq(notes, "one;two;last;");
}

START_TEST(line_past_the_limit_is_refused_and_the_next_is_read) {
    far_end_send(&peer, repeated("x", PLANLATCH_LINE_MAX + 1));
    far_end_send(&peer, "\nnext\n");
    TURN_UNTIL(strstr(notes, "next"));
    ck_assert_str_eq(notes, "refused;next;");
}

START_TEST(held_connection_outlives_a_half_close_but_not_a_close) {
    connection_hold(connection);
    shutdown(peer.fd, SHUT_WR);
    settle();
    ck_assert_int_eq(send_line("answer", NULL), SENDING_WRITTEN);
    ck_assert_str_eq(far_end_next_line(&peer), "answer");
    shutdown(peer.fd, SHUT_RDWR);
    TURN_UNTIL(!connection);
}

START_TEST(receipt_comes_once_a_queued_message_is_written) {
    const char *line = repeated("x", 1 << 20);
    ck_assert_int_eq(send_line(line, "receipt"), SENDING_QUEUED);
    settle();
    ck_assert_str_eq(notes, "");
    ck_assert(!strcmp(far_end_next_line(&peer), line));
    TURN_UNTIL(*notes);
    ck_assert_str_eq(notes, "receipt;");
}

START_TEST(no_receipt_comes_for_a_peer_that_left_halfway) {
    ck_assert_int_eq(send_line(repeated("x", 1 << 20), "receipt"), SENDING_QUEUED);
    shutdown(peer.fd, SHUT_RDWR);
    TURN_UNTIL(!connection);
    ck_assert_str_eq(notes, "");
}

START_TEST(peer_that_stops_reading_is_dropped_at_the_limit) {
    const char *line = repeated("x", 1 << 20);
    size_t queued = 0;
    while (send_line(line, NULL) == SENDING_QUEUED)
        queued++;
    ck_assert_uint_eq(queued, (CONNECTION_UNREAD_MAX >> 20) + 1);
    TURN_UNTIL(!connection);
}

START_TEST(suspended_connection_takes_one_line_at_a_time) {
    suspends_on_line = true;
    far_end_send(&peer, "one\ntwo\n");
    settle();
    ck_assert_str_eq(notes, "one;");
    suspends_on_line = false;
    connection_resume(connection);
    TURN_UNTIL(!strcmp(notes, "one;two;"));
}

START_TEST(suspended_connection_dies_only_when_it_is_resumed) {
    connection_suspend(connection);
    connection_close(connection);
    settle();
    ck_assert_ptr_nonnull(connection);
    ck_assert_int_eq(send_line("late", NULL), SENDING_DROPPED);
    connection_resume(connection);
    ck_assert_ptr_null(connection);
}

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, lines_arrive_whole_however_they_are_cut);
    tcase_add_test(tests, line_past_the_limit_is_refused_and_the_next_is_read);
    tcase_add_test(tests, held_connection_outlives_a_half_close_but_not_a_close);
    tcase_add_test(tests, receipt_comes_once_a_queued_message_is_written);
    tcase_add_test(tests, no_receipt_comes_for_a_peer_that_left_halfway);
    tcase_add_test(tests, peer_that_stops_reading_is_dropped_at_the_limit);
    tcase_add_test(tests, suspended_connection_takes_one_line_at_a_time);
    tcase_add_test(tests, suspended_connection_dies_only_when_it_is_resumed);
}
