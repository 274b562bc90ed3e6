import { z } from "zod";
import { addJob, previewJob } from "@/lib/automation/jobs";
import { resolves } from "@/lib/cards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { jobSpec, type NewJob } from "@/lib/model/jobs";
import { parseZone } from "@/lib/model/schedules";
import { blueprintPreview } from "@/lib/model/views/blueprints";
import { jobView } from "@/lib/model/views/jobs";
import { type Context, read, readSetting, requirePermission, write } from "@/lib/platform/context";
import { fill } from "./fill";
import { loadBlueprint } from "./list";

const filling = z.strictObject({
  board: field.boardSlug,
  key: field.label.describe("The blueprint's whole key"),
  values: z.record(z.string().max(100), field.note).default({}).describe("By slot. One left out takes its default"),
  timezone: jobSpec.shape.timezone.optional(),
});

export const previewBlueprint = read({
  summary: "Show what a filled blueprint would run, when, and where it would report",
  route: "POST /boards/{board}/blueprints/preview",
  access: ["create", "route"],
  input: filling,
  output: blueprintPreview,
  async run(ctx, input) {
    const { job, trusted } = await draft(ctx, input);
    return previewJob(ctx, input.board, job, { trusted });
  },
});

export const useBlueprint = write({
  summary: "Make a job from a blueprint",
  route: "POST /boards/{board}/blueprints/use",
  access: ["create", "route"],
  guard: { field: "hash" },
  input: filling.extend({
    confirm: z.boolean().default(false).describe("Without it, and always for an agent, the job waits in the inbox"),
    hash: field.label.optional().describe("Refuse unless this is the hash of the plan that was read"),
  }),
  output: jobView,
  async run(ctx, { confirm, hash, ...input }) {
    const { job, ...origin } = await draft(ctx, input);
    return addJob(ctx, input.board, job, { confirm, hash, ...origin });
  },
});

async function draft(
  ctx: Context,
  { key, values, timezone }: z.output<typeof filling>,
): Promise<{ job: NewJob; blueprint: string; trusted: boolean }> {
  const blueprint = await loadBlueprint(ctx, key);
  if (blueprint.permission) requirePermission(ctx.actor, [blueprint.permission], `use the blueprint ${blueprint.key}`);
  const zone = timezone ?? (await readSetting(ctx, "job_defaults")).timezone;
  const job = fill(blueprint, values, parseZone(zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone));
  const lane = job.card?.assignee ?? job.lane;
  if (lane && !(await resolves(ctx, lane)))
    throw new Refusal("invalid", `There is no lane "${lane}".`, { field: "lane" });
  return { job, blueprint: blueprint.key, trusted: blueprint.source === "built-in" };
}
