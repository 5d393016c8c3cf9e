#include "../support.h"
#include "clients/fleet/server/outbox.h"
#include "clients/fleet/wire/wire.h"

static struct wire_unfinished *unfinished;

static json_t *document_of(size_t bytes, const char *piece) {
    return keep_json(json_pack("{ss}", "text", repeated(piece, bytes)));
}

/* Passes the next message on, or drops it. Gives false when there is none. */
static bool pass_one(struct outbox *outbox, json_t *arrived) {
    AUTO_BUFFER struct buffer message = {0};
    AUTO_FREE char *subject = outbox_next(outbox, &message);
    struct wire_document document = {0};
    struct planlatch_error error;
    ck_assert_uint_le(message.length, WIRE_MESSAGE_BYTES);
    if (subject && arrived)
        ASSERT_OK(wire_take(&unfinished, subject, buffer_text(&message), &document, &error), error);
    if (document.body)
        json_object_set_new(arrived, document.topic, document.body);
    return subject != NULL;
}

static size_t pass_all(struct outbox *outbox, json_t *arrived) {
    size_t count = 0;
    for (; pass_one(outbox, arrived); count++)
        outbox_acknowledge(outbox);
    return count;
}

START_TEST(the_last_of_each_topic_arrives_whatever_connections_are_lost) {
    uint64_t seed = (uint64_t)_i + 1;
    struct outbox outbox = {0};
    json_t *sent = keep_json(json_object()), *arrived = keep_json(json_object());
    for (int step = 0; step < 60; step++) {
        unsigned choice = random_below(&seed, 10);
        if (choice < 3) {
            char *topic = FORMATTED("t%u", random_below(&seed, 3));
            json_t *document = document_of(random_below(&seed, 3) * WIRE_PART_BYTES + (size_t)step,
                                           FORMATTED("%c", 'a' + step % 26));
            json_object_set(sent, topic, document);
            outbox_put(&outbox, FORMATTED("planlatch.from.box.%s", topic), document);
        } else if (choice < 7) {
            pass_one(&outbox, arrived);
        } else if (choice < 9) {
            outbox_acknowledge(&outbox);
        } else {
            pass_one(&outbox, NULL);
            outbox_rewind(&outbox);
        }
    }
    while (outbox.unacknowledged)
        outbox_acknowledge(&outbox);
    pass_all(&outbox, arrived);
    ck_assert(json_equal(sent, arrived));
    ck_assert_ptr_null(outbox.queue);
    outbox_deinit(&outbox);
    wire_forget(&unfinished);
}
END_TEST

START_TEST(a_shorter_document_erases_the_rest_of_a_longer_one) {
    struct outbox outbox = {0};
    const size_t parts[] = {3, 1, 1}, messages[] = {3, 3, 1};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        outbox_put(&outbox, "planlatch.to.box.t",
                   document_of((parts[i] - 1) * WIRE_PART_BYTES, "x"));
        ck_assert_uint_eq(pass_all(&outbox, NULL), messages[i]);
    }
    outbox_deinit(&outbox);
}
END_TEST

static bool finishes(const char *subject, const char *message) {
    struct wire_document document;
    struct planlatch_error error;
    ASSERT_OK(wire_take(&unfinished, subject, planlatch_text_of(message), &document, &error),
              error);
    return keep_json(document.body) != NULL;
}

START_TEST(parts_of_different_documents_never_join) {
    ck_assert(!finishes("planlatch.from.a.t.0", "planlatch/1 7 0 2\n{"));
    ck_assert(!finishes("planlatch.from.a.t.1", "planlatch/1 8 1 2\n}"));
    ck_assert(!finishes("planlatch.from.a.u.1", "planlatch/1 7 1 2\n}"));
    ck_assert(!finishes("planlatch.from.b.t.1", "planlatch/1 7 1 2\n}"));
    for (int i = 0; i < 20; i++)
        finishes(FORMATTED("planlatch.from.b.t%d.0", i), "planlatch/1 7 0 2\n{");
    ck_assert(!finishes("planlatch.from.b.t0.1", "planlatch/1 7 1 2\n}"));
    ck_assert(finishes("planlatch.from.a.t.1", "planlatch/1 7 1 2\n}"));
    wire_forget(&unfinished);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_last_of_each_topic_arrives_whatever_connections_are_lost, 0, 8);
    tcase_add_test(tests, a_shorter_document_erases_the_rest_of_a_longer_one);
    tcase_add_test(tests, parts_of_different_documents_never_join);
}
