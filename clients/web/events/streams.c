#include "streams.h"

#include "clients/web/access/devices.h"
#include "clients/web/http/reply.h"
#include "proto/support/alloc.h"

#include <string.h>
#include <utlist.h>

#define BACKLOG_MAX ((size_t)2 << 20)
#define BLOCK_SIZE 16384

struct stream {
    struct streams *owner;
    struct MHD_Connection *connection;
    uv_poll_t hang_up; /* libmicrohttpd does not watch a connection that is suspended */
    char *device_secret;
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

static void on_closed(uv_handle_t *hang_up) {
    AUTO_FREE struct stream *stream = hang_up->data;
    buffer_deinit(&stream->output);
    free(stream->device_secret);
}

static void stream_free(void *context) {
    struct stream *stream = context;
    DL_DELETE(stream->owner->all, stream);
    uv_close((uv_handle_t *)&stream->hang_up, on_closed);
}

static void stream_wake(struct stream *stream) {
    if (!stream->suspended)
        return;
    stream->suspended = false;
    MHD_resume_connection(stream->connection);
}

static void stream_end(struct stream *stream) {
    uv_poll_stop(&stream->hang_up);
    stream->ended = true;
    stream_wake(stream);
}

static void on_hang_up(uv_poll_t *hang_up, int status, int events) {
    (void)status, (void)events;
    struct stream *stream = hang_up->data;
    stream_end(stream);
    uv_async_send(stream->owner->run_server);
}

static void send_to_all(struct streams *streams, const char *string) {
    struct planlatch_text text = planlatch_text_of(string);
    if (!text.length)
        return;
    struct stream *stream;
    DL_FOREACH (streams->all, stream) {
        stream->ended |= stream->output.length + text.length > stream->limit;
        if (!stream->ended)
            buffer_add(&stream->output, text);
        stream_wake(stream);
    }
}

enum MHD_Result streams_open(struct streams *streams, struct MHD_Connection *connection,
                             const char *device_secret) {
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    *stream = (struct stream){.owner = streams, .connection = connection, .hang_up.data = stream};
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (uv_poll_init(streams->loop, &stream->hang_up, fd) < 0) {
        free(stream);
        return MHD_NO;
    }
    uv_poll_start(&stream->hang_up, UV_DISCONNECT, on_hang_up);
    stream->device_secret = device_secret ? alloc_format("%s", device_secret) : NULL;
    buffer_add_string(&stream->output, "retry: 500\n");
    AUTO_FREE char *earlier = events_take(streams->events, &stream->output);
    send_to_all(streams, earlier);
    stream->limit = stream->output.length + BACKLOG_MAX;
    DL_APPEND(streams->all, stream);
    return reply_send(connection, MHD_HTTP_OK, "text/event-stream",
                      MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, stream_read,
                                                        stream, stream_free));
}

void streams_send_events(struct streams *streams) {
    AUTO_FREE char *events = events_take(streams->events, NULL);
    send_to_all(streams, events);
}

void streams_end_unpaired(struct streams *streams) {
    struct stream *stream;
    DL_FOREACH (streams->all, stream) {
        AUTO_FREE char *name =
            stream->device_secret ? devices_identify(stream->device_secret) : NULL;
        if (stream->device_secret && !name)
            stream_end(stream);
    }
}

void streams_send_heartbeat(struct streams *streams) {
    send_to_all(streams, "event: beat\ndata: {\"type\":\"beat\"}\n\n:\n\n");
}

void streams_end(struct streams *streams) {
    struct stream *stream;
    DL_FOREACH (streams->all, stream)
        stream_end(stream);
}
