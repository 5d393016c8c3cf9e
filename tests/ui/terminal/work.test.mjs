// A turn's work in the terminal inbox, with a real daemon, git and tmux.
import assert from "node:assert/strict";
import { WorkAgent, numbered } from "../../cli/work_agent.mjs";
import { until } from "../../support/until.mjs";
import { scenario } from "../../support/world.mjs";
import { openInbox } from "../inbox.mjs";

const PLAN = "# Mend the cart\n\n1. Change `cart.c`\n2. Describe it in `cart.md`\n";
const cartWith = (nine) => numbered(30).replace("line 9\n", `${nine}\n`);

scenario("a comment goes to the agent, and stands beside the next turn's fix", async (world) => {
  const agent = new WorkAgent(world, "s", { "cart.c": numbered(30) });
  const planRequestId = await agent.planApproved(PLAN, "Keep it small.", {
    editedPlan: PLAN.replace("Describe", "Explain"),
  });
  const edit = (files) => ({
    ...agent.edit(files, ["cart.c"]),
    planRequestId,
    untouched: ["cart.md"],
  });
  await agent.endWith();
  const inbox = await openInbox(world);
  await inbox.step(["Enter"], "has not arrived yet");
  await agent.attach(edit({ "cart.c": cartWith("line nien"), "x\u202e.txt": "\ufeff\x1b[2J \r" }));
  await inbox.see(/cart.c · in the plan.*x<U\+202E>.txt · new · not in the.*not changed.*cart.md/s);
  await inbox.step(["q"], "2 files, 1 unplanned");
  await inbox.step(["Enter", "5"], /Keep it small.*Explain it.*- 2. Describe/s);
  await inbox.step(["3", "G"], /1 \+ <U\+FEFF>␛\[2J.*␍\n[> ]+\\ No line break/);
  await inbox.step(["m", "g", "}", "j", "c"], "Comment on line 9 of cart.c");
  await inbox.enter("A typo");
  await inbox.see(/9 - line 9\n> +9 \+ line nien\n.*Your comment, on line 9\n.*A typo/);
  await inbox.step(["r", "Enter"], /The whole message.*```\n.*line nien\n.*A typo.*Enter send/s);
  await inbox.act("Enter", "has reached the agent");
  assert.match(agent.replies[0], /^On line 9 of "cart.c".*\n```\nline nien\n```\nA typo$/);

  await agent.endWith(edit({ "cart.c": cartWith("line nine") }), {}, { prompt: agent.replies[0] });
  await inbox.see("4 Last turn");
  await inbox.step(["4"], /9 \+ line nine\n.*Changed since your comment.*\n.*nien\n.*A typo/);
  await inbox.tmux("resize-window", "-x", "200", "-y", "50");
  await inbox.step(["3"], /The approved plan.*Explain it.* 9 +- line 9.*txt.*✓ read/s);
});

scenario("a draft's comment outlasts its turn, and is sent as what it quoted", async (world) => {
  const agent = new WorkAgent(world, "s", { "cart.c": numbered(30) });
  const requestId = await agent.endWith(agent.edit({ "cart.c": cartWith("first try") }));
  const inbox = await openInbox(world);
  await inbox.step(["Enter", "3", "}", "j", "c"], "Comment on line 9");
  await inbox.enter("No");
  const ui = await world.ui();
  await until(
    async () => (await ui.call("draft.get", { requestId })).draft.comments?.[0].text === "No",
  );
  await agent.endWith(agent.edit({ "cart.c": cartWith("second try") }));
  await inbox.see("A newer turn is waiting");
  await inbox.step(["o"], /4 Last turn.*1 comment, not sent/s);
  await inbox.step(["3"], /M cart.c.*\n.*on line 9 of cart.c\n.*first try\n.*No\n.*@@/);
  await inbox.step(["r", "Enter"], /as it was earlier.*first try.*Enter send/s);
});
