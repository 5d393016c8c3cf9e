#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <utlist.h>

struct kept {
    json_t *json;
    char *string;
    struct kept *next;
};

static struct kept *all_kept;

static struct kept *add_kept(void) {
    struct kept *kept = alloc_zeroed(1, sizeof *kept);
    LL_PREPEND(all_kept, kept);
    return kept;
}

/* Lets go of everything, so that LeakSanitizer sees a reference that the product held on to. */
static void release_kept(void) {
    while (all_kept) {
        AUTO_FREE struct kept *kept = all_kept;
        all_kept = kept->next;
        json_decref(kept->json);
        free(kept->string);
    }
}

json_t *keep_json(json_t *json) {
    return add_kept()->json = json;
}

char *keep_string(char *string) {
    return add_kept()->string = string;
}

json_t *parsed(const char *format, ...) {
    AUTO_FREE char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';

    json_error_t cause;
    json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, &cause);
    ck_assert_msg(json, "the test's own JSON is bad: %s: %.200s", cause.text, text);
    return keep_json(json);
}

char *repeated(const char *piece, size_t count) {
    size_t length = strlen(piece);
    char *string = alloc_zeroed(length * count + 1, 1);
    for (size_t i = 0; i < length * count; i++)
        string[i] = piece[i % length];
    return keep_string(string);
}

unsigned random_below(uint64_t *seed, unsigned bound) {
    /* A linear congruential generator, whose high bits are the good ones. */
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*seed >> 33) % bound;
}

void assert_error(const struct planlatch_error *error, int code, const char *mention,
                  const char *file, int line) {
    ck_assert_msg(error->code == code && strstr(error->message, mention),
                  "%s:%d: expected error %d about \"%s\", got %d: %s", basename(file), line, code,
                  mention, error->code, error->message);
}

static const char *dumped(const json_t *json) {
    return json ? keep_string(json_dumps(json, JSON_ENCODE_ANY | JSON_SORT_KEYS)) : "nothing";
}

void assert_json(const json_t *json, const json_t *expected, const char *file, int line) {
    ck_assert_msg(json_equal(json, expected), "%s:%d: expected %.1500s, got %.1500s",
                  basename(file), line, dumped(expected), dumped(json));
}

void assert_members(const json_t *json, const char *expected, const char *file, int line) {
    ck_assert_msg(json_is_object(json), "%s:%d: got %.200s", basename(file), line, dumped(json));
    json_t *members = parsed("%s", expected), *value;
    const char *name;
    json_object_foreach (members, name, value) {
        const json_t *member = json_object_get(json, name);
        ck_assert_msg(json_is_null(value) ? !member : json_equal(member, value),
                      "%s:%d: expected %s to be %.1500s, got %.1500s", basename(file), line, name,
                      dumped(value), dumped(member));
    }
}

int main(void) {
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 0); /* a slow machine is no failure, and CTest ends a hang */
    tcase_add_checked_fixture(tests, NULL, release_kept);
    add_tests(tests);

    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
