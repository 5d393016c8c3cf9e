// The page and the pushes under their units, and the page at the far end of ssh -L.
import assert from "node:assert/strict";
import { TOPIC, pushIsNoted, startNtfy } from "../support/ntfy.mjs";
import { until } from "../support/until.mjs";
import { scenario } from "../support/world.mjs";
import { buttonNamed, feedbackField, see, startWeb, useChromium } from "../ui/browser.mjs";
import { PUBLIC, caddyRouteTo, pairedPhone, startCaddy } from "../ui/phone.mjs";
import { startSshd } from "./sshd.mjs";
import { startService } from "./user_manager.mjs";

const browser = useChromium();
const UNDER_SYSTEMD = { daemon: false };
const request = (world, title) =>
  world.start(["planlatch", "request", "--json"], { input: `# ${title}` });

async function openTab(world, address) {
  const page = await (await browser()).newPage();
  world.defer(() => page.close());
  await page.goto(address);
  return page;
}

scenario(
  "an open page rides out restarts of both programs, at the desk and on a phone",
  async (world) => {
    const socket = world.path("proxy.sock");
    world.write(
      "home/.config/planlatch/web.env",
      `PLANLATCH_URL=${PUBLIC}\nPLANLATCH_PROXY_SOCKET=${socket}\n`,
    );
    await startCaddy(world, caddyRouteTo(socket));
    const { systemctl } = await startService(world);
    await systemctl("enable", "--now", "planlatch-web");
    const agent = request(world, "Survive");
    const page = await openTab(world, (await world.output(["planlatch", "web", "--link"])).trim());
    const phone = await pairedPhone(world, await browser());
    for (const tab of [page, phone]) await tab.getByRole("link", { name: "Survive" }).click();
    let typed = "";
    for (const command of [
      ["restart", "planlatch-web"],
      ["restart", "planlatch"],
      ["kill", "--signal=KILL", "planlatch-web", "planlatch"],
      ["stop", "planlatch-web.service"], // the page's next call starts it again
    ]) {
      await systemctl(...command);
      await feedbackField(page).fill((typed += `${command[0]} `));
      await until(async () => (await feedbackField(phone).inputValue()) === typed);
    }
    await buttonNamed(phone, "Request changes").tap();
    assert.equal(JSON.parse((await agent.done).out).response.feedback.trim(), typed.trim());
    await see(page, "It was rejected");
  },
  UNDER_SYSTEMD,
);

scenario(
  "the push unit reads its topic from a file, and repeats nothing",
  async (world) => {
    const { pushes, token } = await startNtfy(world, { isPrivate: true });
    world.write("home/.config/planlatch/ntfy", `${TOPIC}\n${token}\n`, 0o600);
    const { systemctl } = await startService(world);
    await systemctl("enable", "--now", "planlatch-push");
    request(world, "First");
    await pushes(1);
    await pushIsNoted(world);
    await systemctl("restart", "planlatch-push", "planlatch");
    world.start(["planlatch", "request", "--agent", "second"], { input: "# Second" });
    assert.match((await pushes(2))[1].message, /^Plan to review in project, from second$/);
    assert.doesNotMatch(await systemctl("show", "planlatch-push"), /hidden-topic|tk_/);
  },
  UNDER_SYSTEMD,
);

scenario(
  "the page works through ssh -L, on another port, and after the tunnel drops",
  async (world) => {
    const [ssh, web, ui] = [await startSshd(world), await startWeb(world), await world.ui()];
    const openTunnel = async () => {
      const tunnel = world.start([
        ...ssh,
        "-N",
        "-o",
        "ExitOnForwardFailure=yes",
        "-L",
        `9000:${new URL(web.url).host}`,
      ]);
      await until(
        () => fetch("http://localhost:9000/hello").catch(() => false),
        () => tunnel.err,
      );
      return tunnel;
    };
    const tunnel = await openTunnel();
    const { result } = await ui.request({ requestId: "p" });
    const page = await openTab(world, `http://localhost:9000${new URL(web.url).pathname}#/plan/p`);
    await feedbackField(page).waitFor();
    tunnel.kill("SIGKILL");
    await see(page, "planlatch web cannot be reached");
    await feedbackField(page).fill("typed with no tunnel");
    await openTunnel();
    await see(page, "Draft saved");
    await page.reload();
    await buttonNamed(page, "Approve with notes").click();
    assert.equal((await result).response.feedback, "typed with no tunnel");
  },
);
