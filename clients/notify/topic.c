#include "topic.h"

#include "clients/base/system/file.h"
#include "proto/support/alloc.h"

#include <curl/curl.h>
#include <string.h>

#define FILE_BYTES_MAX ((size_t)1 << 20)
#define TIMEOUT_MS 10000L

static bool names_topic(const char *text) {
    CURLU *url = alloc_check(curl_url());
    char *scheme = NULL, *path = NULL;
    bool ok = !curl_url_set(url, CURLUPART_URL, text, 0) &&
              !curl_url_get(url, CURLUPART_SCHEME, &scheme, 0) &&
              !curl_url_get(url, CURLUPART_PATH, &path, 0) &&
              (strcmp(scheme, "https") == 0 || strcmp(scheme, "http") == 0) && strlen(path) > 1;
    curl_free(scheme);
    curl_free(path);
    curl_url_cleanup(url);
    return ok;
}

static bool read_file(struct topic *topic, const char *path, struct planlatch_error *error) {
    AUTO_CONTENTS struct file_contents contents = {0};
    if (!file_read(path, FILE_BYTES_MAX, &contents, error))
        return false;
    if (memchr(contents.data, '\0', contents.length))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS, "%s is not UTF-8 text", path);
    int number = 0;
    for (struct planlatch_text line, rest = file_text(&contents);
         planlatch_text_next_line(&rest, &line);) {
        number++;
        line = planlatch_text_trim(line);
        if (!line.length || line.data[0] == '#')
            continue;
        char **value = topic->url ? &topic->token : &topic->url;
        if (*value || strcspn(line.data, " \t\r") < line.length)
            return planlatch_fail(
                error, PLANLATCH_ERROR_INVALID_PARAMS,
                "%s, line %d: the file takes only the topic's URL, and a token on the next line",
                path, number);
        *value = alloc_string(line);
    }
    return true;
}

bool topic_open(struct topic *topic, const char *given, struct planlatch_error *error) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    *topic = (struct topic){.url = *given == '@' ? NULL : alloc_format("%s", given)};
    if (*given == '@' && !read_file(topic, given + 1, error))
        return false;
    if (!topic->url || !names_topic(topic->url))
        return planlatch_fail(error, PLANLATCH_ERROR_INVALID_PARAMS,
                              "%s needs a topic's URL, such as https://ntfy.sh/TOPIC",
                              *given == '@' ? given + 1 : "--ntfy");
    return true;
}

void topic_deinit(struct topic *topic) {
    free(topic->url);
    free(topic->token);
}

static size_t ignore_reply(const char *bytes, size_t size, size_t count, void *context) {
    (void)bytes, (void)context;
    return size * count;
}

static struct curl_slist *with_header(struct curl_slist *headers, const char *start,
                                      const char *value) {
    if (!value)
        return headers;
    AUTO_FREE char *header = alloc_format("%s%s", start, value);
    return alloc_check(curl_slist_append(headers, header));
}

bool topic_publish(const struct topic *topic, const char *message, const char *link,
                   struct planlatch_error *error) {
    struct curl_slist *headers = with_header(NULL, "Title: ", "planlatch");
    headers = with_header(headers, "Content-Type: ", "text/plain; charset=utf-8");
    headers = with_header(headers, "Click: ", link);
    headers = with_header(headers, "Authorization: Bearer ", topic->token);
    CURL *curl = alloc_check(curl_easy_init());
    curl_easy_setopt(curl, CURLOPT_URL, topic->url);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, message);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, ignore_reply);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, TIMEOUT_MS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    CURLcode code = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    if (code != CURLE_OK)
        return planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "%s", curl_easy_strerror(code));
    return status / 100 == 2 ||
           planlatch_fail(error, PLANLATCH_ERROR_UNREACHABLE, "the server answered %ld%s", status,
                          status == 401 || status == 403 ? "; check the token" : "");
}
