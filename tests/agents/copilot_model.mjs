import { StandIn } from "./stand_in.mjs";

const TOLD_TO_WAIT = /Wait for the user to prompt you|(on the session model|message will come)\.$/;
const TOUCH = ["bash", { command: "touch ran.txt", description: "Touch" }];

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("");

/**
 * A stand-in for the Chat Completions API. On MAKEPLAN, and after a rejection, it proposes the next
 * of its plans (null: without writing a file). Whenever it is let go on, it tries an edit, then the
 * steps in `then`: "command", or "outside" for a write outside the project. With `batch`, it asks
 * for the command `touch ran.txt` in the same message as the approval, "before" or "after" it.
 */
export class CopilotModel extends StandIn {
  #written;
  #work;

  constructor(world, { plans, then = [], fleet = false, batch }) {
    super();
    Object.assign(this, { plans: [...plans], fleet, batch });
    const create = (name) => ["create", { path: world.path(name), file_text: "implemented\n" }];
    const steps = {
      edit: create("project/copilot.txt"),
      outside: create("home/outside.txt"),
      command: ["bash", { command: "perl -e 'print 6*7'", description: "Multiply" }],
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
    const fresh = request.messages.slice(last + 1).filter(({ role }) => role !== "system");
    const after = request.messages[last]?.tool_calls?.[0].id.split("_")[1] ?? "prompt";
    const told = fresh.map(textOf).join("\n");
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

  reply(request, response) {
    const [step, name, input] = (request.tools?.length && this.#nextStep(request)) || [];
    const tools = [[name, input]];
    if (step === "exit" && this.batch) tools.splice(this.batch === "after" ? 1 : 0, 0, TOUCH);
    const calls = tools.map(([name, input], index) => ({
      index,
      id: `call_${step}_${this.calls.length}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = {
      role: "assistant",
      ...(step ? { content: null, tool_calls: calls } : { content: "TURN-ENDED" }),
    };
    const completion = (object, choice) =>
      JSON.stringify({
        id: `chat_${process.hrtime.bigint()}`,
        object,
        created: 1,
        model: request.model,
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
        choices: [{ index: 0, finish_reason: step ? "tool_calls" : "stop", ...choice }],
      });
    response.setHeader("content-type", request.stream ? "text/event-stream" : "application/json");
    response.end(
      request.stream
        ? `data: ${completion("chat.completion.chunk", { delta: message })}\n\ndata: [DONE]\n\n`
        : completion("chat.completion", { message }),
    );
  }
}
