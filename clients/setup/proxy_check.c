#include "proxy_check.h"

#include "proto/fields.h"
#include "proto/support/alloc.h"

#include <curl/curl.h>
#include <string.h>

#define TIMEOUT_MS 5000L
#define REPLY_BYTES_MAX 4096

static CURL *request_new(const char *origin, const char *path) {
    AUTO_FREE char *url = alloc_format("%s%s", origin, path);
    CURL *curl = alloc_check(curl_easy_init());
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    /* As a browser does, since a proxy that compresses may hold events back. */
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    /* As the curl command does, for a proxy whose certificate is from the user's own authority. */
    if (getenv("SSL_CERT_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
    return curl;
}

/* The server's greeting, or NULL. */
static json_t *hello(const char *origin, CURLcode *code) {
    char reply[REPLY_BYTES_MAX + 1] = "";
    FILE *into = alloc_check(fmemopen(reply, REPLY_BYTES_MAX, "w"));
    CURL *curl = request_new(origin, "/hello");
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, into);
    *code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    fclose(into);
    return json_loads(reply, 0, NULL);
}

/* Taking nothing ends the transfer, which the server would keep open. */
static size_t on_first_bytes(const char *bytes, size_t size, size_t count, void *has_come) {
    *(bool *)has_come = size * count >= strlen("data:") && !memcmp(bytes, "data:", strlen("data:"));
    return 0;
}

static bool events_come_through(const char *origin) {
    bool has_come = false;
    CURL *curl = request_new(origin, "/hello/events");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_first_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &has_come);
    curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return has_come;
}

struct proxy_finding proxy_check(const struct page_address *address) {
    CURLcode code;
    AUTO_FREE char *own_origin = alloc_format("http://127.0.0.1:%d", address->port);
    json_auto_t *direct = hello(own_origin, &code);
    if (!json_object_get(direct, "challenge"))
        return (struct proxy_finding){"planlatch web is not running",
                                      "start 'planlatch web --url URL', or its unit"};
    json_auto_t *proxied = hello(address->url, &code);
    if (code != CURLE_OK)
        return (struct proxy_finding){curl_easy_strerror(code),
                                      "check that the proxy runs, and has a trusted certificate"};
    if (!json_equal(json_object_get(proxied, "challenge"), json_object_get(direct, "challenge")))
        return (struct proxy_finding){
            "the proxy does not lead to this planlatch web",
            address->has_proxy_socket
                ? "point it at the --proxy-socket, and let its user enter that folder"
                : "point it at the page's port, and let it pass Host on unchanged"};
    if (!fields_is(proxied, "way", "proxy"))
        return (struct proxy_finding){"the proxy changes the Host header",
                                      "let it pass Host on unchanged"};
    if (!events_come_through(address->url))
        return (struct proxy_finding){"live events do not come through the proxy",
                                      "turn off its buffering and compression for this site"};
    return (struct proxy_finding){"reached through the proxy, with live events", NULL};
}
