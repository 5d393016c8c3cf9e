import { GeminiInEditor } from "./drivers/editor.mjs";
import { conformance } from "./suite.mjs";

conformance(GeminiInEditor);
