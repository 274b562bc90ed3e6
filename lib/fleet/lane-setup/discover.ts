import { z } from "zod";
import { configOf } from "@/lib/model/lanes";
import { type FoundAgentView, foundAgentView } from "@/lib/model/views/lane-setup";
import { inReadTransaction, readSetting, task } from "@/lib/platform/context";
import type { Environment } from "@/lib/platform/system/environment";
import { findAdaptedAgents, findOpencode } from "./coding-agents";
import { findHermesProfiles } from "./hermes";

export const discoverAgents = task({
  summary: "Find the agents and Hermes profiles that are installed on the server",
  route: "GET /installed-agents",
  access: ["install"],
  input: z.strictObject({}),
  output: z.array(foundAgentView),
  async run(scope) {
    const known = await inReadTransaction(scope, async (ctx) => ({
      imported: await readSetting(ctx, "proposed_profiles"),
      lanes: (await ctx.db.lane.findMany({ orderBy: { name: "asc" } })).map((lane) => ({
        ...lane,
        profile: configOf(lane).profile,
      })),
      people: await ctx.db.person.findMany({ select: { name: true } }),
    }));
    return findAgents(scope.app.env, known);
  },
});

interface Known {
  lanes: { name: string; kind: string; profile: string | null }[];
  people?: { name: string }[];
  imported?: Parameters<typeof findHermesProfiles>[1];
}

/** Needs no database, so that another host can look for its own agents. */
export async function findAgents(env: Environment, { lanes, people = [], imported }: Known): Promise<FoundAgentView[]> {
  const agents = [...findHermesProfiles(env, imported), ...(await findOpencode(env)), ...findAdaptedAgents(env)];
  // A lane with a person's name would take their cards.
  const taken = new Set(["none", ...[...lanes, ...people].map(({ name }) => name)]);
  return agents.map((agent) => {
    const added = lanes.find((lane) => runs(lane, agent))?.name;
    const name = added ?? freeName(agent.lane.name, taken);
    taken.add(name);
    return { ...agent, lane: { ...agent.lane, name }, added_as: added ?? null };
  });
}

function runs(lane: Known["lanes"][number], { lane: { kind, profile } }: FoundAgentView): boolean {
  return lane.kind === kind && (kind !== "hermes" || (lane.profile ?? lane.name) === profile);
}

function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted.slice(0, 58)}-${number}`;
  return name;
}
