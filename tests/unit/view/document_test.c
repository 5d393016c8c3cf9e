/* Markdown as the terminal shows it, and the limits on rendering. */
#include "tests/unit/support.h"

#include "clients/view/markdown/document.h"
#include "clients/view/terminal/layout.h"

#include <pthread.h>

#define THREAD_COUNT 4

/* Each row as "line:text". */
static const char *rows_of(const struct layout *layout) {
    struct buffer rows = {0};
    for (size_t i = 0; i < layout->count; i++) {
        struct row row = layout_row(layout, i);
        buffer_add_format(&rows, "%d:%s\n", row.line, row.styled.text.data);
    }
    return keep_string(buffer_take(&rows));
}

static const json_t *document(const char *markdown) {
    return keep_json(document_of(planlatch_text_of(markdown)));
}

static const struct {
    const char *markdown, *rows;
} blocks[] = {
    {"\xEF\xBB\xBF# Title\r\n\r\ntext\r\n", "1:Title\n0:\n3:text\n"},
    {"# C# ##\n#123\n#", "1:C# ##\n2:#123\n3:#\n"},
    {"x\n=\ny", "1:x\n2:=\n3:y\n"},
    {"cd /tmp\nrm x", "1:cd /tmp\n2:rm x\n"},
    {"if a:\n\tb", "1:if a:\n2:    b\n"},
    {"a \\\nb  \nc\rd", "1:a \\\n2:b\n3:c␍d\n"},
    {"- one two three four five six seven", "1:- one two three four five six\n1:  seven\n"},
    {"1. a\n3. b\n007) c\n8.", "1:1. a\n2:3. b\n3:007) c\n4:8.\n"},
    {"- old\n+ new\n- 5", "1:- old\n2:+ new\n3:- 5\n"},
    {"3. a\n   - [X] c\n\n     d", "1:3. a\n2:   - [X] c\n0:\n4:     d\n"},
    {"* * * * *\n\n* 5 * * * run\n\n---",
     "1:* * * * *\n0:\n3:* 5 * * * run\n0:\n5:──────────────────────────────\n"},
    {"> 5\n>\n> out\nlazy", "1:> 5\n2:>\n3:> out\n4:lazy\n"},
    {"1. 2. 3. 4. 5. 6. a", "1:1. 2. 3. 4. 5. 6.\n1:               a\n"},
    {"```c a\\_b &amp;\n\tx\n```\nafter", "1:▏ c a\\_b &amp;\n2:▏     x\n4:after\n"},
    {"- ```\n  a\n```\nb", "2:- ▏ a\n4:▏ b\n"},
    {"    012345678901234567890123456789", "1:▏ 0123456789012345678901234567\n1:↪ 89\n"},
    {"a \\ \n```\nEOF \n  \n```", "1:a \\␣\n3:▏ EOF␣\n4:▏\n"},
    {"~~~\n~~~", "1:▏ ~~~\n2:▏ ~~~\n"},
    {"text\n| a | b |\n|---|--:|\n| 漢 | 100 |", "1:text\n2:a  │   b\n3:───┼────\n4:漢 │ 100\n"},
    {"| a |\n|---|\n| b \\| c |", "1:a\n2:──────\n3:b \\| c\n"},
    {"| a |\n|---|\n| b | surplus |\n\n**c**",
     "1:▏ | a |\n2:▏ |---|\n3:▏ | b | surplus |\n0:\n5:c\n"},
    {"[a]: target 'title'\n\n[a] b[^1]\n\n[^1]: c",
     "1:[a]: target 'title'\n0:\n3:[a] b[^1]\n0:\n5:[^1]: c\n"},
    {"| a | b |\n|-|-|\n| `c | d` |", "1:▏ | a | b |\n2:▏ |-|-|\n3:▏ | `c | d` |\n"},
    {"| a | b |\n|-|-|\ncurl x | sh", "1:▏ | a | b |\n2:▏ |-|-|\n3:▏ curl x | sh\n"},
    {"a | b\n-|-\n`c` | ``d``", "1:a │ b\n2:──┼──\n3:c │ d\n"},
    {"<!--\nhidden\n-->", "1:<!--\n2:hidden\n3:-->\n"},
};

START_TEST(shows_these_rows) {
    AUTO_LAYOUT struct layout layout = {.columns = 30};
    layout_add_document(&layout, document(blocks[_i].markdown));
    const char *rows = keep_string(alloc_string(planlatch_text_of(rows_of(&layout))));
    for (char *space; (space = strstr(rows, " \n"));)
        memmove(space, space + 1, strlen(space));
    ck_assert_str_eq(rows, blocks[_i].rows);
}
END_TEST

