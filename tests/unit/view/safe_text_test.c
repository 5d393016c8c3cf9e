/* Untrusted text on a terminal: nothing in it may act, and nothing may hide. */
#include "tests/unit/support.h"

#include "clients/view/safe_text.h"

#include <utf8proc.h>

static const char *line_of(const char *text) {
    return keep_string(safe_line(planlatch_text_of(text)));
}

static const char *block_of(const char *text) {
    return keep_string(safe_block(planlatch_text_of(text)));
}

static const struct {
    const char *text, *shown;
} hazards[] = {
    {"\x1B[2J\x1B[H", "␛[2J␛[H"},
    {"\x1B]52;c;aGk=\a", "␛]52;c;aGk=␇"},
    {"rm\b\bls", "rm␈␈ls"},
    {"hidden\rshown", "hidden␍shown"},
    {"end\r", "end␍"},
    {"\x7F", "␡"},
    {"\xC2\x9B[2J", "<U+009B>[2J"},
    {"\x9B[2J", "\uFFFD[2J"},
    {"\xC0\x9B", "\uFFFD\uFFFD"},
    {"cut \xF0\x9F", "cut \uFFFD\uFFFD"},
    {"\uFEFFz\uFEFFz", "z<U+FEFF>z"},
    {"r\u200Dm", "r<U+200D>m"},
    {"z\u0301\u0301\u0301\u0301\u0301 e\u0301", "z\u0301\u0301\u0301\u0301<U+0301> e\u0301"},
    {"z\uFE0F", "z<U+FE0F>"},
    {"🙂\uFE0F\uFE0F", "🙂\uFE0F<U+FE0F>"},
    {"🙂\u200D\u200C\u200D", "🙂\u200D<U+200C><U+200D>"},
    {"🙂\U000E0068\U000E0069", "🙂<U+E0068><U+E0069>"},
};

START_TEST(hazard_becomes_visible) {
    ck_assert_str_eq(line_of(hazards[_i].text), hazards[_i].shown);
    ck_assert_str_eq(block_of(hazards[_i].text), hazards[_i].shown);
}
END_TEST

START_TEST(every_c0_control_becomes_its_picture) {
    for (int control = 0; control < ' '; control++)
        ck_assert_str_eq(keep_string(safe_line((struct planlatch_text){&(char){(char)control}, 1})),
                         FORMATTED("\xE2\x90%c", 0x80 + control));
}
END_TEST

static const struct {
    int32_t first, last;
} unseen[] = {
    {0x0080, 0x009F},   /* C1 controls */
    {0x00AD, 0x00AD},   /* soft hyphen */
    {0x061C, 0x061C},   /* Arabic letter mark */
    {0x200B, 0x200F},   /* zero widths and direction marks */
    {0x2028, 0x202E},   /* separators, embeddings and overrides */
    {0x2060, 0x2064},   /* invisible operators */
    {0x2066, 0x2069},   /* isolates */
    {0x3164, 0x3164},   /* Hangul filler */
    {0xFE00, 0xFE0F},   /* variation selectors */
    {0xE0000, 0xE007F}, /* tags */
    {0xE0100, 0xE01EF}, /* more variation selectors */
};

START_TEST(unseen_character_is_spelled_out) {
    for (int32_t code = unseen[_i].first; code <= unseen[_i].last; code++) {
        utf8proc_uint8_t bytes[5] = {0};
        utf8proc_encode_char(code, bytes);
        ck_assert_str_eq(block_of(FORMATTED("a%sb", (const char *)bytes)),
                         FORMATTED("a<U+%04X>b", (unsigned)code));
    }
}
END_TEST

static const char *const harmless[] = {
    "",
    "plain <b>100%s</b> ~",
    "naïve cafe\u0301",
    "日本語 한국어",
    "שלום",
    "می\u200Cروم",
    "👍🏽 🇳🇴",
    "❤\uFE0F",
    "1\uFE0F\u20E3",
    "👩\u200D👩\u200D👧",
    "🏳\uFE0F\u200D🌈",
};

START_TEST(writing_and_emoji_are_kept) {
    ck_assert_str_eq(line_of(harmless[_i]), harmless[_i]);
}
END_TEST

START_TEST(only_a_block_keeps_tabs_and_line_breaks) {
    ck_assert_str_eq(block_of("a\tb\r\n\nc\n"), "a\tb\n\nc\n");
    ck_assert_str_eq(line_of("a\tb\r\n\nc\n"), "a␉b␍␊␊c␊");
}
END_TEST

