import { Claude } from "./drivers/claude.mjs";
import { conformance } from "./suite.mjs";

conformance(Claude);
