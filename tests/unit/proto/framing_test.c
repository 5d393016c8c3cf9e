/* From bytes to lines, and from a line to a message. */
#include "tests/unit/support.h"

#define SMALL_LIMIT 8

static struct planlatch_error error;

/* Feeds bytes, and writes down what comes out: [line] for a line and ! for one too long. */
static void feed(struct planlatch_framer *framer, const char *bytes, size_t length, FILE *out) {
    ck_assert(planlatch_framer_feed(framer, bytes, length));
    char *line;
    enum planlatch_frame frame;
    while ((frame = planlatch_framer_next(framer, &line, &length)) != PLANLATCH_FRAME_NONE)
        if (frame == PLANLATCH_FRAME_LINE)
            fprintf(out, "[%.*s]", (int)length, line);
        else
            fputc('!', out);
}

/* The frames of a whole stream. With a seed, it arrives in random pieces. */
static const char *frames_of(const char *stream, size_t limit, uint64_t *seed) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer framer = {.limit = limit};
    char *frames;
    size_t size, left = strlen(stream);
    FILE *out = alloc_check(open_memstream(&frames, &size));
    while (left) {
        size_t piece = seed ? random_below(seed, 2 * SMALL_LIMIT) : left;
        piece = piece < left ? piece : left;
        feed(&framer, stream, piece, out);
        stream += piece;
        left -= piece;
    }
    feed(&framer, "\n", 1, out);
    fclose(out);
    return keep_string(frames);
}

static const struct {
    const char *stream, *frames;
} streams[] = {
    {"", ""},
    {"a\nb\n", "[a][b]"},
    {"a\r\nb\r\n", "[a][b]"},
    {"a\rb\n", "[a\rb]"},
    {"\n\r\n \t\na\n\n\nb\n", "[a][b]"},
    {"\uFEFF\r\na\n", "[a]"},
    {"a\nlast", "[a][last]"},
    {"12345678\n", "[12345678]"},
    {"12345678\r\n", "[12345678]"},
    {"123456789\n", "!"},
    {"123456789", "!"},
    {"a\n123456789012345678901234567890\r\nb\n", "[a]![b]"},
    {"123456789\n123456789\nb\n", "!![b]"},
};

START_TEST(stream_is_cut_into_lines) {
    ck_assert_str_eq(frames_of(streams[_i].stream, SMALL_LIMIT, NULL), streams[_i].frames);
}
END_TEST

START_TEST(line_may_be_8_mib_and_no_longer) {
    const char *longest = repeated("x", (size_t)8 * 1024 * 1024);
    const char *stream = FORMATTED("%s\r\n%sx\nnext", longest, longest);
    ck_assert(strcmp(frames_of(stream, PLANLATCH_LINE_MAX, NULL),
                     FORMATTED("[%s]![next]", longest)) == 0);
    ck_assert(strcmp(frames_of(stream, 0, NULL), FORMATTED("[%s][%sx][next]", longest, longest)) ==
              0);
}
END_TEST

START_TEST(long_line_is_reported_early_and_not_held) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer framer = {.limit = SMALL_LIMIT};
    char frames[32] = "";
    FILE *out = alloc_check(fmemopen(frames, sizeof frames, "w"));
    for (int i = 0; i < 3; i++) {
        feed(&framer, "123456789", 9, out);
        fflush(out);
        ck_assert_str_eq(frames, "!");
        ck_assert_uint_eq(planlatch_framer_held(&framer), 0);
    }
    feed(&framer, "end\nnext\nha", 11, out);
    fclose(out);
    ck_assert_str_eq(frames, "![next]");
    ck_assert_uint_eq(planlatch_framer_held(&framer), 2);
}
END_TEST

START_TEST(discarding_drops_the_rest_of_one_line) {
    CLEANUP(planlatch_framer_deinit) struct planlatch_framer framer = {0};
    char frames[32] = "";
    FILE *out = alloc_check(fmemopen(frames, sizeof frames, "w"));
    feed(&framer, "a\nha", 4, out);
    planlatch_framer_discard(&framer);
    feed(&framer, "lf\nb\n", 5, out);
    fclose(out);
    ck_assert_str_eq(frames, "[a][b]");
}
END_TEST

START_TEST(any_chunking_gives_the_same_lines) {
    static const char alphabet[] = "abcdefg \r\r\n\n";
    uint64_t seed = (uint64_t)_i;
    char stream[2048] = "";
    for (size_t i = 0; i + 1 < sizeof stream; i++)
        stream[i] = alphabet[random_below(&seed, sizeof alphabet - 1)];

    const char *whole = frames_of(stream, SMALL_LIMIT, NULL);
    ck_assert(strchr(whole, '[') && strchr(whole, '!'));
    for (int round = 0; round < 20; round++)
        ck_assert_msg(strcmp(frames_of(stream, SMALL_LIMIT, &seed), whole) == 0, "round %d", round);
}
END_TEST

