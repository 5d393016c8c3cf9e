/* Generated plans, whose every sign and digit must reach the document and the terminal. */
#include "tests/unit/support.h"

#include "clients/view/markdown/document.h"
#include "fidelity.h"

#define PICK(seed, table) (table)[random_below(seed, COUNT_OF(table))]

/* A plan, and beside it what a reader should see of it. */
struct writing {
    uint64_t seed;
    struct buffer plan, shown, bold;
};

static void writing_deinit(struct writing *writing) {
    buffer_deinit(&writing->plan);
    buffer_deinit(&writing->shown);
    buffer_deinit(&writing->bold);
}

static void write_markup(struct writing *writing, const char *markup) {
    buffer_add_string(&writing->plan, markup);
}

static void write_text(struct writing *writing, const char *text) {
    buffer_add_string(&writing->plan, text);
    buffer_add_string(&writing->shown, text);
}

static const char *const words[] = {"drop", "users", "naïve", "删除备份", "v2"};

/* clang-format off */
static const char *const signs[] = {
    "/srv/*/cache/*", "**/*.ts", "src/**", "*.c and *.h", "a*b*c", "2 * 3 * 4", "2**8", "*", "**",
    "pkg/__init__.py", "__init__", "_x_", "snake_case_", "^a\\.b\\*$", "C:\\Users\\_me\\", "\\\\",
    "\\|", "~/a ~/b", "~~", "~~no~~", "&amp;", "&#45;1", "-5", "+3", "- 1", "1.", "7)", "007", "#",
    "#123", "##", "> 5", ">= 3", "2>&1", "<", "<b>", "<!-- 42 -->", "<https://e.com/a_b_>", "[x]",
    "[guide]", "[^1]", "a[0](1)", "![alt 1](a.png \"title 2\")", "===", "---", "$1", "100%", "!",
};
/* clang-format on */

static void write_phrase(struct writing *writing) {
    const char *word = PICK(&writing->seed, words), *sign = PICK(&writing->seed, signs);
    switch (random_below(&writing->seed, 9)) {
    case 0: {
        const char *inside = FORMATTED("%s %s %s:", word, sign, word);
        write_markup(writing, "**");
        write_text(writing, inside);
        write_markup(writing, "**");
        add_ink(&writing->bold, inside);
        break;
    }
    case 1:
        write_text(writing, FORMATTED("is *%s*", word));
        break;
    case 2:
        write_markup(writing, "`");
        write_text(writing, sign);
        write_markup(writing, "`");
        break;
    case 3:
        write_markup(writing, "[");
        write_text(writing, word);
        write_markup(writing, "]");
        write_text(writing, "(docs/__a__.md#1 \"-2\")");
        break;
    default:
        write_text(writing, sign);
    }
}

static void write_sentence(struct writing *writing) {
    write_text(writing, PICK(&writing->seed, words));
    for (unsigned left = random_below(&writing->seed, 5); left > 0; left--) {
        write_text(writing, " ");
        write_phrase(writing);
    }
}

static void write_table(struct writing *writing) {
    write_markup(writing, "| | |\n|---|--:|\n");
    for (unsigned left = 1 + random_below(&writing->seed, 3); left > 0; left--) {
        for (int column = 0; column < 2; column++) {
            write_markup(writing, "| ");
            write_sentence(writing);
            write_markup(writing, " ");
        }
        write_markup(writing, "|\n");
    }
}

static void write_block(struct writing *writing) {
    static const char *const markers[] = {"",    "",    "- ",    "+ ", "* ",   "1. ",
                                          "7. ", "3) ", "010. ", "> ", "> - ", "- [x] "};
    switch (random_below(&writing->seed, 8)) {
    case 0:
        write_table(writing);
        break;
    case 1:
        write_markup(writing, "```");
        write_text(writing, FORMATTED("sh %s\n", PICK(&writing->seed, signs)));
        write_text(writing, FORMATTED("**a** %s\n", PICK(&writing->seed, signs)));
        write_markup(writing, "```\n");
        break;
    case 2:
        write_text(writing, "[guide]: https://e.com/1 \"-2\"\n[^1]: 3\n");
        break;
    case 3:
        write_markup(writing, "## ");
        write_text(writing,
                   FORMATTED("%s %s\n", PICK(&writing->seed, words), PICK(&writing->seed, signs)));
        break;
    default:
        for (unsigned left = 1 + random_below(&writing->seed, 3); left > 0; left--) {
            write_text(writing, PICK(&writing->seed, markers));
            write_sentence(writing);
            write_text(writing, "\n");
        }
    }
    write_text(writing, "\n");
}

