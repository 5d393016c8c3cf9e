// What the stand-in models share: a loopback server, and a log of what the model was told.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { text } from "node:stream/consumers";
import { until } from "../support/until.mjs";

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  500: "api_error",
};

function fail(response, { status, headers }) {
  response
    .writeHead(status, { "content-type": "application/json", ...headers })
    .end(JSON.stringify({ error: { type: ERROR_TYPES[status], message: "API-FAILED" } }));
}

export class StandIn {
  /** One entry a model call: `model`, `told` (the text since its last reply) and `after` (its last step). */
  calls = [];

  /** While this is set, a request that holds it gets an error that no agent retries. */
  failsOn;

  /** While this is {status, headers?}, every request gets that error. */
  failure;
  failures = 0;

  /** What it ends a turn with. */
  lastWords = "TURN-ENDED";

  async listen(world) {
    assert.deepEqual(
      Object.keys(networkInterfaces()),
      ["lo"],
      "run agents through tests/support/offline",
    );
    const server = createServer(async (request, response) => {
      const body = await text(request).catch(() => "");
      const failure = this.failsOn && body.includes(this.failsOn) ? { status: 400 } : this.failure;
      if (body && failure) this.failures++;
      if (body && failure) fail(response, failure);
      else if (body) this.reply(JSON.parse(body), response, request.url);
      else response.end('{"data":[]}');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    world.defer(() => {
      server.close();
      server.closeAllConnections();
    });
    this.url = `http://127.0.0.1:${server.address().port}`;
    return this;
  }

  /** Waits for the nth call (from 0) that follows a step of the model's own. */
  after(step, nth = 0) {
    return until(
      () => this.calls.filter((call) => call.after === step)[nth],
      () =>
        JSON.stringify(
          this.calls.map((call) => ({ ...call, told: call.told.slice(-400) })),
          null,
          1,
        ),
    );
  }
}
