// The sample plan, approved and carried out, for screenshots.
import { endWithWork, workOf } from "./page_work.mjs";
import { PlayedSession } from "./played_session.mjs";
import { secondRevision } from "./sample_plans.mjs";

const deliver = (onFailure) => `export async function deliver(event: OrderEvent) {
  const response = await post(event.endpoint, event.body);
  if (response.ok) return;
  ${onFailure}
}
`;
const BEFORE = {
  "src/webhooks/deliver.ts": deliver("await failures.log(event.id, response.status);"),
  "src/worker.ts": 'startJobs(["email"]);\n',
};
const AFTER = {
  "src/webhooks/deliver.ts": deliver("await attempts.record(event.id, response.status);"),
  "src/webhooks/retry.ts": `// Seconds until the next attempt.
export function delayAfter(attempt: number) {
  return Math.min(30 * 2 ** attempt, 6 * 3600);
}
`,
  "src/worker.ts": 'startJobs(["email", "webhooks"]);\n',
};

export async function addSampleWork(world) {
  const { agent, host, cwd } = secondRevision;
  const session = new PlayedSession(world, "retries", { agent, host, cwd });
  const [ui, planRequestId] = [await world.ui(), "c41b9e70"];
  await ui.request({ ...secondRevision, ...session.origin, requestId: planRequestId });
  await ui.respond(planRequestId, { approved: true });
  const untouched = ["migrations/0042_attempts.sql"];
  const work = workOf(world, [BEFORE, AFTER], { since: "plan", planRequestId, untouched });
  for (const file of work.task.files) file.inPlan = file.path.includes("webhooks");
  return endWithWork(session, work, "Failed deliveries are now retried, and the tests pass.");
}
