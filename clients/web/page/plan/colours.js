// Syntax colours for code blocks. They are painted over the text, which stays as it was drawn.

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

/** @param {HTMLElement} root of a rendered plan @param {AbortSignal} signal */
export async function colourCode(root, signal) {
  const blocks = [...root.querySelectorAll("pre.code:has(.info)")].slice(0, BLOCKS_MAX);
  if (!blocks.length || !CSS.highlights) return;
  for (const colour of Object.keys(COLOURS)) CSS.highlights.set(colour, new Highlight());
  const worker = new Worker(policy?.createScriptURL("/colour_worker.js") ?? "/colour_worker.js");
  signal.addEventListener("abort", () => worker.terminate());
  for (const block of blocks) {
    const lines = [...block.querySelectorAll("code")].map(({ lastChild }) =>
      lastChild instanceof Text ? lastChild : new Text(),
    );
    const text = lines.map(({ data }) => data).join("\n");
    if (text.length > BLOCK_CHARACTERS_MAX) continue;
    worker.postMessage({ language: block.firstChild?.textContent?.split(/[\s:]/)[0], text });
    const tokens = await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
    for (const { kind, line, start: startOffset, end: endOffset } of tokens) {
      const range = {
        startContainer: lines[line],
        startOffset,
        endContainer: lines[line],
        endOffset,
      };
      CSS.highlights.get(colourOf.get(kind) ?? "")?.add(new StaticRange(range));
    }
  }
  worker.terminate();
}
