#include "clients/web/access/access.h"
#include "tests/unit/support.h"

#define TOKEN "0123456789abcdef0123456789abcdef01234567"

static const struct access behind_proxy = {TOKEN, "https://inbox.example"};

static const struct {
    struct access_request request;
    enum way way;
} requests[] = {
    {{"GET", "127.0.0.1:7420", NULL, false}, WAY_LOCAL},
    {{"HEAD", "[::1]:7420", NULL, false}, WAY_LOCAL},
    {{"GET", "LocalHost", NULL, false}, WAY_LOCAL},
    {{"POST", "localhost:9", "http://localhost:9", false}, WAY_LOCAL},
    {{"GET", "inbox.example", NULL, true}, WAY_PROXY},
    {{"POST", "Inbox.Example", "https://inbox.example", true}, WAY_PROXY},
    {{"GET", NULL, NULL, false}, WAY_REFUSED},
    {{"GET", "localhost.example", NULL, false}, WAY_REFUSED},
    {{"GET", "127.0.0.1:1@example", NULL, false}, WAY_REFUSED},
    {{"GET", "localhost:9", "http://localhost:10", false}, WAY_REFUSED},
    {{"POST", "localhost:9", NULL, false}, WAY_REFUSED},
    {{"POST", "localhost:9", "null", false}, WAY_REFUSED},
    {{"GET", "localhost:9", NULL, true}, WAY_REFUSED},
    {{"GET", "inbox.example:8443", NULL, true}, WAY_REFUSED},
    {{"POST", "inbox.example", NULL, true}, WAY_REFUSED},
    {{"POST", "inbox.example", "http://inbox.example", true}, WAY_REFUSED},
    {{"POST", "inbox.example", "https://other.inbox.example", true}, WAY_REFUSED},
};

START_TEST(the_host_and_the_origin_decide_the_way) {
    ck_assert_int_eq(access_way(&behind_proxy, &requests[_i].request), requests[_i].way);
}

static const struct {
    const char *path, *rest;
} paths[] = {
    {"/" TOKEN "/main.js", "main.js"},
    {"/" TOKEN, ""},
    {"/", NULL},
    {"/" TOKEN "0/", NULL},
    {"/1123456789abcdef0123456789abcdef01234567/", NULL},
    {"/0123456789abcdef0123456789abcdef01234568/", NULL},
};

START_TEST(only_the_whole_token_gives_the_path) {
    ck_assert_pstr_eq(access_past_token(&behind_proxy, paths[_i].path), paths[_i].rest);
}

static const struct {
    const char *typed, *url;
} urls[] = {
    {" HTTPS://Inbox.Example:443/\r\n", "https://inbox.example"},
    {"https://inbox.example:8443", "https://inbox.example:8443"},
    {"http://inbox.example", NULL},
    {"inbox.example", NULL},
    {"https://", NULL},
    {"https://inbox.example/plans", NULL},
    {"https://me@inbox.example", NULL},
};

START_TEST(an_address_is_spelled_as_a_browser_would) {
    struct planlatch_error error;
    AUTO_FREE char *url = access_read_url(urls[_i].typed, &error);
    ck_assert_pstr_eq(url, urls[_i].url);
    if (!url)
        ASSERT_ERROR(error, PLANLATCH_ERROR_INVALID_PARAMS, "https://");
}

void add_tests(TCase *tests) {
    ADD_TABLE(tests, the_host_and_the_origin_decide_the_way, requests);
    ADD_TABLE(tests, only_the_whole_token_gives_the_path, paths);
    ADD_TABLE(tests, an_address_is_spelled_as_a_browser_would, urls);
}
