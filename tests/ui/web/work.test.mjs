// A turn's work on the page: reading the diff, commenting on it, and the turn after.
import assert from "node:assert/strict";
import { scenario } from "../../support/world.mjs";
import {
  becomes,
  buttonNamed,
  draftBecomes,
  replyField,
  see,
  showTab,
  useBrowser,
} from "../browser.mjs";
import {
  attach,
  commentByTouch,
  endWithWork,
  fileNamed,
  lineWith,
  manyLines,
  workOf,
  workWith,
} from "../page_work.mjs";
import { PHONE, assertFitsAThumb } from "../phone.mjs";
import { PlayedSession } from "../played_session.mjs";

const openBrowser = useBrowser({ skipsGuard: true });
const filler = Array.from({ length: 12 }, (_, at) => `step(${at});\n`).join("");
const cart = (total, last) => `const first = 1;\nconst total = ${total};\n${filler}${last}\n`;
const START = { "cart.js": cart("gross(items)", "pay();"), "notes.txt": "one\n" };
const FIRST = { "cart.js": cart("net(items)", "pay(total);"), "notes.txt": "one\ntwo\n" };
const SECOND = { ...FIRST, "cart.js": cart("round(net(items))", "pay(total);") };
const onCart = (startLine, endLine, quote, text, more) => ({
  startLine,
  endLine,
  text,
  path: "cart.js",
  quote,
  ...more,
});
const textsOf = (page, selector) => page.locator(selector).allTextContents();

async function openWork(world, work, options) {
  const [session, browser] = [new PlayedSession(world), await openBrowser(world, options)];
  const turn = await endWithWork(session, work);
  const page = await browser.openTab();
  await page.locator("a.row").click();
  await page.locator(".files").waitFor();
  return { ...browser, session, turn, page, ui: session.peer };
}

async function dragOver(page, first, last, text) {
  const gutterOf = (line) => lineWith(page, line).locator("[data-number]:visible").first();
  await gutterOf(first).hover();
  await page.mouse.down();
  await gutterOf(last).hover();
  await page.mouse.up();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
}

scenario(
  "the diff is as faithful as a plan's view, with word changes and colours",
  async (world) => {
    const same = "same\n".repeat(9);
    const work = workOf(
      world,
      [
        { ...START, "old.txt": same, "dos.txt": "a\r\n", "gone.txt": "bye\n" },
        {
          ...FIRST,
          "new.txt": same,
          "dos.txt": "b\r\n",
          "<b>\n\u202e.bin": "\0",
          "evil.txt": "\ufeff<img src=x>\x1b[2J \nend",
        },
      ],
      { notes: ["The start is not sure."] },
    );
    work.task.files.push({ path: "big.iso", status: "added", whyNoPatch: "too large to show" });
    work.task.moreFiles = 7;
    const { page } = await openWork(world, work);
    assert.deepEqual(await textsOf(page, ".file > header .file-words"), [
      "<b>␊<U+202E>.binnew, binary",
      "cart.js",
      "dos.txtCRLF line ends",
      "evil.txtnew",
      "gone.txtdeleted",
      "new.txtrenamed from old.txt",
      "notes.txt",
      "big.isonew, too large to show",
    ]);
    await becomes(
      () => textsOf(fileNamed(page, "evil.txt"), ".passage, .line-note"),
      ["<U+FEFF><img src=x>␛[2J␣", "end", "No line break at the end of the file"],
    );
    for (const text of ["The start is not sure.", "7 more changed"]) await see(page, text);
    await becomes(() => textsOf(fileNamed(page, "cart.js"), "mark"), ["gross", "net", "total"]);
    await becomes(() => page.evaluate("CSS.highlights.get('keyword')?.size"), 3);

    await page.keyboard.press("s");
    assert.deepEqual(await textsOf(page.locator(".pair", { hasText: "gross" }), ".line"), [
      "const total = gross(items);",
      "const total = net(items);",
    ]);
    await page.keyboard.press("i");
    await see(page, "15 files +6 -4");
  },
);

