#include "../support.h"
#include "clients/fleet/server/outbox.h"
#include "clients/fleet/wire/wire.h"

static struct wire_unfinished *unfinished;

#define BOOT "0123456789abcdef"

static struct buffer text_of(const char *string) {
    struct buffer text = {0};
    buffer_add_string(&text, string);
    return text;
}

/* Passes the next message on, or drops it. Gives false when there is none. */
static bool pass_one(struct outbox *outbox, json_t *arrived) {
    AUTO_BUFFER struct buffer message = {0};
    AUTO_FREE char *subject = outbox_next(outbox, &message);
    struct wire_message document = {0};
    struct planlatch_error error;
    ck_assert_uint_le(message.length, WIRE_MESSAGE_BYTES);
    if (subject && arrived)
        ASSERT_OK(wire_take(&unfinished, subject, buffer_text(&message), &document, &error), error);
    if (document.kind == WIRE_WHOLE)
        json_object_set_new(arrived, document.topic, json_string(document.sealed.data));
    buffer_deinit(&document.sealed);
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
            char *topic = FORMATTED("%u", random_below(&seed, 3));
            const char *text =
                repeated(FORMATTED("%c", 'a' + step % 26),
                         random_below(&seed, 3) * WIRE_PART_BYTES + (size_t)step + 1);
            json_object_set_new(sent, topic, json_string(text));
            outbox_put(&outbox, FORMATTED("planlatch.from.box." BOOT "-%s", topic), text_of(text));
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
                   text_of(repeated("x", parts[i] * WIRE_PART_BYTES)));
        ck_assert_uint_eq(pass_all(&outbox, NULL), messages[i]);
    }
    outbox_deinit(&outbox);
}
END_TEST

static bool finishes(const char *subject, const char *message) {
    struct wire_message document;
    struct planlatch_error error;
    ASSERT_OK(wire_take(&unfinished, subject, planlatch_text_of(message), &document, &error),
              error);
    buffer_deinit(&document.sealed);
    return document.kind == WIRE_WHOLE;
}

START_TEST(parts_of_different_documents_never_join) {
    ck_assert(!finishes("planlatch.from.a." BOOT "-1.0", "planlatch/2 7 0 2\n{"));
    ck_assert(!finishes("planlatch.from.a." BOOT "-1.1", "planlatch/2 8 1 2\n}"));
    ck_assert(!finishes("planlatch.from.a." BOOT "-2.1", "planlatch/2 7 1 2\n}"));
    ck_assert(!finishes("planlatch.from.b." BOOT "-1.1", "planlatch/2 7 1 2\n}"));
    for (int i = 0; i < 20; i++)
        finishes(FORMATTED("planlatch.from.b." BOOT "-%d.0", i), "planlatch/2 7 0 2\n{");
    ck_assert(!finishes("planlatch.from.b." BOOT "-0.1", "planlatch/2 7 1 2\n}"));
    ck_assert(finishes("planlatch.from.a." BOOT "-1.1", "planlatch/2 7 1 2\n}"));
    wire_forget(&unfinished);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_last_of_each_topic_arrives_whatever_connections_are_lost, 0, 8);
    tcase_add_test(tests, a_shorter_document_erases_the_rest_of_a_longer_one);
    tcase_add_test(tests, parts_of_different_documents_never_join);
}
