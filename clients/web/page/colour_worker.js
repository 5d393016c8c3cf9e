// Runs highlight.js apart from the page, since a pattern of its can take very long on a hostile text.
// It gives only where each kind of token lies, so nothing that it does can change what is shown.
/** @type {{hljs: any, importScripts: (url: unknown) => void, trustedTypes?: any} & Worker} */
const worker = Object(self);
const policy = worker.trustedTypes?.createPolicy("colour-worker", { createScriptURL: String });
worker.importScripts(policy?.createScriptURL("/highlight.js") ?? "/highlight.js");

/** @param {string} html @returns {[kind: string, start: number, end: number][]} */
function tokensOf(html) {
  /** @type {[string, number, number][]} */
  const tokens = [];
  const open = [];
  let at = 0;
  for (const [piece, kind] of html.matchAll(
    /<span class="(?:hljs-)?([^"]*)">|<\/span>|&\w+;|[^<&]+/g,
  )) {
    if (kind !== undefined) open.push(kind);
    else if (piece === "</span>") open.pop();
    else tokens.push([open.at(-1) ?? "", at, (at += piece[0] === "&" ? 1 : piece.length)]);
  }
  return tokens;
}

worker.onmessage = ({ data: { language, text } }) => {
  const isKnown = worker.hljs.getLanguage(language);
  worker.postMessage(isKnown ? tokensOf(worker.hljs.highlight(language, text, true).value) : []);
};
