// Runs highlight.js apart from the page, since a pattern of its can take very long on a hostile text.
// It gives only where each kind of token lies, so nothing that it does can change what is shown.
/** @type {{hljs: any, importScripts: (url: unknown) => void, trustedTypes?: any} & Worker} */
const worker = Object(self);
const policy = worker.trustedTypes?.createPolicy("colour-worker", { createScriptURL: String });
worker.importScripts(policy?.createScriptURL("/highlight.js") ?? "/highlight.js");

/** @param {string} html */
function tokensOf(html) {
  /** @type {{kind: string, line: number, start: number, end: number}[]} */
  const tokens = [];
  const open = [];
  let [line, at] = [0, 0];
  const pieces = /<span class="(?:hljs-)?([^"]*)">|<\/span>|&\w+;|\n|[^<&\n]+/g;
  for (const [piece, kind] of html.matchAll(pieces)) {
    const length = piece[0] === "&" ? 1 : piece.length;
    if (kind !== undefined) open.push(kind);
    else if (piece === "</span>") open.pop();
    else if (piece === "\n") [line, at] = [line + 1, 0];
    else tokens.push({ kind: open.at(-1) ?? "", line, start: at, end: (at += length) });
  }
  return tokens;
}

worker.onmessage = ({ data: { language, text } }) => {
  const isKnown = worker.hljs.getLanguage(language);
  worker.postMessage(isKnown ? tokensOf(worker.hljs.highlight(language, text, true).value) : []);
};
