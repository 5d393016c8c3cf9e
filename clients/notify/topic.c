#include "topic.h"

#include "clients/base/system/file.h"
#include "clients/base/text/buffer.h"
#include "proto/fields.h"
#include "proto/items/digest.h"
#include "proto/support/alloc.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <string.h>

#define FILE_BYTES_MAX ((size_t)1 << 20)
#define TIMEOUT_MS 10000L
#define ACCOUNT_TIMEOUT_MS 2000L
#define REPLY_BYTES_MAX 16384
#define SEQUENCE_ID "planlatch-%" PRId64
/* ntfy's own codes for two of the causes of a 429. */
#define CODE_DAILY_QUOTA 42908
#define CODE_WRONG_TOKENS 42909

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
    json_auto_t *hash = digest_of(NULL, planlatch_text_of(topic->url));
    topic->alias = alloc_format("%.16s", json_string_value(hash));
    return true;
}

void topic_deinit(struct topic *topic) {
    free(topic->url);
    free(topic->token);
    free(topic->alias);
}

/* What is past the limit is dropped, and is no failure: the status says how it went. */
static size_t keep_reply(const char *bytes, size_t size, size_t count, void *reply) {
    if (((struct buffer *)reply)->length < REPLY_BYTES_MAX)
        buffer_add(reply, (struct planlatch_text){bytes, size * count});
    return size * count;
}

static struct curl_slist *with_header(struct curl_slist *headers, const char *start,
                                      const char *value) {
    if (!value)
        return headers;
    AUTO_FREE char *header = alloc_format("%s%s", start, value);
    return alloc_check(curl_slist_append(headers, header));
}

struct reply {
    CURLcode code;
    long status;
    json_t *body; /* NULL unless it is JSON */
};

/* Takes over the headers. It resets the handle's options, and leaves its connection open. */
static struct reply exchange(CURL *curl, const struct topic *topic, const char *url,
                             struct curl_slist *headers, long timeout_ms) {
    AUTO_BUFFER struct buffer body = {0};
    headers = with_header(headers, "Authorization: Bearer ", topic->token);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, timeout_ms);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    struct reply reply = {.code = curl_easy_perform(curl)};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_reset(curl);
    curl_slist_free_all(headers);
    reply.body = json_loads(buffer_text(&body).data, 0, NULL);
    return reply;
}

static struct reply publish(CURL *curl, const struct topic *topic,
                            const struct topic_request *request) {
    AUTO_FREE char *id = alloc_format(SEQUENCE_ID, request->push_id);
    struct curl_slist *headers = with_header(NULL, "Title: ", "planlatch");
    headers = with_header(headers, "Content-Type: ", "text/plain; charset=utf-8");
    headers = with_header(headers, "Click: ", request->link);
    headers = with_header(headers, "X-Sequence-ID: ", id);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->message);
    return exchange(curl, topic, topic->url, headers, TIMEOUT_MS);
}

/* These two keep the URL's query, which may hold its credentials. */
static struct reply withdraw(CURL *curl, const struct topic *topic, int64_t push_id) {
    int end = (int)strcspn(topic->url, "?#");
    AUTO_FREE char *url =
        alloc_format("%.*s/" SEQUENCE_ID "%s", end, topic->url, push_id, topic->url + end);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, "DELETE");
    return exchange(curl, topic, url, NULL, TIMEOUT_MS);
}

static struct reply read_account(CURL *curl, const struct topic *topic, long timeout_ms) {
    size_t end = strcspn(topic->url, "?#");
    int root = (int)((const char *)memrchr(topic->url, '/', end) - topic->url);
    AUTO_FREE char *url = alloc_format("%.*s/v1/account%s", root, topic->url, topic->url + end);
    return exchange(curl, topic, url, NULL, timeout_ms);
}

/* The server's count takes in other machines at this address, and the user's plan. */
static int64_t ask_messages_left(CURL *curl, const struct topic *topic) {
    json_auto_t *account = read_account(curl, topic, ACCOUNT_TIMEOUT_MS).body;
    const json_t *left = json_object_get(json_object_get(account, "stats"), "messages_remaining");
    return json_is_integer(left) ? json_integer_value(left) : -1;
}

/* The server's own words are left out, since they could name the topic. */
static struct topic_result result_of(const struct reply *reply) {
    json_int_t code = fields_peek_integer(reply->body, "code");
    long status = reply->status;
    struct topic_result result = {.outcome = TOPIC_REFUSED, .messages_left = -1};
    const char *hint = "; check the topic's URL";
    if (reply->code != CURLE_OK) {
        result.outcome = TOPIC_FAILED;
        planlatch_fail(&result.error, PLANLATCH_ERROR_UNREACHABLE, "%s",
                       curl_easy_strerror(reply->code));
        return result;
    }
    if (status / 100 == 2) {
        result.outcome = TOPIC_DONE;
        result.is_withdrawable = fields_peek(reply->body, "sequence_id").length;
        return result;
    }
    if (code == CODE_DAILY_QUOTA) {
        result.outcome = TOPIC_OVER_QUOTA;
        hint = ", since its daily quota is used up";
    } else if (status == 401 || status == 403 || code == CODE_WRONG_TOKENS) {
        hint = "; check the token";
    } else if (status == 408 || status == 429 || status >= 500) {
        result.outcome = TOPIC_FAILED;
        hint = status == 429 ? ", since it gets too many requests" : "";
    }
    planlatch_fail(&result.error, PLANLATCH_ERROR_UNREACHABLE, "the server answered %ld%s", status,
                   hint);
    return result;
}

struct topic_result topic_run(const struct topic *topic, const struct topic_request *request) {
    CURL *curl = alloc_check(curl_easy_init());
    struct reply reply = request->kind == TOPIC_PUSH       ? publish(curl, topic, request)
                         : request->kind == TOPIC_WITHDRAW ? withdraw(curl, topic, request->push_id)
                                                           : read_account(curl, topic, TIMEOUT_MS);
    struct topic_result result = result_of(&reply);
    if (result.outcome == TOPIC_DONE && request->kind != TOPIC_CHECK)
        result.messages_left = ask_messages_left(curl, topic);
    json_decref(reply.body);
    curl_easy_cleanup(curl);
    return result;
}
