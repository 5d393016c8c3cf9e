// Debian's Firefox and WebKit, which Playwright cannot drive, through their WebDriver servers.
import { join } from "node:path";
import { until } from "../support/until.mjs";
import { releaseBuild } from "../support/world.mjs";

const PORT = 4444;

const ENGINES = {
  Firefox: (world) => ({
    argv: [join(releaseBuild, "conda/bin/geckodriver"), `--port=${PORT}`],
    env: { TMPDIR: world.dir },
    wanted: { "moz:firefoxOptions": { binary: "/usr/bin/firefox-esr", args: ["-headless"] } },
  }),
  async WebKit(world) {
    const screen = world.start(["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24"]);
    world.defer(() => screen.kill() && screen.done);
    await until(() => screen.out);
    const [binary] = (
      await world.output(["sh", "-c", "ls /usr/lib/*/webkit2gtk-4.*/MiniBrowser"])
    ).split("\n");
    return {
      argv: ["WebKitWebDriver", `--port=${PORT}`],
      env: {
        DISPLAY: `:${screen.out.trim()}`,
        WEBKIT_DISABLE_COMPOSITING_MODE: "1",
        NO_AT_BRIDGE: "1",
      },
      wanted: { "webkitgtk:browserOptions": { binary, args: ["--automation"] } },
    };
  },
};

export const engineNames = Object.keys(ENGINES);

async function command(path, body, method = body ? "POST" : "GET") {
  const reply = await fetch(`http://127.0.0.1:${PORT}${path}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const { value } = await reply.json();
  if (!reply.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
  return value;
}

/** A browser may keep its window wider than `width`. */
export async function startEngine(world, name, { width = 1280 } = {}) {
  const { argv, env, wanted } = await ENGINES[name](world);
  const driver = world.start(argv, { env, stdio: "ignore" });
  world.defer(() => driver.kill() && driver.done);
  await until(() => command("/status").catch(() => false));
  // It does not know the authority of the tests' own proxy.
  const alwaysMatch = { ...wanted, acceptInsecureCerts: true };
  const { sessionId } = await command("/session", { capabilities: { alwaysMatch } });
  const send = (path, ...rest) => command(`/session/${sessionId}${path}`, ...rest);
  world.defer(() => send("", undefined, "DELETE"));
  await send("/window/rect", { width, height: 900 });

  const run = (script, ...args) => send("/execute/sync", { script: `return ${script}`, args });
  // Nothing is shown while one document takes another's place, as after pairing.
  const shown = async () => (await run("document.body?.innerText")) ?? "";
  /** The first element that is in view, can be used, and holds the text. */
  async function find(selector, text = "") {
    const script = `[...document.querySelectorAll(arguments[0])].find((one) =>
      one.offsetParent && !one.closest("[inert], [aria-disabled=true], label:has([aria-disabled=true])") &&
      one.textContent.includes(arguments[1]))`;
    const found = await until(
      () => run(script, selector, text),
      async () => `no ${selector} ${text} in:\n${await shown()}`,
    );
    return `/element/${Object.values(found)[0]}`;
  }
  return {
    run,
    goTo: (url) => send("/url", { url }),
    reload: () => send("/refresh", {}),
    see: (text) =>
      until(
        async () => (await shown()).includes(text),
        async () => `no ${text} in:\n${await shown()}`,
      ),
    click: async (selector, text) => send(`${await find(selector, text)}/click`, {}),
    type: async (selector, text) => send(`${await find(selector)}/value`, { text }),
  };
}
