// What the server and a runner tell each other about repositories.
import { z } from "zod";
import { gateResult, gateSpec } from "../checks";
import * as field from "../fields";
import { LAND_METHODS } from "../repositories";

const text = z.string().nullable();
/** A path, a URL or the name of a branch. */
const line = z.string().max(4096);

/** A repository, as one host needs to know it. */
export const repositoryBrief = z.object({
  name: z.string(),
  key: z.string(),
  location: text.describe("This host's place. Without one, all commits come from the home"),
  host: z.string().describe("The host that this is written for"),
  home: z.string(),
  remote: text,
  knows_target: z.boolean().describe("This host can tell the target's newest state without asking the home"),
  method: z.enum(LAND_METHODS),
  setup: text,
  copy: z.array(z.string()),
  identity: z
    .object({ root_commit: z.string(), confirmed: z.boolean().describe("The place has been found to be this project") })
    .optional()
    .describe("What must lie at the place, since its path may have come from another machine"),
});
export type RepositoryBrief = z.output<typeof repositoryBrief>;

/** A hand-off's commit, and where it can be had. */
const cardCommit = z.object({
  card: z.string(),
  commit: z.string(),
  parcel_id: z.int().nullable(),
  host: text.describe("The host that made it"),
});
export type CardCommit = z.output<typeof cardCommit>;

const parentCommit = cardCommit.extend({
  landed_as: text.describe("The commit of the target that holds its work, which a squash gives another history"),
});
export type ParentCommit = z.output<typeof parentCommit>;

export const worktreeView = z.object({
  repo: z.string().describe("The path that the card gave"),
  repository: repositoryBrief.nullable().describe("Null until a host has looked at that path"),
  branch: z.string(),
  target: text.describe("Null takes the branch that the repository has checked out"),
  usual_target: text.describe("The same for a new card. It takes the place of a target that is gone"),
  base: text.describe("Null until the checkout has been made"),
  parents: z.array(parentCommit).describe("Accepted commits that it must hold"),
  withdrawn: z
    .array(cardCommit.pick({ card: true, commit: true }))
    .describe("Parents' commits that are no longer accepted, and that it must not hold"),
  barred: z.array(z.string()).describe("Its own commits that hold something erased, and that it must not build on"),
  last: cardCommit.nullable().describe("Its own last hand-off"),
  under_review: z.boolean().describe("The run is a reviewer's, so the checkout stays at that hand-off"),
  earlier_path: text.describe("Where its files last were on this host"),
  to_merge: text.describe("The commit that its last landing could not merge with"),
  revert: z
    .object({
      from: z.string(),
      to: z.string(),
      keep: z.array(z.string()).describe("Parents' commits that came with it"),
    })
    .nullable()
    .describe("A change to take back"),
});
export type WorktreeView = z.output<typeof worktreeView>;

export const landingBrief = z.object({
  id: z.int(),
  repository: repositoryBrief,
  branch: text,
  method: z.enum(LAND_METHODS),
  work: cardCommit,
  shown_against: z.array(z.string()).describe("The reviewer saw the work against these commits"),
  accepted: z.array(z.string()).describe("Parents' commits, which may land with it"),
  replaced: z
    .array(z.object({ card: z.string(), commit: z.string(), by: z.string() }))
    .describe("Parents' commits that it holds, where the parent has since landed another"),
  author: z.string(),
  message: z.string(),
  gates: z.array(gateSpec),
  head_branch: z.string().describe("For a pull request"),
  pushed: z.array(z.string()).describe("The commits that earlier landings put on that branch"),
  tried: z.object({ onto: z.string(), result: z.string() }).nullable().describe("A move that was cut short"),
});
export type LandingBrief = z.output<typeof landingBrief>;

export const landingReport = z.strictObject({
  outcome: z.enum(["landed", "pushed", "conflict", "returned", "failed", "interrupted"]),
  branch: z.string().optional(),
  onto: field.commit.optional(),
  result: field.commit.optional(),
  tip: field.commit.optional(),
  pushed: field.commit.optional(),
  conflicts: z.array(z.string()).optional(),
  gates: z
    .object({ asked: z.array(gateSpec), results: z.array(gateResult), problem: z.string().optional() })
    .optional(),
  detail: z.string().optional(),
});
export type LandingReport = z.output<typeof landingReport>;

/** What a host found at a path or a URL. */
export const placeFacts = z.strictObject({
  location: line,
  git_dir: text,
  root_commit: field.commit,
  remote: text,
  branch: text.describe("The one that is checked out, or else the remote's default"),
});
export type PlaceFacts = z.output<typeof placeFacts>;

export const choreRequest = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("look"),
    repository: repositoryBrief,
    branch: text,
    trial: z.boolean().optional().describe("Its store is thrown away afterwards"),
  }),
  z.object({
    kind: z.literal("publish"),
    repository: repositoryBrief,
    work: cardCommit,
    branch: z.string(),
    target: text,
  }),
  z.object({ kind: z.literal("check_out"), board: z.string(), card: z.string(), worktree: worktreeView }),
  z.object({
    kind: z.literal("send"),
    repository: repositoryBrief,
    branch: text,
    commit: text.describe("Null asks for the branch's newest state"),
    haves: z.array(z.string()),
  }),
]);
export type ChoreRequest = z.output<typeof choreRequest>;

export const choreAnswer = z.strictObject({
  problem: field.note.optional(),
  facts: placeFacts.optional(),
  path: line.optional(),
  branch: line.optional(),
  commit: field.commit.optional(),
  note: field.note.optional(),
  has_parcel: z.boolean().optional(),
});
export type ChoreAnswer = z.output<typeof choreAnswer>;