scenario("comments on old and new lines are drafts, and alone make a reply", async (world) => {
  const { page, ui, turn, session, openTab } = await openWork(
    world,
    workOf(world, [START, { ...FIRST, "dos.txt": "a\x1b\r\n" }]),
  );
  await dragOver(page, "const first", "gross", "Why not this?");
  await page.keyboard.press("s");
  await dragOver(page, "step(2)", "step(9)", "Across.");
  await dragOver(page, "a␛", "two", "Escape?");
  const comments = [
    onCart(1, 2, "const first = 1;\nconst total = gross(items);\n", "Why not this?", {
      side: "old",
    }),
    onCart(5, 12, "step(2);\n[lines that are not in the diff]\nstep(9);\n", "Across."),
    onCart(1, 1, "a\x1b\r\n", "Escape?", { path: "dos.txt" }),
  ];
  await draftBecomes(ui, { comments }, turn.requestId);

  const other = await openTab(`#/turn/${turn.requestId}`);
  await becomes(
    () => textsOf(other, ".lines .card strong"),
    ["On old lines 1–2", "On lines 5–12", "On line 1"],
  );
  await other.getByText("as the agent will get it").click();
  const whole = await other.locator(".whole-reply pre").textContent();
  await buttonNamed(other, "Reply with 3 comments").click();
  const reply = await session.takeReply(turn);
  assert.equal(reply, whole);
  assert.doesNotMatch(reply, /as it was earlier/, "each quote is the one that the daemon makes");
  await becomes(() => textsOf(page, ".card .badge"), ["sent", "sent", "sent"]);

  await other.reload();
  await see(other, "History keeps the list of files");
  assert.deepEqual(await textsOf(fileNamed(other, "dos.txt"), ".quote, .card-text"), [
    "a␛\n",
    "Escape?",
  ]);
});

scenario("a range is on the old file if it has removed lines and no added ones", async (world) => {
  const { page } = await openWork(
    world,
    workOf(world, [
      { "cart.js": START["cart.js"], "list.txt": "top\ndropped\nbottom\n" },
      { "cart.js": FIRST["cart.js"], "list.txt": "top\nbottom\n" },
    ]),
  );
  await dragOver(page, "gross", "step(0)", "Over an added line.");
  await dragOver(page, "top", "bottom", "Around a removed line.");
  await page.keyboard.press("s");
  await dragOver(page, "gross", "step(1)", "Down the left column.");
  await becomes(
    () => textsOf(page, ".lines .card strong"),
    ["On lines 2–3", "On old lines 2–4", "On old lines 1–3"],
  );
});

scenario(
  "a plan's keys pick lines, and a read file stays folded until it changes",
  async (world) => {
    const { page, ui, turn, session } = await openWork(world, workOf(world, [START, FIRST]));
    for (const key of "jjjJc") await page.keyboard.press(key);
    await page.keyboard.type("Round it.");
    await page.keyboard.press("Escape");
    const comments = [onCart(2, 3, "const total = net(items);\nstep(0);\n", "Round it.")];
    await draftBecomes(ui, { comments }, turn.requestId);
    for (const key of "mm") await page.keyboard.press(key);
    await see(page, "2 read");
    assert.equal(await page.locator(".file .line").count(), 0);
    await buttonNamed(page, "Reply with 1 comment").click();

    const prompt = await session.takeReply(turn);
    await endWithWork(session, workOf(world, [START, FIRST, SECOND]), "Rounded.", { prompt });
    await see(page, "lines changed");
    assert.deepEqual(await textsOf(page, ".line:has(+ .quoted), .quote, .card-text"), [
      "step(0);",
      comments[0].quote,
      "Round it.",
    ]);
    assert.equal(await page.getByLabel("Read: cart.js").isChecked(), false);
    assert.equal(await page.getByLabel("Read: notes.txt").isChecked(), true);
    assert.equal(await fileNamed(page, "notes.txt").locator(".line").count(), 0);
    await buttonNamed(page, "Last turn").click();
    await see(page, "1 file +1 -1 · in the last turn");
    await dragOver(page, "= net(items)", "= net(items)", "This was fine.");
    await becomes(
      async () => (await ui.call("draft.get", { requestId: "s-2" })).draft.comments,
      [
        onCart(2, 2, "const total = net(items);\n", "This was fine.", {
          side: "old",
          ofTurn: true,
        }),
      ],
    );
  },
);

scenario(
  "a comment that has lost its lines stands apart, and is not sent unseen",
  async (world) => {
    const [session, { openTab }] = [new PlayedSession(world), await openBrowser(world)];
    const work = workOf(world, [START, SECOND]);
    work.task.files.unshift(...manyLines(1, 300));
    const turn = await endWithWork(session, work);
    const comments = [
      onCart(2, 2, "const total = net(items);\u202e\n", "Round it."),
      onCart(1, 1, "x\n", "Drop it.", { path: "gone\x1b.js" }),
    ];
    await session.peer.call("draft.save", {
      requestId: turn.requestId,
      baseVersion: 0,
      draft: { comments },
    });
    const page = await openTab(`#/turn/${turn.requestId}`);
    await becomes(
      () => textsOf(page, ".files > .apart .file-name, .file .apart .quote"),
      ["gone␛.js", "const total = net(items);<U+202E>\n"],
    );
    await page.locator(".files > .apart").getByRole("button", { name: "Delete" }).click();
    await buttonNamed(page, "See 1 comment to reply").click();
    await see(page, "as it was earlier");
    await buttonNamed(page, "Reply with 1 comment").click();
    assert.match(
      await session.takeReply(turn),
      /^On line 2 of "cart.js" as it was earlier[^]*Round it\.$/,
    );
  },
);

