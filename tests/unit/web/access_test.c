#include "clients/web/access/access.h"
#include "tests/unit/support.h"

#define TOKEN "0123456789abcdef0123456789abcdef01234567"

static const struct access behind_proxy = {TOKEN, "https://inbox.example", WAY_FOR_BOTH};

static const struct {
    struct access_request request;
    enum caller caller;
} requests[] = {
    {{"GET", "127.0.0.1:7420", NULL, false}, CALLER_LOCAL},
    {{"HEAD", "[::1]:7420", NULL, false}, CALLER_LOCAL},
    {{"GET", "LocalHost", NULL, false}, CALLER_LOCAL},
    {{"POST", "localhost:9", "http://localhost:9", false}, CALLER_LOCAL},
    {{"GET", "inbox.example", NULL, true}, CALLER_PROXY},
    {{"POST", "Inbox.Example", "https://inbox.example", true}, CALLER_PROXY},
    {{"GET", NULL, NULL, false}, CALLER_REFUSED},
    {{"GET", "localhost.example", NULL, false}, CALLER_REFUSED},
    {{"GET", "127.0.0.1:1@example", NULL, false}, CALLER_REFUSED},
    {{"GET", "localhost:9", "http://localhost:10", false}, CALLER_REFUSED},
    {{"POST", "localhost:9", NULL, false}, CALLER_REFUSED},
    {{"POST", "localhost:9", "null", false}, CALLER_REFUSED},
    {{"GET", "localhost:9", NULL, true}, CALLER_REFUSED},
    {{"GET", "inbox.example:8443", NULL, true}, CALLER_REFUSED},
    {{"POST", "inbox.example", NULL, true}, CALLER_REFUSED},
    {{"POST", "inbox.example", "http://inbox.example", true}, CALLER_REFUSED},
    {{"POST", "inbox.example", "https://other.inbox.example", true}, CALLER_REFUSED},
};

START_TEST(the_host_and_the_origin_decide_the_caller) {
    ck_assert_int_eq(access_caller(&behind_proxy, &requests[_i].request), requests[_i].caller);
}

static const struct {
    struct access_request request;
    enum caller at_port, at_socket;
} ways[] = {
    {{"GET", "localhost", NULL, false}, CALLER_LOCAL, CALLER_PROXY},
    {{"GET", NULL, NULL, false}, CALLER_REFUSED, CALLER_PROXY},
    {{"POST", "inbox.example", "https://inbox.example", true}, CALLER_REFUSED, CALLER_PROXY},
    {{"POST", "localhost", "https://inbox.example", false}, CALLER_REFUSED, CALLER_PROXY},
    {{"POST", "localhost", "http://localhost", false}, CALLER_LOCAL, CALLER_REFUSED},
    {{"POST", "other.example", "https://other.example", true}, CALLER_REFUSED, CALLER_REFUSED},
    {{"POST", "inbox.example", NULL, true}, CALLER_REFUSED, CALLER_REFUSED},
};

START_TEST(a_socket_is_only_for_the_proxy_and_the_port_then_is_not) {
    struct access access = {TOKEN, behind_proxy.url, WAY_FOR_LOCAL};
    ck_assert_int_eq(access_caller(&access, &ways[_i].request), ways[_i].at_port);
    access.way = WAY_FOR_PROXY;
    ck_assert_int_eq(access_caller(&access, &ways[_i].request), ways[_i].at_socket);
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
    ADD_TABLE(tests, the_host_and_the_origin_decide_the_caller, requests);
    ADD_TABLE(tests, a_socket_is_only_for_the_proxy_and_the_port_then_is_not, ways);
    ADD_TABLE(tests, only_the_whole_token_gives_the_path, paths);
    ADD_TABLE(tests, an_address_is_spelled_as_a_browser_would, urls);
}