static void check_fidelity(const char *plan, const json_t *document, int columns) {
    AUTO_LAYOUT struct layout layout = {.columns = columns};
    layout_add_document(&layout, document);
    AUTO_FREE char *wrong = fidelity_of_document(planlatch_text_of(plan), document);
    if (!wrong)
        wrong = fidelity_of_layout(document, &layout);
    for (size_t i = 0; !wrong && i < layout.count; i++) {
        struct row row = layout_row(&layout, i);
        if (styled_width(&row.styled) > columns)
            wrong = alloc_format("row %zu is too wide", i);
    }
    ck_assert_msg(!wrong, "%s, at %d columns, in:\n%s", wrong, columns, plan);
}

START_TEST(a_plan_shows_exactly_what_its_writer_meant) {
    for (uint64_t seed = 1; seed <= 600; seed++) {
        CLEANUP(writing_deinit) struct writing writing = {.seed = seed};
        for (int i = 0; i < 4; i++)
            write_block(&writing);
        const char *plan = writing.plan.data;
        json_auto_t *document = document_of(planlatch_text_of(plan));
        check_fidelity(plan, document, LAYOUT_COLUMNS_MIN + (int)(seed % 60));

        AUTO_LAYOUT struct layout layout = {.columns = 500};
        layout_add_document(&layout, document);
        AUTO_BUFFER struct buffer shown = {0};
        AUTO_BUFFER struct buffer bold = {0};
        AUTO_BUFFER struct buffer wanted = {0};
        for (size_t i = 0; i < layout.count; i++) {
            struct styled row = layout_row(&layout, i).styled;
            add_ink(&shown, row.text.data);
            for (size_t at = 0; at < row.text.length; at++)
                if (row.looks.data[at] & LOOK_BOLD && (row.looks.data[0] & ~LOOK_TONE) == 0)
                    add_ink(&bold, (const char[]){row.text.data[at], '\0'});
        }
        for (char *line, *rest = writing.shown.data; (line = strsep(&rest, "\n"));)
            add_ink(&wanted, line);
        ck_assert_msg(strcmp(shown.data, wanted.data) == 0, "%s\nis shown as\n%s", plan,
                      shown.data);
        ck_assert_msg(planlatch_text_equal(buffer_text(&bold), buffer_text(&writing.bold)),
                      "%s\nhas in bold\n%s", plan, buffer_text(&bold).data);
    }
}
END_TEST

START_TEST(a_jumble_of_syntax_loses_nothing_but_markup) {
    /* clang-format off */
    static const char *const syntax[] = {
        "\n", "\n", "\n", "\n\n", "\n  ", "\n    ", "\n- ", "\n> ", "\n1. ", "\n# ", " ", " ", "\t",
        "- ", "+ ", "* ", "> ", ">", "3) ", "`", "``", "\n```", "\n~~~", "*", "**", "***", "[", "]",
        "](", ")", "](a.b)", "a.b", "]: ", "|", "\n|-|-|\n", "\n-|-\n", "\n:-\n", "\n---", "\n=",
        "\\", "\r", "\r\n", "5", "-",
    };
    /* clang-format on */
    uint64_t seed = 1;
    for (int round = 0; round < 4000; round++) {
        AUTO_BUFFER struct buffer plan = {0};
        for (unsigned left = 1 + random_below(&seed, 30); left > 0; left--) {
            unsigned kind = random_below(&seed, 6);
            buffer_add_string(&plan, kind == 0   ? PICK(&seed, words)
                                     : kind == 1 ? PICK(&seed, signs)
                                                 : PICK(&seed, syntax));
        }
        json_auto_t *document = document_of(buffer_text(&plan));
        check_fidelity(plan.data, document, LAYOUT_COLUMNS_MIN + round % 60);
    }
}
END_TEST

/* What Markdown's own output makes of each. */
static const struct {
    const char *plan, *shown;
} changed[] = {
    {"/srv/*/cache/*", "/srv//cache/"},
    {"__init__", "init"},
    {"a\\.b", "a.b"},
    {"a*b*c", "abc"},
    {"7. a", "3. a"},
    {"- 5", "5"},
    {"> 5", "5"},
    {"a | b", "a b"},
    {"[a](1.md)", "a"},
    {"1 2", "2 1"},
    {"a", "a b"},
};

START_TEST(the_check_notices_a_change) {
    const json_t *document =
        keep_json(json_pack("{s[{ss si si s[{ss}]}]}", "blocks", "kind", "paragraph", "start", 1,
                            "end", 1, "spans", "text", changed[_i].shown));
    AUTO_FREE char *wrong = fidelity_of_document(planlatch_text_of(changed[_i].plan), document);
    ck_assert_ptr_nonnull(wrong);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_plan_shows_exactly_what_its_writer_meant);
    tcase_add_test(tests, a_jumble_of_syntax_loses_nothing_but_markup);
    ADD_TABLE(tests, the_check_notices_a_change, changed);
}
