import { Copilot } from "./drivers/copilot.mjs";
import { conformance, failingModel } from "./suite.mjs";

conformance(Copilot, failingModel);
