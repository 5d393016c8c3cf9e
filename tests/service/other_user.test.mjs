import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { scenario } from "../support/world.mjs";

const nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];

scenario(
  "the control socket refuses another user, even with its permissions opened",
  async (world) => {
    for (let path = world.agentSocket; path !== "/tmp"; path = dirname(path))
      chmodSync(path, 0o777);
    chmodSync(world.socket, 0o777);
    const socat = (path, mode) => [...nobody, "socat", mode, `UNIX-CONNECT:${path}`, "-"];
    assert.equal(JSON.parse(await world.output(socat(world.socket, "-u"))).error.code, -32001);
    const input = '{"jsonrpc":"2.0","id":1,"method":"daemon.status"}\n';
    assert.equal(
      JSON.parse(await world.output(socat(world.agentSocket, "-t30"), { input })).result.protocol,
      1,
    );
  },
);
