// The pure rules of the Copilot adapter. No agent and no daemon runs here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { actionNotes, grantOf, isOfferOutdated } from "../../../clients/agents/copilot/choices.mjs";
import { modeAfter, planText } from "../../../clients/agents/copilot/choices.mjs";
import { contentOf } from "../../../clients/agents/copilot/form.mjs";

const MANUAL = { mode: "manual", allowAllForbidden: false, hasDialog: true };
const FORBIDDEN = { ...MANUAL, allowAllForbidden: true };
const UNKNOWN = { ...MANUAL, allowAllForbidden: undefined };

test("only autopilot with no word on edits grants Allow All", () => {
  for (const [selectedAction, mode, bare] of [
    ["exit_only", "interactive", "nothing"],
    ["interactive", "interactive", "nothing"],
    ["autopilot", "autopilot", "allow-all"],
    ["autopilot_fleet", "autopilot", "allow-all"],
  ]) {
    const grants = (permissions) =>
      [undefined, true, false].map((autoApproveEdits) =>
        grantOf({ selectedAction, autoApproveEdits }, permissions),
      );
    assert.deepEqual(grants(MANUAL), [bare, "edits", "nothing"]);
    assert.deepEqual(grants(FORBIDDEN), ["nothing", "edits", "nothing"]);
    assert.equal(modeAfter({ selectedAction }), mode);
  }
});

test("a note promises Allow All exactly where the action grants it", () => {
  for (const permissions of [MANUAL, FORBIDDEN, UNKNOWN, { ...MANUAL, mode: "assisted" }]) {
    for (const [selectedAction, note] of Object.entries(actionNotes(permissions))) {
      const grants = grantOf({ selectedAction }, permissions) === "allow-all";
      assert.equal(note.includes("gets Allow All"), grants, note);
    }
  }
});

test("managed settings that cannot be read grant nothing, and outdate no offer", () => {
  assert.equal(grantOf({ selectedAction: "autopilot" }, UNKNOWN), "nothing");
  assert.equal(isOfferOutdated(MANUAL, UNKNOWN) || isOfferOutdated(UNKNOWN, MANUAL), false);
  assert.ok(isOfferOutdated(MANUAL, FORBIDDEN));
  assert.ok(isOfferOutdated(MANUAL, { ...MANUAL, mode: "allow-all" }));
});

test("under Allow All, no note says that anything asks or is refused", () => {
  for (const note of Object.values(actionNotes({ ...MANUAL, mode: "allow-all" }))) {
    assert.match(note, /already has Allow All/);
    assert.doesNotMatch(note, /asks|refused/);
  }
});

test("the notes name who is asked, and a permission mode that is not the usual one", () => {
  assert.match(actionNotes(MANUAL).interactive, /not already allow asks first/);
  assert.match(actionNotes(MANUAL).autopilot, /is refused/);
  const program = actionNotes({ ...MANUAL, hasDialog: false });
  for (const note of [program.interactive, program.autopilot]) assert.match(note, /the program/);
  assert.match(actionNotes({ ...MANUAL, mode: "assisted" }).interactive, /"assisted"/);
});

test("the summary stands for a plan file that is missing or blank", () => {
  assert.deepEqual(
    [null, "", " \r\n", "# Plan\n"].map((file) => planText(file, "summary")),
    ["summary", "summary", "summary", "# Plan\n"],
  );
});

test("an MCP server's form takes only a number for a number, and ask_user any words", () => {
  const requestedSchema = { properties: { count: { type: "integer" } } };
  const fill = (asker, text) => contentOf({ ...asker, requestedSchema }, [{ text }]);
  assert.deepEqual(fill({ elicitationSource: "ops" }, "3"), { count: 3 });
  for (const text of ["three", "3.5"])
    assert.throws(() => fill({ elicitationSource: "ops" }, text), /"count" takes a whole number/);
  assert.deepEqual(fill({ toolCallId: "call" }, "three"), { count: "three" });
});
