import { z } from "zod";
import { markRoutable } from "@/lib/cards";
import { resolveAttention } from "@/lib/cards/attention";
import { clearBudgetAlerts } from "@/lib/cards/budgets";
import { affected, consent } from "@/lib/model/dependents";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { plural } from "@/lib/model/format";
import { given } from "@/lib/model/json";
import { laneJson } from "@/lib/model/json-columns";
import { BOARD_SETTINGS, boardSettingsOf, checkConfig, checkPeerMove } from "@/lib/model/lane-check";
import type { LaneSetting } from "@/lib/model/lane-kinds";
import {
  configOf,
  DEFAULT_LANE_CONFIG,
  LANE_KINDS,
  type LaneConfig,
  type LaneKind,
  laneSettings,
} from "@/lib/model/lanes";
import { patchMarks, secretMarksPatch } from "@/lib/model/secrets";
import { sayVariables, variableStates } from "@/lib/model/variables";
import { type LaneView, laneView } from "@/lib/model/views/fleet";
import { type Context, requireConsent, type SeenGuard, write } from "@/lib/platform/context";
import type { Lane } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { servedBy } from "./offers";
import { laneKey, loadLane, toLaneView } from "./store";

const laneInput = laneSettings.partial().extend({
  name: field.name,
  description: z.string().max(2000).optional().describe("What this lane is good for; orchestrators route by it"),
  slots: z.int().min(1).max(10_000).nullish().describe("The most runs at once. Only a manual lane can have no limit"),
  env: field.environmentPatch.optional().describe("Variables for this lane's workers; null removes one"),
  secret_env: secretMarksPatch.optional(),
});

/** The keys of the settings are facts of their own as well, so that a change to one is told by its name. */
const laneGuard: SeenGuard<{ name: string }> = {
  async look(ctx, { name }) {
    const view = await withLoad(ctx, await loadLane(ctx, name));
    const facts = { ...view, ...view.settings, variables: variableStates(view.settings) };
    return { subject: `The lane "${name}"`, facts };
  },
  says: { variables: sayVariables },
};

export const addLane = write({
  summary: "Add a lane",
  route: "POST /lanes",
  access: ["install"],
  input: laneInput.extend({ kind: z.enum(LANE_KINDS).default("command") }),
  output: laneView.extend({ warnings: z.array(z.string()) }),
  async run(ctx, { name, kind, description, slots, ...settings }) {
    if (name === "none")
      throw new Refusal("invalid", '"none" means no assignee, and cannot name a lane.', { field: "name" });
    // A lane that only other hosts serve can be given to the server as well.
    const known = await ctx.db.lane.findUnique({ where: { name } });
    if (known && (!known.remote || known.kind !== kind)) {
      const where = known.remote ? ` on another host, as a lane of the kind ${known.kind}` : "";
      throw new Refusal("conflict", `The lane "${name}" already exists${where}.`, { field: "name" });
    }
    // A manual lane starts nothing, so it takes no card from the person who claims under its name.
    const isPerson = (await ctx.db.person.count({ where: { name } })) > 0;
    if (isPerson && kind !== "manual" && !known) {
      const message = `A person is named "${name}", and the lane would take their cards. Choose another name.`;
      throw new Refusal("conflict", message, { field: "name" });
    }
    const config = merge(kind, { ...DEFAULT_LANE_CONFIG, ...(known && boardSettingsOf(configOf(known))) }, settings);
    const data = { description, slots: slotsFor(kind, slots), config, remote: false };
    const lane = await ctx.db.lane.upsert({
      where: { name },
      create: { ...data, name, kind, createdAt: ctx.now },
      update: data,
    });
    await appendEvent(ctx, { kind: "lane_added", payload: { lane: name, kind } });
    await markRoutable(ctx, name);
    const warnings = isPerson ? [`A person is also named "${name}". Cards assigned to that name go to this lane.`] : [];
    return { ...(await withLoad(ctx, lane)), warnings };
  },
});

