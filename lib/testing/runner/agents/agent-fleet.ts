import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Input } from "@/lib/api/operations";
import { createFleet } from "@/lib/testing/workers/fleet";
import { nthRun } from "./runs";

const AGENT = fileURLToPath(new URL("scripted-agent.mjs", import.meta.url));

export const COMPLETE = { board: "kanban_complete", input: { summary: "Finished." } };

interface Setup {
  lane?: Partial<Input<"lanes.add">>;
  card?: Partial<Input<"cards.create">>;
  agent?: { forgetful?: boolean; http?: boolean };
}

/** Starts one card on a lane whose agent takes these steps, a list for each prompt. */
export async function startAgent(prompts: object[][], { lane, card, agent }: Setup = {}) {
  const fleet = createFleet();
  writeFileSync(join(fleet.shared, "script.json"), JSON.stringify({ prompts, ...agent }));
  await fleet.lane("agent", `exec "${process.execPath}" "${AGENT}"`, { kind: "acp", ...lane });
  const { id } = await fleet.card({ title: "Count the stock", assignee: "agent", max_retries: 1, ...card });
  await fleet.dispatch();
  return {
    ...fleet,
    id,
    run: (nth = 1) => nthRun(fleet, id, nth),
    /** What the agent has recorded under this key, in order. */
    recorded: (key: string) =>
      fleet
        .read("journal")
        .trim()
        .split("\n")
        .flatMap((line) => JSON.parse(line)[key] ?? []),
  };
}
