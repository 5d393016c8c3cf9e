import { mkdirSync, rmSync } from "node:fs";
import { StandIn } from "../stand_in.mjs";

const TOLD_TO_WAIT = /Wait for the user to prompt you|(on the session model|message will come)\.$/;
export const bash = (command, more) => ["bash", { command, description: "Run it", ...more }];
export const QUESTION = [
  "ask_user",
  {
    message: "Two choices",
    requestedSchema: {
      type: "object",
      properties: {
        backend: { type: "string", title: "Backend", enum: ["Redis", "In-process"] },
        callers: {
          type: "array",
          title: "Callers",
          items: { type: "string", enum: ["Checkout", "Mini cart", "Widget"] },
        },
      },
    },
  },
];
const BATCHED = {
  command: bash("touch ran.txt"),
  script: bash(`perl -e 'open F, ">ran.txt"'`),
  background: bash("sleep 600", { mode: "async" }),
};

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/** What has come since the model's last message. */
export function newsIn(messages) {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return fresh
    .filter(({ role }) => role !== "system")
    .map(textOf)
    .join("\n");
}

/** A stand-in for the Chat Completions API. `nextCalls` gives the tool calls of its next message. */
export class CompletionsApi extends StandIn {
  #toolCalls = 0;

  reply(request, response) {
    const { step, tools = [] } = request.tools?.length ? this.nextCalls(request) : {};
    const calls = tools.map(([name, input], index) => ({
      index,
      id: `call_${step}_${++this.#toolCalls}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = {
      role: "assistant",
      ...(calls.length ? { content: null, tool_calls: calls } : { content: this.lastWords }),
    };
    const completion = (object, choice) =>
      JSON.stringify({
        id: `chat_${process.hrtime.bigint()}`,
        object,
        created: 1,
        model: request.model,
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
        choices: [{ index: 0, finish_reason: calls.length ? "tool_calls" : "stop", ...choice }],
      });
    response.setHeader("content-type", request.stream ? "text/event-stream" : "application/json");
    response.end(
      request.stream
        ? `data: ${completion("chat.completion.chunk", { delta: message })}\n\ndata: [DONE]\n\n`
        : completion("chat.completion", { message }),
    );
  }
}

/**
 * On MAKEPLAN, and after a rejection, it proposes the next
 * of its plans (null: without writing a file). Whenever it is let go on, it tries an edit, then the
 * steps in `then`: "command", or "outside" for a write outside the project. `batch` adds a second
 * call to the message that proposes a plan: "command", which touches ran.txt, or "exit" once more.
 */
export class CopilotModel extends CompletionsApi {
  #written;
  #work;
  #scripts = 0;

  constructor(world, script) {
    super();
    this.follow(world, script);
  }

  /** Starts over, with no plan file and no edit made, and with a new folder for "outside". */
  follow(world, { plans, then = [], fleet = false, batch }) {
    Object.assign(this, { plans: [...plans], fleet, batch, calls: [] });
    this.#written = undefined;
    for (const path of [this.planFile, world.path("project/copilot.txt")])
      if (path) rmSync(path, { force: true });
    const folder = `outside-${++this.#scripts}`;
    mkdirSync(world.path(folder));
    this.outside = world.path(`${folder}/outside.txt`);
    const create = (name) => ["create", { path: world.path(name), file_text: "implemented\n" }];
    const steps = {
      edit: create("project/copilot.txt"),
      outside: create(`${folder}/outside.txt`),
      command: bash("perl -e 'print 6*7'"),
    };
    this.#work = ["edit", ...then].map((step) => [step, ...steps[step]]);
  }

  #exit() {
    const input = { summary: "SUMMARY of it", recommendedAction: "interactive" };
    return ["exit", "exit_plan_mode", { ...input, showFleet: this.fleet }];
  }

  #propose(request) {
    const content = this.plans.shift();
    const old = this.#written;
    if (content === null || content === old) return this.#exit();
    this.#written = content;
    const [folder] = JSON.stringify(request).match(/\/[\w./-]*\/session-state\/[\da-f-]{36}/);
    const path = (this.planFile = `${folder}/plan.md`);
    return old
      ? ["plan", "edit", { path, old_str: old, new_str: content }]
      : ["plan", "create", { path, file_text: content }];
  }

  #nextStep(request) {
    const last = request.messages.findLastIndex(({ role }) => role === "assistant");
    const told = newsIn(request.messages);
    const [call] = (!told.includes("MAKEPLAN") && request.messages[last]?.tool_calls) || [];
    const after = call?.id.split("_")[1] ?? "prompt";
    const tools = request.tools.map((tool) => tool.function?.name);
    this.calls.push({ model: request.model, after, told, tools });

    if (told.includes("JUSTTALK")) return undefined;
    if (told.includes("MAKEPLAN") || (after === "exit" && /not approved/i.test(told)))
      return this.plans.length ? this.#propose(request) : undefined;
    if (after === "plan") return this.#exit();
    if (TOLD_TO_WAIT.test(told)) return undefined;
    if (this.#work.length) return this.#work.shift();
    const mustFinish = tools.includes("task_complete") && after !== "done";
    return mustFinish ? ["done", "task_complete", { summary: "TURN-ENDED" }] : undefined;
  }

  nextCalls(request) {
    const [step, name, input] = this.#nextStep(request) ?? [];
    const tools = step ? [[name, input]] : [];
    if (step === "exit" && this.batch)
      tools.push(this.batch === "exit" ? tools[0] : BATCHED[this.batch]);
    return { step, tools };
  }
}

/** Follows a script, as ScriptedClaudeModel does. */
export class ScriptedCopilotModel extends CompletionsApi {
  constructor(script) {
    super();
    this.script = script;
  }

  nextCalls({ messages }) {
    const prompt = textOf(messages.find(({ role }) => role === "user"));
    const word = Object.keys(this.script).find((word) => prompt.includes(word));
    const sent = messages.filter(({ role }) => role === "assistant").length;
    this.calls.push({ after: `${word} ${sent}`, told: newsIn(messages) });
    return { step: word, tools: this.script[word]?.[sent] ?? [] };
  }
}
