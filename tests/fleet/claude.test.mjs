// The real Claude Code on a machine with a network of its own, approved from another daemon's page.
import assert from "node:assert/strict";
import { readlinkSync } from "node:fs";
import { CLAUDE, DIALOG, prepareClaude } from "../agents/claude/start.mjs";
import { Terminal } from "../support/terminal.mjs";
import { until } from "../support/until.mjs";
import { buttonNamed, feedbackField, see, useBrowser } from "../ui/browser.mjs";
import { Member, addReviewer, alone } from "./fleet.mjs";
import { startShipped } from "./nats.mjs";

const openBrowser = useBrowser();

/** A namespace with loopback alone, in which these ports lead here. Gives the way into it. */
async function ownNetwork(world, ports) {
  const holder = world.start(["unshare", "--net", "sh", "-c", "ip link set lo up; echo; exec cat"]);
  await until(() => holder.out);
  assert.notEqual(readlinkSync(`/proc/${holder.pid}/ns/net`), readlinkSync("/proc/self/ns/net"));
  const inside = ["nsenter", "--net", "--target", `${holder.pid}`];
  for (const port of ports) {
    const path = world.path(`port-${port}`);
    for (const argv of [
      ["socat", "-d", "-d", `UNIX-LISTEN:${path},fork`, `TCP:127.0.0.1:${port}`],
      [...inside, "socat", "-d", "-d", `TCP-LISTEN:${port},fork`, `UNIX-CONNECT:${path}`],
    ]) {
      const relay = world.start(argv);
      await until(() => relay.err.includes("listening on"));
    }
  }
  return inside;
}

alone("Claude Code's plan and its permission prompt are answered from afar", async (world) => {
  const { servers, urls, ca } = await startShipped(world, 3);
  const laptop = await addReviewer(world, { url: urls("laptop:of-laptop") }, "--ca", ca);
  const box = await Member.join(world);
  const { model, env } = await prepareClaude(box);
  const inside = await ownNetwork(world, [
    new URL(model.url).port,
    ...servers.map((it) => it.port),
  ]);
  const login = ["--server", urls("box1:of-box1"), "--ca", ca];
  await box.connected("share", [...login, "--name", "box1", "--trust", laptop.key], inside);
  const argv = [...inside, CLAUDE, "--permission-mode", "plan", "--", "MAKEPLAN"];
  const terminal = await Terminal.open(box, argv, { env });
  await terminal.see(DIALOG);

  const page = await (await openBrowser(laptop)).openTab();
  await page.getByRole("link", { name: /Add a cache.*box1/ }).click();
  await feedbackField(page).fill("Mind the FAR notes");
  await page.getByRole("button", { name: /^Approve/ }).click();
  await see(page, "The answer was applied on box1");
  assert.match((await model.after("exit")).told, /Mind the FAR notes/);

  const [prompt] = await laptop.inbox(1);
  await page.goto(page.url().replace(/#.*/, `#/item/${prompt.requestId}`));
  await buttonNamed(page, "Allow once").click();
  await terminal.see(/Wrote \d+ lines? to out\.txt/);
  assert.ok(box.read("project/out.txt"));
});
