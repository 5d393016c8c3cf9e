#include "stream.h"

#include "clients/web/access/devices.h"
#include "proto/support/alloc.h"

#include <poll.h>
#include <string.h>

#define BLOCK_SIZE 16384
#define TRIAL_MS 10000 /* longer than doctor waits */

struct stream {
    struct events *events;
    struct event_reader reader;
    char *device_secret;
    struct buffer output;
    size_t sent;
};

static bool is_revoked(const struct stream *stream) {
    AUTO_FREE char *name = stream->device_secret ? devices_identify(stream->device_secret) : NULL;
    return stream->device_secret && !name;
}

static ssize_t stream_read(void *context, uint64_t position, char *block, size_t size) {
    (void)position;
    struct stream *stream = context;
    if (stream->sent == stream->output.length) {
        if (!events_read(stream->events, &stream->reader, &stream->output) || is_revoked(stream))
            return MHD_CONTENT_READER_END_OF_STREAM;
        stream->sent = 0;
    }
    size_t left = stream->output.length - stream->sent;
    size = size < left ? size : left;
    memcpy(block, stream->output.data + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

static void stream_free(void *context) {
    AUTO_FREE struct stream *stream = context;
    events_unsubscribe(stream->events, &stream->reader);
    buffer_deinit(&stream->output);
    free(stream->device_secret);
}

struct MHD_Response *stream_new(struct events *events, const char *device_secret) {
    /* Only a write shows that a tab has closed its stream, and such streams must not pile up. */
    events_add_beat(events);
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    stream->events = events;
    stream->device_secret = device_secret ? alloc_format("%s", device_secret) : NULL;
    events_subscribe(events, &stream->reader, &stream->output);
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, stream_read, stream,
                                             stream_free);
}

static ssize_t trial_read(void *connection, uint64_t position, char *block, size_t size) {
    static const char beat[] = "data: {\"type\":\"beat\"}\n\n";
    if (position < strlen(beat)) {
        size = size < strlen(beat) - position ? size : strlen(beat) - position;
        memcpy(block, beat + position, size);
        return (ssize_t)size;
    }
    /* It wakes when the reader leaves, the server stops, or a newer connection pushes it out. */
    int fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, TRIAL_MS);
    return MHD_CONTENT_READER_END_OF_STREAM;
}

struct MHD_Response *stream_new_trial(struct MHD_Connection *connection) {
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, trial_read, connection,
                                             NULL);
}
