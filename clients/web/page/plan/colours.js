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

/** @param {Text[]} lines @param {[string, number, number][]} tokens in the lines, joined by line breaks */
function paint(lines, tokens) {
  let [index, lineStart] = [0, 0];
  for (const [kind, start, end] of tokens) {
    const highlight = CSS.highlights.get(colourOf.get(kind) ?? "");
    for (let at = start; at < end && index < lines.length;) {
      const [line, lineEnd] = [lines[index], lineStart + lines[index].length];
      const [startOffset, endOffset] = [at - lineStart, Math.min(end, lineEnd) - lineStart];
      if (startOffset < endOffset)
        highlight?.add(
          new StaticRange({ startContainer: line, startOffset, endContainer: line, endOffset }),
        );
      if (end <= lineEnd) break;
      at = lineStart = lineEnd + 1;
      index++;
    }
  }
}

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
    paint(lines, await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data))));
  }
  worker.terminate();
}
