/* The input's lines, from the editor and the agent by turns, through `planlatch acp`. With no
 * answer from the inbox, the agent must get no more choices than the editor sent. */
#include "fuzz.h"

#include "clients/agents/acp/relay.h"
#include "clients/base/system/loop.h"

#include <string.h>

static size_t count_choices(struct planlatch_text text) {
    static const char key[] = "\"optionId\":";
    size_t count = 0;
    for (size_t i = 0; i + strlen(key) <= text.length; i++)
        count += memcmp(text.data + i, key, strlen(key)) == 0;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct acp_relay relay;
    acp_relay_init(&relay, "absent.sock", true);
    struct proxy *proxy = &relay.pipes.proxy;
    struct stream *streams[] = {&proxy->to_agent, &proxy->to_host};
    REQUIRE(loop_open(&proxy->loop, NULL));
    /* Open as far as the relay can tell. They are never pumped, and so never touched. */
    streams[0]->from = streams[0]->to = streams[1]->from = streams[1]->to = INT32_MAX;
    size_t sent = 0, turn = 0;
    for (struct planlatch_text line, rest = fuzz_text(data, size);
         planlatch_text_next_line(&rest, &line); turn = !turn) {
        sent += turn ? 0 : count_choices(line);
        stream_feed(streams[turn], line);
        stream_feed(streams[turn], planlatch_text_of("\n"));
    }
    REQUIRE(count_choices(buffer_text(&proxy->to_agent.output)) <= sent);
    proxy->adapter->finish(&relay);
    loop_close(&proxy->loop);
    stream_deinit(streams[0]);
    stream_deinit(streams[1]);
    return 0;
}
