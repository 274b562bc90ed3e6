import { z } from "zod";
import {
  addComment,
  type CardRow,
  cardGuard,
  loadOpenCard,
  noteOnCard,
  release,
  requireMove,
  requireOpenGate,
  toCardView,
} from "@/lib/cards";
import type { CheckView } from "@/lib/model/checks";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import type { Pending, Submission } from "@/lib/model/handoffs";
import { runJson } from "@/lib/model/json-columns";
import { verdictOf } from "@/lib/model/verdicts";
import { cardView } from "@/lib/model/views/card";
import type { HandoffView } from "@/lib/model/views/history";
import { type Context, forbid, write } from "@/lib/platform/context";
import { applyHandoff, toHandoffView } from "@/lib/runs";
import { decisionFields, requireHash } from "../under-review";
import { evidenceOf, submissionOf } from "./pending";
import { waitingHandoff } from "./waiting";

export const overrideChecks = write({
  summary: "Pass a hand-off that failed its checks, or that waits for one. A review is still needed if one was",
  route: "POST /boards/{board}/cards/{id}/override",
  access: ["administer"],
  guard: cardGuard,
  input: z.strictObject({ ...field.cardRef, hash: decisionFields.hash, reason: field.requiredNote }),
  output: cardView,
  async run(ctx, { hash, reason, ...ref }) {
    const { card, board } = await loadOpenCard(ctx, ref);
    const { submission, frozen, refused } = await requireMayOverride(ctx, card);
    requireHash(card, refused ?? (await waitingHandoff(ctx, card)), hash);
    await addComment(ctx, card, { body: reason });
    await noteOnCard(ctx, card, { event: "overridden", payload: { reason } });
    const free = card.status === "blocked" ? await release(ctx, card, "unblock") : card;
    const check: CheckView = {
      kind: "override",
      name: `Overridden by ${ctx.actor.name}`,
      passed: null,
      detail: reason,
    };
    const evidence = await evidenceOf(ctx, { ...frozen, checks: [...frozen.checks, check] });
    return toCardView(await applyHandoff(ctx, free, board, submission, evidence));
  },
});

type Frozen = Pick<Pending, "artifactIds" | "checks" | "changes">;

interface Overridable {
  submission: Submission;
  frozen: Frozen;
  /** Absent while the hand-off still waits for a check. */
  refused?: HandoffView;
}

/** Refuses an override that is not allowed, or else returns the hand-off that it would pass. */
export async function requireMayOverride(ctx: Context, card: CardRow): Promise<Overridable> {
  if (ctx.actor.kind !== "person")
    throw forbid("Only an admin who is a person, with their own credential, may override a check.");
  const handoff = await overridable(ctx, card);
  const { changes, checks } = handoff.frozen;
  const unfit = checks.find(({ kind, passed }) => kind === "workspace" && passed === false);
  // The card would be done with no work to review, land or give to its children.
  if (card.repoPath !== null && !changes && unfit)
    throw new Refusal("conflict", `The hand-off of ${card.id} has no commit to pass. ${unfit.detail}`);
  if (card.verifier && verdictOf(handoff.submission.metadata) === null)
    throw new Refusal(
      "conflict",
      `${card.id} is a check, and its hand-off has no verdict. An override cannot give one.`,
    );
  await requireOpenGate(ctx, card);
  // A blocked card is released into its queue first.
  requireMove(card.status === "blocked" ? { ...card, status: card.queue } : card, "complete");
  return handoff;
}

async function overridable(ctx: Context, card: CardRow): Promise<Overridable> {
  if (card.currentRunId !== null) {
    const run = await ctx.db.run.findUniqueOrThrow({ where: { id: card.currentRunId } });
    const frozen = runJson.evidence.read(run);
    if (frozen && submissionOf(run).kind !== "progress") return { submission: submissionOf(run), frozen };
    throw new Refusal("conflict", `${card.id} is being worked on. Block it first, or wait for its hand-off.`);
  }
  const row = await ctx.db.handoff.findFirst({
    where: { cardId: card.id, kind: { not: "progress" } },
    orderBy: { id: "desc" },
  });
  if (!row || row.accepted) throw new Refusal("conflict", `${card.id} has no hand-off that failed a check.`);
  const refused = toHandoffView(row);
  const { summary, result, metadata, artifacts, checks, changes } = refused;
  const by = { name: row.submittedBy, key: row.submittedByKey };
  return {
    refused,
    submission: { kind: row.kind as Submission["kind"], summary, result, metadata, artifacts: [], reviewer: null, by },
    frozen: { artifactIds: artifacts.map((artifact) => artifact.attachment_id), checks, changes: changes ?? undefined },
  };
}
