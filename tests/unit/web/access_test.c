#include "clients/web/access.h"
#include "tests/unit/support.h"

#define TOKEN "0123456789abcdef0123456789abcdef01234567"
#define PAGE "/" TOKEN "/main.js"

static const struct access_request admitted[] = {
    {"GET", PAGE, "127.0.0.1:7420", NULL},
    {"GET", PAGE, "localhost", NULL},
    {"POST", PAGE, "localhost:9", "http://localhost:9"},
};

START_TEST(the_token_with_a_loopback_host_gives_the_path) {
    ck_assert_pstr_eq(access_admit(TOKEN, &admitted[_i]), "main.js");
}

static const struct access_request refused[] = {
    {"GET", "/", "localhost", NULL},
    {"GET", "/" TOKEN, "localhost", NULL},
    {"GET", "/" TOKEN "0/", "localhost", NULL},
    {"GET", "/1123456789abcdef0123456789abcdef01234567/", "localhost", NULL},
    {"GET", "/0123456789abcdef0123456789abcdef01234568/", "localhost", NULL},
    {"GET", PAGE, NULL, NULL},
    {"GET", PAGE, "localhost.example", NULL},
    {"GET", PAGE, "127.0.0.1:1@example", NULL},
    {"GET", PAGE, "localhost:9", "http://localhost:10"},
    {"POST", PAGE, "localhost:9", NULL},
    {"POST", PAGE, "localhost:9", "null"},
};

START_TEST(any_other_token_host_or_origin_is_refused) {
    ck_assert_ptr_null(access_admit(TOKEN, &refused[_i]));
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, the_token_with_a_loopback_host_gives_the_path, admitted);
    ADD_TABLE(tests, any_other_token_host_or_origin_is_refused, refused);
}
