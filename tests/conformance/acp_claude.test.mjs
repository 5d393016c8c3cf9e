import { ClaudeInEditor } from "./drivers/editor.mjs";
import { conformance } from "./suite.mjs";

conformance(ClaudeInEditor);