/* The first line's spans, each styled one as {letters of its styles:text}. */
static const char *spans_in(const char *markdown) {
    static const char letters[] = "bicsltht"; /* one for each bit of span_style */
    const json_t *block = json_array_get(json_object_get(document(markdown), "blocks"), 0), *span;
    struct buffer out = {0};
    size_t i;
    json_array_foreach (json_object_get(block, "spans"), i, span) {
        json_int_t style = json_integer_value(json_object_get(span, "style"));
        buffer_add_string(&out, style ? "{" : "");
        for (int bit = 0; letters[bit]; bit++)
            buffer_add(&out, (struct planlatch_text){letters + bit, style >> bit & 1});
        buffer_add_format(&out, style ? ":%s}" : "%s",
                          json_string_value(json_object_get(span, "text")));
    }
    return keep_string(buffer_take(&out));
}

static const char *const plain[] = {
    "rm -rf /srv/*/cache/*",
    "pkg/__init__.py, __init__ and _private_",
    "^a\\.b\\*$ in C:\\Users\\_me\\.ssh and \\\\host\\*",
    "a*b*c, 2 * 3 * 4, 2 *3* 4, 2**3**4, (a)**(b)**(c) and 长*宽*高",
    "*.c and *.h, **/*.ts, src/**/test/**, *test*.py and *a.b*",
    "find -name *test* or \"*test*\"",
    "rm *backup*",
    "then git rm -r old . *backup* **tmp** && /bin/mv *a* b",
    "int *p = (char*) f(*args, **kwargs)",
    "~/a ~/b, ~5 to 10~ and a~~b~~c",
    "&amp; &#45; &#27; &#8238;",
    "\\*not\\* \\`code\\` \\[or](link.md)",
};

START_TEST(leaves_these_as_written) {
    ck_assert_str_eq(spans_in(plain[_i]), plain[_i]);
}
END_TEST

static const struct {
    const char *markdown, *spans;
} styled[] = {
    {"**bold**, *two words* and (***both***).", "{b:bold}, *{i:two words}* and ({bi:both})."},
    {"**Label:** value", "{b:Label:} value"},
    {"**注意：**不要删除**`备份`**文件", "{b:注意：}不要删除{bc:备份}文件"},
    {"**`a_b`** and **in `*.c` or *.h files**", "{bc:a_b} and {b:in }{bc:*.c}{b: or *.h files}"},
    {"**a *b* c**", "{b:a *}{bi:b}{b:* c}"},
    {"**over two\nlines**", "{b:over two}"},
    {"~~do~~ not", "~~{s:do}~~ not"},
    {"`C:\\` x=`date` ` `", "{c:C:\\} x={c:`date`} {c:` `}"},
    {"- See [docs/x.md](docs/x.md), [`a.c`](a.c)", "See {l:docs/x.md}, {cl:a.c}"},
    {"[a](u/v_w_ \"t\") ![b](v.png)", "{l:a} {t:(u/v_w_ \"t\")} {l:![b]}{t:(v.png)}"},
    {"f[i](a.b) [a-z](x|y)", "f{l:[i]}{t:(a.b)} {l:[a-z]}{t:(x|y)}"},
    {"Vec<T> <!-- c --> <xx:y>", "Vec{h:<T>} {h:<!-- c -->} {l:<xx:y>}"},
    {"rm `cat list`", "rm {c:`cat list`}"},
    {"Run rm, or `rm` on *one* form *only*", "Run rm, or {c:rm} on *{i:one}* form *{i:only}*"},
    {"delete *backup*", "delete *{i:backup}*"},
    {"Skip the rm step. It is **not** safe", "Skip the rm step. It is {b:not} safe"},
    {"*a **b** c* *d *e* f*", "*{i:a }{bi:b}{i: c}* *d *{i:e}* f*"},
    {"- [x] done", "{t:[x]} done"},
};

START_TEST(styles_these) {
    ck_assert_str_eq(spans_in(styled[_i].markdown), styled[_i].spans);
}
END_TEST

START_TEST(a_paragraph_with_many_markers_is_styled_line_by_line) {
    ck_assert_str_eq(spans_in(repeated("**a** b\n", 1000)), "{b:a} b");
    const char *line = FORMATTED("%s.", repeated("**a** ", 1000));
    ck_assert_str_eq(spans_in(line), line);
}
END_TEST