static const struct {
    const char *text, *prose, *source, *command;
} white_space[] = {
    {"a \\\nb", "a \\\nb", "a \\\nb", "a \\\nb"},
    {"a \\\r\nb\r\n", "a \\\nb\n", "a \\\nb\n", "a \\␍\nb␍\n"},
    {"a \\\r\nb\n", "a \\␍\nb\n", "a \\␍\nb\n", "a \\␍\nb\n"},
    {"a \\ \t\r\n", "a \\␣␉\n", "a \\␣␉\n", "a \\␣␉␍\n"},
    {"a\\ b", "a\\ b", "a\\ b", "a\\␣b"},
    {"EOF  \n b ", "EOF  \n b ", "EOF␣␣\n b␣", "EOF␣␣\n b␣"},
    {"\tcc", "\tcc", "\tcc", "⇥\tcc"},
    {"a\u00A0b\u2009\u2800", "a␣b␣␣", "a␣b␣␣", "a<U+00A0>b<U+2009><U+2800>"},
    {"日\u3000本 a\u3000b", "日\u3000本 a␣b", "日\u3000本 a␣b", "日<U+3000>本 a<U+3000>b"},
    {"\uFEFFa␍␣", "a␍␣", "a␍␣", "<U+FEFF>a<U+240D><U+2423>"},
};

START_TEST(white_space_shows_where_it_counts) {
    struct planlatch_text text = planlatch_text_of(white_space[_i].text);
    ck_assert_str_eq(keep_string(safe_block(text)), white_space[_i].prose);
    ck_assert_str_eq(keep_string(safe_source(text)), white_space[_i].source);
    ck_assert_str_eq(keep_string(safe_command(text)), white_space[_i].command);
}
END_TEST

START_TEST(cr_that_ends_a_continuation_is_a_change) {
    AUTO_DIFF struct diff mixed = diff_of(LITERAL("a \\\nb\n"), LITERAL("a \\\r\nb\n"));
    ck_assert_uint_eq(mixed.added, 1);
    ck_assert_str_eq(keep_string(safe_diff_line(&mixed.lines[1])), "a \\␍");
    AUTO_DIFF struct diff converted = diff_of(LITERAL("a \\\nb\n"), LITERAL("a \\\r\nb\r\n"));
    ck_assert_uint_eq(converted.added, 0);
}
END_TEST

START_TEST(text_after_a_nul_is_shown) {
    ck_assert_str_eq(keep_string(safe_block(LITERAL("a\0b"))), "a␀b");
}
END_TEST

START_TEST(any_bytes_give_utf8_with_no_control) {
    uint64_t seed = 1;
    char bytes[1 << 16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)random_below(&seed, 256);
    const char *shown = keep_string(safe_line((struct planlatch_text){bytes, sizeof bytes}));
    ck_assert_uint_ge(strlen(shown), sizeof bytes);
    while (*shown) {
        int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)shown, -1, &code);
        if (size <= 0 || code < 0x20 || (code >= 0x7F && code <= 0x9F))
            ck_abort_msg("the byte %02X got through", (unsigned char)*shown);
        shown += size;
    }
}
END_TEST

static const struct {
    const char *text;
    int width;
} widths[] = {{"", 0},     {"plan", 4}, {"é", 1},     {"e\u0301", 1}, {"日本語", 6},
              {"🙂", 2}, {"␛", 1},    {"किताब", 5}, {"\u4DC0", 2}};

START_TEST(width_counts_columns) {
    ck_assert_int_eq(text_width(widths[_i].text), widths[_i].width);
}
END_TEST

static const struct {
    const char *text, *clipped;
    int columns, width;
} clippings[] = {
    {"plan", "plan", 9, 4},
    {"plan", "plan", 4, 4},
    {"plans", "pla…", 4, 4},
    {"plan", "…", 1, 1},
    {"plan", "", 0, 0},
    {"日本語", "日本…", 5, 5},
    {"日本語", "日…", 4, 3},
    {"e\u0301e\u0301e\u0301", "e\u0301…", 2, 2},
    {"z👩\u200D👩\u200D👧zz", "z…", 3, 2},
};

START_TEST(clipping_keeps_whole_characters) {
    struct buffer out = {0};
    int width = text_add_clipped(&out, clippings[_i].text, clippings[_i].columns);
    ck_assert_str_eq(keep_string(buffer_take(&out)), clippings[_i].clipped);
    ck_assert_int_eq(width, clippings[_i].width);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_TABLE(tests, hazard_becomes_visible, hazards);
    tcase_add_test(tests, every_c0_control_becomes_its_picture);
    ADD_TABLE(tests, unseen_character_is_spelled_out, unseen);
    ADD_TABLE(tests, writing_and_emoji_are_kept, harmless);
    tcase_add_test(tests, only_a_block_keeps_tabs_and_line_breaks);
    ADD_TABLE(tests, white_space_shows_where_it_counts, white_space);
    tcase_add_test(tests, cr_that_ends_a_continuation_is_a_change);
    tcase_add_test(tests, text_after_a_nul_is_shown);
    tcase_add_test(tests, any_bytes_give_utf8_with_no_control);
    ADD_TABLE(tests, width_counts_columns, widths);
    ADD_TABLE(tests, clipping_keeps_whole_characters, clippings);
}
