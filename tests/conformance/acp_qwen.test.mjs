import { QwenInEditor } from "./drivers/editor.mjs";
import { conformance } from "./suite.mjs";

conformance(QwenInEditor);
