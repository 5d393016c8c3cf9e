#include "stream.h"

#include <errno.h>
#include <fcntl.h>
#include <planlatch/framing.h>
#include <string.h>

#define READ_BYTES 65536
#define KEPT_CAPACITY (4 * READ_BYTES)

void stream_deinit(struct stream *stream) {
    buffer_deinit(&stream->line);
    buffer_deinit(&stream->output);
    buffer_deinit(&stream->inserted);
}

static void empty(struct buffer *buffer) {
    if (buffer->capacity > KEPT_CAPACITY)
        buffer_deinit(buffer);
    buffer_cut(buffer, 0);
}

void stream_insert(struct stream *stream, struct planlatch_text lines) {
    bool passing = stream->mid_line && stream->hold == STREAM_PASS;
    if (stream->to >= 0)
        buffer_add(passing ? &stream->inserted : &stream->output, lines);
}

void stream_insert_new(struct stream *stream, json_t *message) {
    size_t length;
    AUTO_FREE char *line = planlatch_message_dump(message, &length);
    if (line)
        stream_insert(stream, (struct planlatch_text){line, length});
    json_decref(message);
}

static enum stream_hold decide(struct stream *stream, struct planlatch_text line, bool ended) {
    if (!stream->owner.decide)
        return STREAM_PASS;
    bool whole_head = ended || line.length >= STREAM_HEAD_BYTES;
    if (line.length > STREAM_HEAD_BYTES)
        line.length = STREAM_HEAD_BYTES;
    return stream->owner.decide(stream->owner.context, line, whole_head);
}

static void end_line(struct stream *stream, struct planlatch_text line) {
    bool held = stream->hold != STREAM_PASS;
    stream->mid_line = false;
    buffer_add(&stream->output, buffer_text(&stream->inserted));
    empty(&stream->inserted);
    if (!stream->overlong && stream->owner.line(stream->owner.context, line, held) && held)
        buffer_add(&stream->output, line);
    stream->overlong = false;
    empty(&stream->line);
}

/* A piece never goes past the end of its line. */
static void take_piece(struct stream *stream, struct planlatch_text piece, bool ends_line) {
    if (!stream->mid_line)
        stream->hold = STREAM_UNDECIDED;
    bool was_passing = stream->hold == STREAM_PASS;
    struct planlatch_text line = piece; /* a line that came whole is not copied aside */
    if (!stream->overlong && (stream->mid_line || !ends_line)) {
        buffer_add(&stream->line, piece);
        line = buffer_text(&stream->line);
    }
    stream->mid_line = true;
    if (stream->hold == STREAM_UNDECIDED)
        stream->hold = decide(stream, line, ends_line);
    if (line.length > STREAM_LINE_MAX && !stream->overlong) {
        stream->overlong = true;
        if (stream->hold != STREAM_HOLD || !stream->owner.overlong ||
            stream->owner.overlong(stream->owner.context, line))
            stream->hold = STREAM_PASS;
    }
    if (stream->hold == STREAM_PASS)
        buffer_add(&stream->output, was_passing ? piece : line);
    if (stream->overlong)
        empty(&stream->line);
    if (ends_line)
        end_line(stream, line);
}

void stream_feed(struct stream *stream, struct planlatch_text bytes) {
    while (bytes.length) {
        const char *newline = memchr(bytes.data, '\n', bytes.length);
        size_t length = newline ? (size_t)(newline - bytes.data) + 1 : bytes.length;
        take_piece(stream, (struct planlatch_text){bytes.data, length}, newline != NULL);
        bytes = (struct planlatch_text){bytes.data + length, bytes.length - length};
    }
}

bool stream_has_output(const struct stream *stream) {
    return stream->output.length > 0;
}

void stream_end_input(struct stream *stream) {
    cleanup_descriptor(&stream->from);
    stream->from = -1;
    if (stream->mid_line)
        take_piece(stream, planlatch_text_of(""), true);
    if (stream->owner.end)
        stream->owner.end(stream->owner.context);
}

void stream_write_without_blocking(struct stream *stream) {
    int flags = fcntl(stream->to, F_GETFL);
    stream->restores_blocking = !(flags & O_NONBLOCK) && !isatty(stream->to) &&
                                fcntl(stream->to, F_SETFL, flags | O_NONBLOCK) == 0;
}

static void close_output(struct stream *stream) {
    if (stream->to >= 0 && stream->restores_blocking)
        fcntl(stream->to, F_SETFL, fcntl(stream->to, F_GETFL) & ~O_NONBLOCK);
    cleanup_descriptor(&stream->to);
    stream->to = -1;
}

static bool would_block(ssize_t count) {
    return count < 0 && (errno == EAGAIN || errno == EINTR);
}

static bool write_some(struct stream *stream) {
    ssize_t count = write(stream->to, stream->output.data + stream->written,
                          stream->output.length - stream->written);
    if (would_block(count))
        return false;
    if (count < 0) {
        /* The writer should find out as it would have without us. */
        stream->failed = true;
        stream_end_input(stream);
    }
    stream->written += count < 0 ? 0 : (size_t)count;
    if (count < 0 || stream->written == stream->output.length) {
        stream->written = 0;
        empty(&stream->output);
    }
    return true;
}

static bool read_some(struct stream *stream) {
    static char bytes[READ_BYTES];
    ssize_t count = read(stream->from, bytes, sizeof bytes);
    if (would_block(count))
        return false;
    if (count > 0)
        stream_feed(stream, (struct planlatch_text){bytes, (size_t)count});
    else
        stream_end_input(stream);
    return true;
}

bool stream_pump(struct stream *stream) {
    bool moved = !stream->output.length && stream->from >= 0 && read_some(stream);
    if (stream->output.length)
        moved |= write_some(stream);
    if (stream->from < 0 && !stream->output.length)
        close_output(stream);
    return moved;
}
