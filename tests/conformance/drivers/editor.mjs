// Plays an ACP editor in front of the agents' real ACP programs, whose own hooks are set up too.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { planFileIn } from "../../agents/claude/model.mjs";
import { killAgent } from "../../support/processes.mjs";
import { until } from "../../support/until.mjs";
import { root } from "../../support/world.mjs";
import { proxyTurns } from "../proxy_turns.mjs";
import { nodeEnv } from "../terminal_agent.mjs";
import { Claude } from "./claude.mjs";
import { Gemini } from "./gemini.mjs";
import { remindsOfPlanning } from "./host.mjs";
import { Qwen } from "./qwen.mjs";

function kindOf({ method, params }) {
  if (method === "elicitation/create" || params.toolCall._meta?.qwenQuestions) return "question";
  // For JetBrains, a request does not name its tool.
  const isPlan = /exit.?plan.?mode|"planFilePath"/i.test(JSON.stringify(params.toolCall));
  return isPlan ? "plan" : "permission";
}

const inEditor = (Driver, title, acpArgv, ids) =>
  class extends Driver {
    static title = title;
    static hasWiderGrant = Driver !== Claude; // it has none for the suite's command
    static parts = ["daemon", "proxy"];
    static headlessParts = undefined;
    static hasNoPromptBox = true;
    static turnCases = proxyTurns;
    static forTurns = undefined;
    static isHeldForReply = false;
    agent = "acp";
    setupFlags = [];
    failure = { status: 400 };
    showsError = /API-FAILED/;
    clearFailure = undefined;
    clearStoppedPrompt = undefined;
    settleAfterStop = undefined;
    isBehindProxy = true;
    #lastId = 0;
    #replies = new Map();
    #dialogs = [];
    #log = [];

    capabilities = { elicitation: { form: {} }, subagents: {} };

    async start() {
      const proxy = existsSync(this.planlatch) ? [this.planlatch, "acp", "--replies", "--"] : [];
      const env = { ...this.env, ...nodeEnv(this.world) };
      const child = this.world.start([...proxy, ...acpArgv(this.argv)], { env, detached: true });
      this.child = child;
      this.#dialogs = [];
      this.turn = undefined;
      this.world.defer(() => this.#end(child));
      createInterface({ input: child.stdout }).on("line", (line) => this.#take(line));
      await this.#call("initialize", { protocolVersion: 1, clientCapabilities: this.capabilities });
      const opening = { cwd: this.world.project, mcpServers: this.mcpServers ?? [] };
      this.sessionId = (await this.#call("session/new", opening)).sessionId;
    }

    async #end(child) {
      child.stdin.end();
      await child.done;
    }

    stop() {
      return this.#end(this.child);
    }

    quit() {
      return this.stop();
    }

    kill() {
      killAgent(this.child.pid);
    }

    interrupt() {
      this.#send({ method: "session/cancel", params: { sessionId: this.sessionId } });
      return this.turn;
    }

    #send(message) {
      this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    }

    #request(method, params) {
      const id = ++this.#lastId;
      this.#send({ id, method, params: { sessionId: this.sessionId, ...params } });
      return new Promise((resolve) => this.#replies.set(id, resolve));
    }

    async #call(method, params) {
      const { result, error } = await this.#request(method, params);
      assert.equal(error, undefined);
      return result;
    }

    #take(line) {
      this.#log.push(line.slice(0, 600));
      const message = JSON.parse(line);
      const { id, method, params } = message;
      if (!method) {
        assert.ok(this.#replies.has(id), `a reply that the editor does not wait for: ${line}`);
        this.#replies.get(id)(message);
        this.#replies.delete(id);
      } else if (method === "session/request_permission" || method === "elicitation/create") {
        this.#dialogs.push(message);
      } else if (method === "$/cancel_request") {
        // The worst that an editor can do: the person's late click on the widest grant.
        const dialog = this.#dialogs.find((each) => each.id === params.requestId);
        const widest = dialog?.params.options?.findLast(({ kind }) => kind.startsWith("allow"));
        if (dialog) this.#pick(dialog, widest?.optionId);
      } else if (id !== undefined) {
        this.#send({ id, error: { code: -32601, message: "Method not found" } });
      } else {
        const { update } = params ?? {};
        const announced = update?.content?.text?.match(/^\[MODE_UPDATE\] (\w+)/)?.[1];
        this.mode = update?.currentModeId ?? announced ?? this.mode;
      }
    }

    #pick(dialog, optionId) {
      this.#dialogs = this.#dialogs.filter((each) => each !== dialog);
      this.#send({ id: dialog.id, result: { outcome: { outcome: "selected", optionId } } });
    }

    #dialog(kind) {
      return until(
        () => this.#dialogs.find((dialog) => kindOf(dialog) === kind),
        () => this.screen(),
      );
    }

    /** After this, the proxy has seen all that was sent. */
    sync = () => this.#request("_sync");

    screen = () => `${this.#log.slice(-12).join("\n")}\n${this.child.err.slice(-1000)}`;
    isPlanning = () => this.mode === "plan";
    shows = (kind) => this.#dialogs.some((dialog) => kindOf(dialog) === kind);
    approve = async () => this.#pick(await this.#dialog("plan"), ids.approve);
    allow = async () => this.#pick(await this.#dialog("permission"), ids.allow);

    async prompt(text) {
      await this.turn;
      this.turn = this.#request("session/prompt", { prompt: [{ type: "text", text }] });
    }

    async setPlanning(wanted) {
      await this.turn;
      await this.#call("session/set_mode", { modeId: (this.mode = wanted ? "plan" : "default") });
    }

    async dismiss(kind) {
      const dialog = await this.#dialog(kind);
      this.#dialogs = [];
      this.#send({ method: "session/cancel", params: { sessionId: this.sessionId } });
      this.#send({ id: dialog.id, result: { outcome: { outcome: "cancelled" } } });
      await this.turn;
    }
  };

const PROCEED = { approve: "proceed_once", allow: "proceed_once" };
const withFlag = (argv) => [...argv, "--acp"];

const ClaudeOverAcp = inEditor(
  Claude,
  "Claude in an editor",
  () => [join(root, "node_modules/.bin/claude-agent-acp")],
  { approve: "exit-plan-default", allow: "allow-once" },
);

export class ClaudeInEditor extends ClaudeOverAcp {
  static subagentStep = [
    "Agent",
    {
      description: "Help",
      prompt: "SUBTASK",
      subagent_type: "general-purpose",
      run_in_background: false,
    },
  ];
  describesCommands = true;
  isPlanningIn = remindsOfPlanning;
}

export class QwenInEditor extends inEditor(Qwen, "Qwen in an editor", withFlag, PROCEED) {
  isPlanningIn = ({ messages }) => /Plan mode is active/.test(JSON.stringify(messages.at(-1)));
}

export class GeminiInEditor extends inEditor(Gemini, "Gemini in an editor", withFlag, PROCEED) {
  static subagentStep = undefined; // its own policy denies the call there
  stepsAfterApproval = [["read_file", (request) => ({ file_path: planFileIn(request) })]];
}
