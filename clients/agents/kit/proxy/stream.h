/* One direction of a proxy: lines, from one descriptor to another. Bytes pass as soon as they come,
 * except those of a line that the owner asks to hold back until it has seen all of it. */
#pragma once

#include "clients/base/text/buffer.h"

/* The owner decides on a line from this much of its start. */
#define STREAM_HEAD_BYTES 512

/* A longer line passes unseen. Nothing longer would fit the protocol anyway. */
#define STREAM_LINE_MAX ((size_t)20 << 20)

enum stream_hold {
    STREAM_PASS,
    STREAM_HOLD,
    STREAM_UNDECIDED, /* hold what there is, and ask again when more has come */
};

struct stream_owner {
    void *context;
    /* `whole_head` says that no more of the head will come. May be NULL, to hold nothing. */
    enum stream_hold (*decide)(void *context, struct planlatch_text head, bool whole_head);
    /* Sees every line, with its newline. Gives false to drop one that was held. */
    bool (*line)(void *context, struct planlatch_text line, bool held);
    /* Optional: a line that is held has grown too long. Gives false to drop all of it. */
    bool (*overlong)(void *context, struct planlatch_text start);
    /* Optional: the input has ended, so this is the last chance to add a line. */
    void (*end)(void *context);
};

struct stream {
    int from, to; /* -1 once closed */
    struct stream_owner owner;
    struct buffer line;    /* the unfinished line so far */
    enum stream_hold hold; /* of that line */
    bool mid_line, overlong;
    bool failed, restores_blocking;
    struct buffer output; /* not written yet, from `written` on */
    size_t written;
    struct buffer inserted; /* waiting for the end of a line that is passing */
};

void stream_deinit(struct stream *stream);

/* For an output that others share: it gets its mode back when the stream closes it. Otherwise a
 * host that writes before it reads could block both directions. */
void stream_write_without_blocking(struct stream *stream);

/* Takes bytes as if they had been read. */
void stream_feed(struct stream *stream, struct planlatch_text bytes);
void stream_end_input(struct stream *stream);

/* Adds whole lines between those that pass. */
void stream_insert(struct stream *stream, struct planlatch_text lines);
void stream_insert_new(struct stream *stream, json_t *message);

/* It reads only when it has nothing left to write, so that a slow reader slows the writer. */
bool stream_has_output(const struct stream *stream);

/* Reads or writes once, and closes each end when the other is finished. False if it would block. */
bool stream_pump(struct stream *stream);
