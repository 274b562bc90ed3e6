import { z } from "zod";
import { inReadTransaction, readSetting, task } from "@/lib/core";
import type { Lane } from "@/lib/db";
import { configOf } from "@/lib/lanes";
import { type FoundAgentView, foundAgentView } from "@/lib/model/views/lane-setup";
import { findAdaptedAgents, findOpencode } from "./coding-agents";
import { findHermesProfiles } from "./hermes";

export const discoverAgents = task({
  summary: "Find the agents and Hermes profiles that are installed on the server",
  route: "GET /installed-agents",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(foundAgentView),
  async run(scope) {
    const { env } = scope.app;
    const imported = await inReadTransaction(scope, (ctx) => readSetting(ctx, "proposed_profiles"));
    const agents = [...findHermesProfiles(env, imported), ...(await findOpencode(env)), ...findAdaptedAgents(env)];
    const { lanes, people } = await inReadTransaction(scope, async ({ db }) => ({
      lanes: await db.lane.findMany({ orderBy: { name: "asc" } }),
      people: await db.person.findMany({ select: { name: true } }),
    }));
    // A lane with a person's name would take their cards.
    const taken = new Set(["none", ...[...lanes, ...people].map(({ name }) => name)]);
    return agents.map((agent) => {
      const added = lanes.find((lane) => runs(lane, agent))?.name;
      const name = added ?? freeName(agent.lane.name, taken);
      taken.add(name);
      return { ...agent, lane: { ...agent.lane, name }, added_as: added ?? null };
    });
  },
});

function runs(lane: Lane, { lane: { kind, profile } }: FoundAgentView): boolean {
  return lane.kind === kind && (kind !== "hermes" || (configOf(lane).profile ?? lane.name) === profile);
}

function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted.slice(0, 58)}-${number}`;
  return name;
}
