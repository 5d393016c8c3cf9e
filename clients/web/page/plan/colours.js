// Syntax colours for code blocks and diffs. They are painted over the text, which stays as it was drawn.

const BLOCK_CHARACTERS_MAX = 50_000;
const BLOCKS_MAX = 200;

/** Each is a ::highlight in rendered.css. A comment is never dimmed: a plan can pass code off as one. */
const COLOURS = {
  keyword: ["keyword", "literal", "name", "selector-tag", "deletion"],
  string: ["string", "regexp", "addition"],
  value: ["number", "built_in", "type", "attr", "attribute", "variable", "symbol", "meta"],
  name: ["title", "section"],
  comment: ["comment", "doctag"],
};
const colourOf = new Map(
  Object.entries(COLOURS).flatMap(([colour, kinds]) => kinds.map((kind) => [kind, colour])),
);

/** @type {{createScriptURL: (url: string) => string} | undefined} */
const policy = Object(window).trustedTypes?.createPolicy("colour-worker", {
  createScriptURL: String,
});

/** @param {Element} line */
function textsIn(line) {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  return texts;
}

/** @param {Text[]} texts @param {number} offset in all of them together @returns {[Text, number]} */
function pointAt(texts, offset) {
  let index = 0;
  while (index + 1 < texts.length && offset > texts[index].length) offset -= texts[index++].length;
  return [texts[index], offset];
}

/** Gives a function that colours a block's lines until its own signal ends. @param {AbortSignal} signal */
export function painter(signal) {
  /** @type {Worker | undefined} */
  let worker;
  let queue = Promise.resolve();
  signal.addEventListener("abort", () => worker?.terminate());

  /** @param {string | undefined} language @param {Element[]} elements @param {AbortSignal} until */
  async function paint(language, elements, until) {
    const text = elements.map(({ textContent }) => textContent).join("\n");
    if (signal.aborted || until.aborted || text.length > BLOCK_CHARACTERS_MAX || !CSS.highlights)
      return;
    const running = (worker ??= new Worker(
      policy?.createScriptURL("/colour_worker.js") ?? "/colour_worker.js",
    ));
    running.postMessage({ language, text });
    const tokens = await new Promise(
      (resolve) => (running.onmessage = ({ data }) => resolve(data)),
    );
    if (until.aborted) return;
    const lines = elements.map(textsIn);
    /** @type {[Highlight | undefined, StaticRange][]} */
    const painted = [];
    for (const { kind, line, start, end } of tokens) {
      const colour = colourOf.get(kind);
      if (!colour || !lines[line]?.length) continue;
      if (!CSS.highlights.has(colour)) CSS.highlights.set(colour, new Highlight());
      const [startContainer, startOffset] = pointAt(lines[line], start);
      const [endContainer, endOffset] = pointAt(lines[line], end);
      const range = new StaticRange({ startContainer, startOffset, endContainer, endOffset });
      painted.push([CSS.highlights.get(colour)?.add(range), range]);
    }
    until.addEventListener("abort", () => painted.forEach(([all, range]) => all?.delete(range)));
  }

  /** @type {(language: string | undefined, lines: Element[], until?: AbortSignal) => void} */
  return (language, lines, until = signal) =>
    void (queue = queue.then(() => paint(language, lines, until)));
}

/** @param {HTMLElement} root of a rendered plan @param {AbortSignal} signal */
export function colourCode(root, signal) {
  const paint = painter(signal);
  for (const block of [...root.querySelectorAll("pre.code:has(.info)")].slice(0, BLOCKS_MAX))
    paint(block.firstChild?.textContent?.split(/[\s:]/)[0], [...block.querySelectorAll("code")]);
}