/* Parses a copy of the exact size, so that a read past the line's end is caught. */
static json_t *message_of(const char *line) {
    size_t length = strlen(line);
    AUTO_FREE char *copy = alloc_zeroed(length, 1);
    memcpy(copy, line, length); // NOLINT(bugprone-not-null-terminated-result)
    return keep_json(planlatch_message_parse(copy, length, &error));
}

static const struct {
    const char *line, *message;
} messages[] = {
    {"\uFEFF{\"a\":1}", "{'a':1}"},
    {"\"a\\u0000b\"", "'a\\u0000b'"},
    {"\"\\ud83d\\ude42\"", "'🙂'"},
    {"\"cut \\ud83d\"", "'cut \\uFFFD'"},
    {"\"\\uDE42 cut\"", "'\\uFFFD cut'"},
    {"\"\\ude42\\ud83d\"", "'\\uFFFD\\uFFFD'"},
    {"\"\\ud83d\\ud83d\\ude42\\ude42\"", "'\\uFFFD🙂\\uFFFD'"},
    {"\"\\ud83d\\u0041\\ud7ff\"", "'\\uFFFDA\\ud7ff'"},
    {"\"\\\\ud83d \\\\\\ud83d\"", "'\\\\ud83d \\\\\\uFFFD'"},
    {"{\"a\":{\"a\":1},\"b\":{\"a\":2}}", "{'a':{'a':1},'b':{'a':2}}"},
};

START_TEST(javascript_json_is_accepted) {
    ASSERT_JSON(message_of(messages[_i].line), messages[_i].message);
}
END_TEST

static const char *const unparsable[] = {
    "hello",
    "{\"a\":",
    "{} {}",
    "\"\xFF\"",
    "\"\\ud83d",
    "\"\\ud83d\\ude4",
    "\"\\ud83d\\",
    "{\"approved\":false,\"approved\":true}",
    "{\"response\":{\"a\":1,\"\\u0061\":2}}",
    "{\"cut\":\"\\ud83d\",\"a\":1,\"a\":2}",
};

START_TEST(bad_json_or_a_duplicate_key_is_a_parse_error) {
    ck_assert_ptr_null(message_of(unparsable[_i]));
    ASSERT_ERROR(error, -32700, "JSON");
    ASSERT_MEMBERS(keep_json(planlatch_error_encode(&error)), "{'code':-32700}");
}
END_TEST

static const struct { const char *open, *close; } containers[] = {{"[", "]"}, {"{\"a\":", "}"}};

static json_t *nested(int container, size_t depth) {
    return message_of(FORMATTED("%s0%s", repeated(containers[container].open, depth),
                                repeated(containers[container].close, depth)));
}

START_TEST(nesting_may_reach_64_and_no_further) {
    ck_assert_ptr_nonnull(nested(_i, 64));
    ck_assert_ptr_null(nested(_i, 65));
    ASSERT_ERROR(error, -32004, "64");
}
END_TEST

START_TEST(nesting_past_the_parsers_own_limit_is_the_same_error) {
    ck_assert_ptr_null(nested(_i, 100000));
    ASSERT_ERROR(error, -32004, "64");
}
END_TEST

START_TEST(message_is_dumped_on_one_line) {
    const char *expected = "{\"text\":\"a\\r\\nb\\u0000é\"}\n";
    size_t length;
    const char *line = keep_string(planlatch_message_dump(parsed("%s", expected), &length));
    ck_assert_uint_eq(length, strlen(expected));
    ck_assert_mem_eq(line, expected, length);
}
END_TEST

START_TEST(error_that_quotes_bad_utf8_can_still_be_sent) {
    planlatch_fail(&error, PLANLATCH_ERROR_INVALID_PARAMS, "near \xE2\x82");
    ASSERT_JSON(keep_json(planlatch_error_encode(&error)), "{'code':-32602,'message':'near ?\?'}");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, stream_is_cut_into_lines, streams);
    tcase_add_test(tests, line_may_be_8_mib_and_no_longer);
    tcase_add_test(tests, long_line_is_reported_early_and_not_held);
    tcase_add_test(tests, discarding_drops_the_rest_of_one_line);
    tcase_add_loop_test(tests, any_chunking_gives_the_same_lines, 0, 10);
    ADD_TABLE(tests, javascript_json_is_accepted, messages);
    ADD_TABLE(tests, bad_json_or_a_duplicate_key_is_a_parse_error, unparsable);
    ADD_TABLE(tests, nesting_may_reach_64_and_no_further, containers);
    ADD_TABLE(tests, nesting_past_the_parsers_own_limit_is_the_same_error, containers);
    tcase_add_test(tests, message_is_dumped_on_one_line);
    tcase_add_test(tests, error_that_quotes_bad_utf8_can_still_be_sent);
}
