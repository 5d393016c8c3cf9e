// Starting an agent, in one of the projects that the server offers.
import { go } from "../frame/address.js";
import { button, el, emptyState, setLabel, showHint } from "../frame/dom.js";
import { recall, remember } from "../frame/tab_storage.js";
import { call, messageOf, wasTurnedDown } from "../server/api.js";

/** @import { View } from "../types.js" */

const FORM_KEY = "start";

/** @param {string} name @param {HTMLElement} control @param {HTMLElement} [note] */
const field = (name, control, note) =>
  el("div", "field", el("label", "", el("span", "", name), control), note);

/** @param {string} heading @param {string} sentence @param {string} command @returns {View} */
const nothingToOffer = (heading, sentence, command) => ({
  element: el("div", "list", emptyState(heading, el("p", "", sentence), el("pre", "", command))),
});

/** @param {unknown} error */
const failureOf = (error) =>
  wasTurnedDown(error)
    ? `Not started: ${messageOf(error)}.`
    : `Not confirmed: ${messageOf(error)}. Look in Sessions before you start it again.`;

/** @param {AbortSignal} signal @returns {Promise<View>} */
export async function startView(signal) {
  const { agents, projects } = await call("start.choices", {});
  if (!agents.length)
    return nothingToOffer(
      "No agent was found",
      "The page's server finds none on its PATH. This lists them:",
      "planlatch doctor",
    );
  if (!projects.length)
    return nothingToOffer(
      "No project is known yet",
      "The page offers the folders that agents have lately run in. In any other, run:",
      "planlatch start AGENT PROMPT",
    );

  const controls = {
    agent: el("select", "", ...agents.map(({ title, name }) => new Option(title, name))),
    cwd: el(
      "select",
      "",
      ...projects.map(({ place, folder, cwd }) => new Option(`${place} · ${folder}`, cwd)),
    ),
    worktree: el("input", {
      type: "text",
      placeholder: "Optional",
      autocapitalize: "none",
      spellcheck: false,
    }),
    prompt: el("textarea", { placeholder: "What it should do" }),
  };
  const { agent, cwd, worktree, prompt } = controls;
  const typed = () => ({
    agent: agent.value,
    cwd: cwd.value,
    worktree: worktree.value.trim(),
    prompt: prompt.value,
  });
  const earlier = recall(FORM_KEY) ?? {};
  for (const [name, control] of Object.entries(controls)) {
    const { value } = control;
    control.value = earlier[name] ?? value;
    control.value ||= value;
  }

  let isStarting = false;
  const [folder, problem] = [el("p", "folder"), el("p", { className: "problem", role: "status" })];
  function draw() {
    setLabel(folder, projects[cwd.selectedIndex].folder);
    setLabel(send, isStarting ? "Starting…" : "Start");
    send.toggleAttribute("data-off", isStarting || !prompt.value.trim());
    form.inert = isStarting;
  }
  async function start() {
    const request = typed();
    isStarting = true;
    setLabel(problem, "");
    draw();
    try {
      await call("start", request);
      remember(FORM_KEY, { agent: request.agent, cwd: request.cwd });
      showHint("The agent has been started, in a new tmux window.");
      if (!signal.aborted) go("#/sessions");
    } catch (error) {
      if (signal.aborted) showHint(failureOf(error));
      setLabel(problem, failureOf(error));
      isStarting = false;
      draw();
    }
  }
  const send = button("Start", start, "good");
  const form = el(
    "section",
    "panel start-form",
    field("Agent", agent),
    field("Project", cwd, folder),
    field("Branch, for a new worktree", worktree),
    field("Prompt", prompt),
    el("div", "answer-buttons guarded", problem, send),
  );
  form.oninput = () => (remember(FORM_KEY, typed()), draw());
  draw();
  const title = "Start an agent";
  const header = el("header", "review-header", el("h1", "", title));
  return {
    element: el("div", "review panel-below", header, form),
    title,
    keys: { f: () => prompt.focus() },
  };
}
