import { onTestFinished } from "vitest";
import { startModelServer } from "@/lib/testing/model-server";
import { createFleet } from "./fleet";

/** A fleet whose judge is a scripted model. With no reply queued, it is down. */
export async function createJudgedFleet() {
  const fleet = createFleet();
  const judge = await startModelServer();
  onTestFinished(judge.close);
  await fleet.owner.call("models.add", {
    name: "judge",
    api: "openai",
    base_url: judge.url,
    model_id: "judge-1",
    roles: ["judge"],
  });
  const events = async (id: string, kind: string) =>
    (await fleet.show(id)).events.filter((event) => event.kind === kind);
  return {
    ...fleet,
    judge,
    says: (...verdicts: (string | object)[]) =>
      judge.reply(
        ...verdicts.map((one) => ({
          json: { reason: "Because", ...(typeof one === "string" ? { verdict: one } : one) },
        })),
      ),
    sees: (id: string, kind: string, count = 1) => fleet.until(async () => (await events(id, kind)).length >= count),
  };
}