export const updateLane = write({
  summary: "Change a lane. Runs under way keep the settings that they started with",
  route: "PATCH /lanes/{name}",
  access: ["install"],
  guard: laneGuard,
  input: laneInput,
  output: laneView,
  async run(ctx, { name, description, slots, ...settings }) {
    const current = await loadLane(ctx, name);
    if (current.remote) requireBoardSettings(name, Object.keys(given({ slots, ...settings })));
    const config = configOf(current);
    const lane = await ctx.db.lane.update({
      where: { name },
      data: {
        description,
        slots: slots === undefined ? undefined : slotsFor(current.kind, slots),
        config: current.remote
          ? laneJson.config.write({ ...config, ...given(settings), env: config.env, secret_env: {} })
          : merge(current.kind as LaneKind, config, settings),
      },
    });
    const fields = Object.keys(given({ description, slots, ...settings }));
    await appendEvent(ctx, { kind: "lane_updated", payload: { lane: name, fields } });
    return withLoad(ctx, lane);
  },
});

export const removeLane = write({
  summary: "Remove a lane. Its cards stay where they are. If other hosts serve it too, only the server stops",
  route: "DELETE /lanes/{name}",
  access: ["install"],
  guard: laneGuard,
  input: z.strictObject({ name: field.name, ...consent }),
  output: laneView.extend(affected),
  async run(ctx, { name, ...sent }) {
    const row = await loadLane(ctx, name);
    const lane = await withLoad(ctx, row);
    const hosts = (await servedBy(ctx, name)).map(({ host }) => host).join(", ");
    if (hosts && row.remote) {
      const how = `Remove it there with \`muster runner lanes rm ${name}\`, or revoke the host.`;
      throw new Refusal("conflict", `The lane "${name}" is served by ${hosts}. ${how}`);
    }
    if (lane.running > 0) {
      throw new Refusal("conflict", `The lane "${name}" has ${plural(lane.running, "run")} under way. Drain it first.`);
    }
    const dependents = await requireConsent(ctx, { kind: "lane", name }, sent);
    if (hosts) {
      const config = laneJson.config.write(boardSettingsOf(configOf(row)));
      const left = await ctx.db.lane.update({ where: { name }, data: { remote: true, slots: null, config } });
      await appendEvent(ctx, { kind: "lane_updated", payload: { lane: name, fields: ["remote"] } });
      return { ...(await withLoad(ctx, left)), dependents };
    }
    await ctx.db.lane.delete({ where: { name } });
    await resolveAttention(ctx, laneKey(name));
    await clearBudgetAlerts(ctx, "lane", name);
    await appendEvent(ctx, { kind: "lane_removed", payload: { lane: name } });
    return { ...lane, dependents };
  },
});

function requireBoardSettings(lane: string, changed: string[]): void {
  const setting = changed.find((name) => !BOARD_SETTINGS.some((own) => own === name));
  if (!setting) return;
  const message = `The lane "${lane}" runs on other hosts. Set its ${setting} there: muster runner lanes set ${lane}`;
  throw new Refusal("invalid", message, { field: setting });
}

function slotsFor(kind: string, slots: number | null | undefined): number | null {
  return slots ?? (kind === "manual" ? null : 1);
}

function merge(
  kind: LaneKind,
  current: LaneConfig,
  { env, secret_env, ...settings }: Omit<z.output<typeof laneInput>, "name" | "description" | "slots">,
): string {
  const config = { ...current, ...given(settings), env: field.patchEnvironment(current.env, env) };
  config.secret_env = patchMarks(current.secret_env, { env, secret_env }, [
    ...Object.keys(config.env),
    ...config.pass_env,
  ]);
  checkConfig(kind, config, Object.keys(given({ ...settings, env })) as LaneSetting[]);
  checkPeerMove(current, config, Object.keys(env ?? {}));
  return laneJson.config.write(config);
}

async function withLoad(ctx: Context, lane: Lane): Promise<LaneView> {
  const running = await ctx.db.run.count({ where: { releasedAt: null, lane: lane.name } });
  const { _sum } = await ctx.db.tally.aggregate({
    where: { status: "ready", assignee: lane.name },
    _sum: { count: true },
  });
  const slotsElsewhere = (await servedBy(ctx, lane.name)).reduce((sum, { slots }) => sum + slots, 0);
  return toLaneView(ctx, lane, { running, queued: _sum.count ?? 0, slotsElsewhere });
}
