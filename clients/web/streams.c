#include "streams.h"

#include "clients/base/buffer.h"
#include "proto/support/alloc.h"
#include "reply.h"

#include <string.h>
#include <utlist.h>

#define BACKLOG_MAX ((size_t)2 << 20)
#define BLOCK_SIZE 16384

struct stream {
    struct streams *owner;
    struct MHD_Connection *connection;
    struct buffer output;
    size_t sent, limit;
    bool suspended, ended;
    struct stream *prev, *next;
};

static ssize_t stream_read(void *context, uint64_t position, char *block, size_t size) {
    (void)position;
    struct stream *stream = context;
    if (stream->ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    size_t left = stream->output.length - stream->sent;
    if (!left) {
        buffer_deinit(&stream->output);
        stream->output = (struct buffer){0};
        stream->sent = 0;
        stream->suspended = true;
        MHD_suspend_connection(stream->connection);
        return 0;
    }
    size = size < left ? size : left;
    memcpy(block, stream->output.data + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

static void stream_free(void *context) {
    struct stream *stream = context;
    DL_DELETE(stream->owner->all, stream);
    buffer_deinit(&stream->output);
    free(stream);
}

static void stream_wake(struct stream *stream) {
    if (!stream->suspended)
        return;
    stream->suspended = false;
    MHD_resume_connection(stream->connection);
    uv_async_send(stream->owner->run_server);
}

static char *frame_of(json_t *event) {
    AUTO_FREE char *json = alloc_check(json_dumps(event, JSON_COMPACT));
    json_decref(event);
    return alloc_format("data: %s\n\n", json);
}

enum MHD_Result streams_open(struct streams *streams, struct MHD_Connection *connection,
                             json_t *first_event) {
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    *stream = (struct stream){.owner = streams, .connection = connection};
    AUTO_FREE char *frame = frame_of(first_event);
    buffer_add_format(&stream->output, "retry: 500\n%s", frame);
    stream->limit = stream->output.length + BACKLOG_MAX;
    DL_APPEND(streams->all, stream);
    return reply_send(connection, MHD_HTTP_OK, "text/event-stream",
                      MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, stream_read,
                                                        stream, stream_free));
}

static void send_frame(struct streams *streams, struct planlatch_text frame) {
    struct stream *stream;
    DL_FOREACH (streams->all, stream) {
        stream->ended |= stream->output.length + frame.length > stream->limit;
        if (!stream->ended)
            buffer_add(&stream->output, frame);
        stream_wake(stream);
    }
}

void streams_send(struct streams *streams, json_t *event) {
    AUTO_FREE char *frame = frame_of(event);
    send_frame(streams, planlatch_text_of(frame));
}

void streams_send_heartbeat(struct streams *streams) {
    send_frame(streams, planlatch_text_of(":\n\n"));
}

void streams_end(struct streams *streams) {
    struct stream *stream;
    DL_FOREACH (streams->all, stream) {
        stream->ended = true;
        stream_wake(stream);
    }
}
