#include "bench.h"

#include "clients/base/text/buffer.h"

#define ROUNDS 5
#define FILE_BYTES 100000000
#define GIGABYTE "frames frames frames frames frames frames frames frames frames frames"

/* As a session streams them: many small deltas, and now and then a message with a long text. */
static void write_frames(void) {
    static const char ids[] =
        "\"parent_tool_use_id\":null,\"session_id\":\"b3eebec9-1e87-4e66-bbf0-8c93019cbda4\","
        "\"uuid\":\"fba00932-93bf-4d06-96be-55d34a7ce44b\"";
    AUTO_BUFFER struct buffer frames = {0};
    for (size_t i = 0; frames.length < FILE_BYTES; i++) {
        AUTO_FREE char *text = plan_literal(i % 10 ? 40 : 500 + i % 97 * 100);
        if (i % 10)
            buffer_add_format(&frames,
                              "{\"type\":\"stream_event\",\"event\":{\"type\":\"content_block_"
                              "delta\",\"delta\":{\"text\":%s}},%s}\n",
                              text, ids);
        else
            buffer_add_format(&frames,
                              "{\"type\":\"assistant\",\"message\":{\"content\":[{\"type\":"
                              "\"text\",\"text\":%s}]},%s}\n",
                              text, ids);
    }
    write_file("frames", frames.data);
}

void bench_pipes(void) {
    static const char *const pipelines[] = {
        "cat " GIGABYTE " | cat | cat",
        "cat " GIGABYTE " | planlatch tap | cat",
        "planlatch run -- cat " GIGABYTE " | cat",
    };
    write_frames();
    struct samples times[COUNT_OF(pipelines)] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
            double started = now_us();
            process_wait(
                process_start((const char *[]){"sh", "-c", pipelines[i], NULL}, "/dev/null"));
            samples_add(&times[i], now_us() - started);
        }
    }
    report_baseline("1 GB of frames through cat", &times[0]);
    report_ratio("  through tap", &times[1], &times[0], 2);
    report_ratio("  through run", &times[2], &times[0], 2);
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        free(times[i].values);
}