scenario("one reply to several turns sends none of their comments", async (world) => {
  const { page, session, turn, ui } = await openWork(world, workOf(world, [START, FIRST]));
  await dragOver(page, "two", "two", "Unsent.");
  await see(page, "Draft saved");
  await new PlayedSession(world, "other").end("Also done.");
  await page.keyboard.press("i");
  await buttonNamed(page, "Select").click();
  for (const name of ["Done.", "Also done."])
    await page.getByRole("checkbox", { name: new RegExp(name) }).check();
  await buttonNamed(page, "Answer…").click();
  await replyField(page).fill("Go on");
  await buttonNamed(page, "Reply to 2").click();
  assert.equal(await session.takeReply(turn), "Go on");
  assert.equal(
    (await ui.call("draft.get", { requestId: turn.requestId })).draft.comments[0].text,
    "Unsent.",
  );
});

for (const [name, options] of Object.entries({ "a wide screen": undefined, "a phone": PHONE }))
  scenario(
    `on ${name}, a diff that arrives moves nothing, and a newer one waits`,
    async (world) => {
      const { page, session, turn } = await openWork(world, undefined, options);
      await see(page, "The diff has not arrived yet.");
      await replyField(page).pressSequentially("Thank");
      const boxes = () =>
        Promise.all(
          [replyField(page), buttonNamed(page, "Dismiss")].map((one) => one.boundingBox()),
        );
      const before = await boxes();
      await attach(session, turn, workOf(world, [START, FIRST]));
      await lineWith(page, "net(items)").waitFor();
      await page.keyboard.type("s");
      assert.deepEqual([await boxes(), await replyField(page).inputValue()], [before, "Thanks"]);

      await attach(session, turn, workOf(world, [START, SECOND]));
      await buttonNamed(page, "Show the newer diff").waitFor();
      assert.equal(await lineWith(page, "round(").count(), 0);
      await buttonNamed(page, "Show the newer diff").click();
      await lineWith(page, "round(").waitFor();
    },
  );

scenario(
  "a thumb comments on a range, and reads the approved plan with its notes",
  async (world) => {
    const [session, { openTab }] = [new PlayedSession(world), await openBrowser(world, PHONE)];
    const ui = await world.ui();
    const planContent = "# Net totals\n\nChange cart.js.\n\nAnd tax.js.\n";
    await ui.request({ ...session.origin, requestId: "p", planContent, canEdit: true });
    const approval = { approved: true, feedback: "Be brief." };
    await ui.respond("p", approval, {
      editedPlan: `${planContent}\nNo more.\n`,
      comments: [{ startLine: 3, endLine: 3, text: "Only totals." }],
    });
    const work = workOf(world, [START, FIRST], {
      since: "plan",
      planRequestId: "p",
      untouched: ["tax.js"],
    });
    for (const file of work.task.files) file.inPlan = file.path === "cart.js";
    const turn = await endWithWork(session, work);
    const page = await openTab(`#/turn/${turn.requestId}`);
    await see(page, "1 not in the plan · since the plan was approved");
    await see(page, "Named by the plan, and not changed: tax.js");
    assert.deepEqual(await textsOf(page, ".file > header .badge"), [
      "in the plan",
      "not in the plan",
    ]);
    await showTab(page, "Approved plan");
    await becomes(
      () => textsOf(page.getByRole("tabpanel"), "blockquote, .card-text, ins:not(:empty)"),
      ["Be brief.", "Only totals.", "No more."],
    );
    await commentByTouch(page, ["net(items)", "step(1)"], "Round it.");
    await assertFitsAThumb(page);
    await buttonNamed(page, "Reply with 1 comment").tap();
    assert.match(await session.takeReply(turn), /^On lines 2-4 of "cart.js"/);
  },
);

scenario(
  "of 5,000 files, only a few are drawn, and the last can be commented on",
  async (world) => {
    const { page, ui, turn } = await openWork(world, workWith(manyLines(5000, 10_000)));
    await page.keyboard.press("End");
    await dragOver(page, "items[4999], 1", "items[4999], 1", "Last.");
    await becomes(
      async () =>
        (await ui.call("draft.get", { requestId: turn.requestId })).draft.comments?.map(
          ({ path, text }) => [path, text],
        ),
      [["src/part-4999.js", "Last."]],
    );
    assert.ok((await page.locator(".file").count()) < 4000);
  },
);
