/* What every suite shares. JSON in tests is written with ' for ", so that it reads. */
#pragma once

#include "proto/support/alloc.h"
#include <check.h>
#include <planlatch/planlatch.h>
#include <string.h>

/* Each suite defines this, and main calls it. */
void add_tests(TCase *tests);

/* Runs a test once for each row of a table, with the row's index in _i. */
#define ADD_TABLE(tests, test, table) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(table))

/* What these give lasts until the test ends. The first two take over their argument. */
json_t *keep_json(json_t *json);
char *keep_string(char *string);
json_t *parsed(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *repeated(const char *piece, size_t count);

#define FORMATTED(...) keep_string(alloc_format(__VA_ARGS__))

/* A string literal as text, with any NUL that it holds. */
#define LITERAL(string) ((struct planlatch_text){string, sizeof(string) - 1})

/* The same sequence from the same seed, on every machine. */
unsigned random_below(uint64_t *seed, unsigned bound);

#define ASSERT_OK(call, error) ck_assert_msg((call), "%s: %s", #call, (error).message)
#define ASSERT_ERROR(error, code, mention) assert_error(&(error), code, mention, __FILE__, __LINE__)
#define ASSERT_TEXT(text, expected) ck_assert_str_eq(keep_string(alloc_string(text)), expected)
#define ASSERT_JSON(json, expected) assert_json(json, parsed("%s", expected), __FILE__, __LINE__)

/* Compares only the members that are named; null stands for one that must be absent. */
#define ASSERT_MEMBERS(json, expected) assert_members(json, expected, __FILE__, __LINE__)

void assert_error(const struct planlatch_error *error, int code, const char *mention,
                  const char *file, int line);
void assert_json(const json_t *json, const json_t *expected, const char *file, int line);
void assert_members(const json_t *json, const char *expected, const char *file, int line);
