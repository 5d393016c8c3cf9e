import { Copilot } from "./drivers/copilot.mjs";
import { conformance } from "./suite.mjs";

conformance(Copilot);