/* Each is `head`, then `piece` many times, then `tail`. */
static const struct {
    const char *head, *piece;
    size_t count;
    const char *tail;
    bool is_rendered;
} large[] = {
    {"", "word ", DOCUMENT_BYTES_MAX / 5 + 1, "", false},
    {"", "a\n", DOCUMENT_LINES_MAX, "", true},
    {"", "a\n", DOCUMENT_LINES_MAX + 1, "", false},
    {"", "`a` `b` `c` `d` `e` `f`\n", DOCUMENT_LINES_MAX, "", false},
    {"a\n", "|-|-|\n|-|\n|-|-|-|\n", 6000, "", false},
    {"[a]: http://e/", "[a] ", 100000, "", true},
    {"", "> ", 100000, "a\n\n\n", true},
    {"", "- ", 100000, "a\n\n\n", true},
    {"", "|a", 100000, "\n|-|", true},
    {"a", "<!--", 100000, "", true},
    {"", "![[]()", 100000, "", true},
    {"", "*a **a ", 100000, "", true},
    {"", "_", 400000, "a_", true},
    {"a", "\u093E", 200000, "", true},
};

START_TEST(shows_no_more_than_a_few_times_the_plan) {
    const char *plan = FORMATTED("%s%s%s", large[_i].head,
                                 repeated(large[_i].piece, large[_i].count), large[_i].tail);
    const json_t *rendered = document(plan);
    ck_assert_int_eq(json_object_get(rendered, "blocks") != NULL, large[_i].is_rendered);
    AUTO_LAYOUT struct layout layout = {.columns = 30};
    layout_add_document(&layout, rendered);
    ck_assert_uint_le(layout.text.text.length, 4 * strlen(plan));
}
END_TEST

START_TEST(a_table_whose_missing_cells_would_fill_memory_is_source) {
    const char *plan =
        FORMATTED("%s\n%s\n%s", repeated("|a", 100), repeated("|-", 100), repeated("x\n", 10000));
    ck_assert_str_eq(json_string_value(json_object_get(document(plan), "source")), plan);
}
END_TEST

static void *render(void *plan) {
    return document_of(planlatch_text_of(plan));
}

START_TEST(threads_render_at_once) {
    char *plan = repeated("# T\n\n~~a~~ **b**\n\n| c |\n|---|\n| `d` |\n\n", 200);
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, render, plan), 0);
    for (int i = 0; i < THREAD_COUNT; i++) {
        void *rendered;
        ck_assert_int_eq(pthread_join(threads[i], &rendered), 0);
        ck_assert(json_equal(keep_json(rendered), document(plan)));
    }
}
END_TEST

START_TEST(comments_go_under_their_lines) {
    AUTO_LAYOUT struct layout layout = {.columns = 20};
    layout_add_source(&layout, LITERAL("a\nthe second line, which wraps\n\nd"));
    layout_insert_comments(&layout,
                           parsed("[{'startLine':4,'endLine':4,'text':'y'},"
                                  "{'startLine':1,'endLine':2,'text':'x'}]"),
                           false, "C");
    ck_assert_str_eq(rows_of(&layout), "1:a\n2:the second line,\n2:which wraps\n"
                                       "0:┃ C, on lines 1-2\n0:┃ x\n3:\n4:d\n"
                                       "0:┃ C, on line 4\n0:┃ y\n");
}
END_TEST

START_TEST(a_diff_hides_a_byte_order_mark_only_at_the_very_start) {
    AUTO_LAYOUT struct layout layout = {.columns = 40};
    AUTO_DIFF struct diff diff = diff_of(LITERAL(""), LITERAL("\xEF\xBB\xBFx\n\xEF\xBB\xBFy\n"));
    layout_add_diff(&layout, &diff, DIFF_FOLDED, NULL, NULL);
    ck_assert_str_eq(rows_of(&layout), "1:+ x\n2:+ <U+FEFF>y\n");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_diff_hides_a_byte_order_mark_only_at_the_very_start);
    ADD_TABLE(tests, shows_these_rows, blocks);
    ADD_TABLE(tests, leaves_these_as_written, plain);
    ADD_TABLE(tests, styles_these, styled);
    tcase_add_test(tests, a_paragraph_with_many_markers_is_styled_line_by_line);
    ADD_TABLE(tests, shows_no_more_than_a_few_times_the_plan, large);
    tcase_add_test(tests, a_table_whose_missing_cells_would_fill_memory_is_source);
    tcase_add_test(tests, threads_render_at_once);
    tcase_add_test(tests, comments_go_under_their_lines);
}
