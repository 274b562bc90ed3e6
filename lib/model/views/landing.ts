import { z } from "zod";
import { checkView } from "../checks";
import { LAND_METHODS, LANDING_STATUSES } from "../repositories";

const text = z.string().nullable();

export const landingView = z
  .object({
    id: z.int(),
    task_id: z.string(),
    repo: z.string(),
    branch: text,
    commit: z.string().describe("The accepted commit"),
    method: z.enum(LAND_METHODS),
    status: z.enum(LANDING_STATUSES),
    requested_by: z.string(),
    run_id: z.int().nullable(),
    onto: text.describe("The commit of the branch that it was merged with"),
    tip: text.describe("The branch's tip afterwards"),
    pull_request: text.describe("Its URL"),
    checks: z.array(checkView),
    conflicts: z.array(z.string()),
    detail: text.describe("Why it did not land"),
    waits_for_host: text.describe("The repository's home, while no runner there answers"),
    created_at: z.int(),
    ended_at: z.int().nullable(),
  })
  .meta({ id: "Landing" });
export type LandingView = z.output<typeof landingView>;

/** Where and how a card's commit would land. */
export const destinationView = z.object({ branch: text, method: z.enum(LAND_METHODS) });
export type Destination = z.output<typeof destinationView>;

export const mergeView = z.object({
  outcome: z
    .enum(["merged", "conflict", "returned", "opened", "queued"])
    .describe("After a conflict, or when it is returned for a red gate, the card is back with its maker"),
  branch: z.string(),
  commit: z.string().describe("The tip of the branch afterwards. Empty while it is queued"),
  conflicts: z.array(z.string()),
  landing: landingView,
});
export type MergeView = z.output<typeof mergeView>;
