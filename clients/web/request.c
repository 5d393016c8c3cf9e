#include "request.h"

#include "assets.h"
#include "proto/support/alloc.h"
#include "reply.h"

#include <assert.h>
#include <string.h>

#define API_PREFIX "api/"

struct request {
    struct services *services;
    struct MHD_Connection *connection;
    enum {
        REQUEST_READING,
        REQUEST_ON_WORKER,
        REQUEST_REPLYING
    } stage;
    struct buffer body;
    struct job job;
};

struct request *request_new(struct services *services, struct MHD_Connection *connection) {
    struct request *request = alloc_zeroed(1, sizeof *request);
    request->services = services;
    request->connection = connection;
    return request;
}

void request_free(struct request *request) {
    if (!request)
        return;
    assert(request->stage != REQUEST_ON_WORKER);
    buffer_deinit(&request->body);
    free(request->job.reply.text);
    free(request);
}

bool request_add_body(struct request *request, struct planlatch_text piece) {
    if (request->body.length + piece.length > REQUEST_BODY_MAX)
        return false;
    buffer_add(&request->body, piece);
    return true;
}

static void on_job_finished(void *owner) {
    struct request *request = owner;
    request->stage = REQUEST_REPLYING;
    MHD_resume_connection(request->connection);
    uv_async_send(&request->services->run_server);
}

static enum MHD_Result serve_call(struct request *request, const struct api_call *call) {
    if (request->stage == REQUEST_READING) {
        request->stage = REQUEST_ON_WORKER;
        request->job = (struct job){.call = call,
                                    .body = buffer_text(&request->body),
                                    .finished = on_job_finished,
                                    .owner = request};
        MHD_suspend_connection(request->connection);
        jobs_add(&request->services->jobs, &request->job);
        return MHD_YES;
    }
    assert(request->stage == REQUEST_REPLYING);
    struct api_reply reply = request->job.reply;
    if (reply.status != MHD_HTTP_OK)
        return reply_refusal(request->connection, reply.status, reply.text);
    return reply_text(request->connection, MHD_HTTP_OK, "application/json",
                      planlatch_text_of(reply.text));
}

enum MHD_Result request_serve(struct request *request, const char *method, const char *path) {
    if (strcmp(method, "POST") == 0 && strncmp(path, API_PREFIX, strlen(API_PREFIX)) == 0) {
        const struct api_call *call = api_named(path + strlen(API_PREFIX));
        if (call)
            return serve_call(request, call);
    } else if (strcmp(method, "GET") == 0) {
        if (strcmp(path, "events") == 0)
            return streams_open(&request->services->streams, request->connection);
        for (const struct asset *asset = assets; asset->name; asset++)
            if (strcmp(asset->name, *path ? path : "index.html") == 0)
                return reply_text(request->connection, MHD_HTTP_OK, asset->type, asset->content);
    }
    return reply_refusal(request->connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}
