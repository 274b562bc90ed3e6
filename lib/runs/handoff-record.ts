import { pendingPatches } from "@/lib/learning/patches";
import type { Actor } from "@/lib/model/access";
import { canonicalJson } from "@/lib/model/json";
import { handoffJson } from "@/lib/model/json-columns";
import { epoch } from "@/lib/model/time";
import { seesEarlierVersion, withAmendments } from "@/lib/model/versions";
import type { ArtifactView, HandoffContent, HandoffView } from "@/lib/model/views/history";
import type { WriteContext } from "@/lib/platform/context";
import type { Attachment, Handoff } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";

export async function recordHandoff(
  ctx: WriteContext,
  place: Pick<Handoff, "cardId" | "runId" | "kind"> & { accepted?: boolean },
  content: HandoffContent,
): Promise<Pick<Handoff, "id" | "hash">> {
  const { summary, result, metadata, artifacts, checks, changes } = content;
  const earlier = await ctx.db.direct.all("Handoff", { cardId: place.cardId }, ["id"]);
  // An approval that names the hash is thereby bound to the patches too.
  const pending = await pendingPatches(ctx, place.cardId);
  const patches = pending.length > 0 ? pending.map(({ hash }) => hash) : undefined;
  return ctx.db.direct.insert("Handoff", {
    ...place,
    hash: handoffHash([place.cardId, earlier.length], content, patches),
    submittedBy: ctx.actor.name,
    submittedByKey: ctx.actor.key,
    createdAt: ctx.now,
    summary,
    result,
    metadata: handoffJson.metadata.write(metadata),
    artifacts: handoffJson.artifacts.write(artifacts),
    checks: handoffJson.checks.write(checks),
    changes: handoffJson.changes.write(changes),
  });
}

/** `occasion` tells a hand-off from every other, so that one with the same words and checks still has a hash of its own. */
export function handoffHash(
  occasion: unknown[],
  { summary, result, metadata, artifacts, checks, changes }: HandoffContent,
  patches?: string[],
): string {
  const files = artifacts.map((artifact) => [artifact.filename, artifact.sha256]);
  return sha256(
    canonicalJson({ occasion, summary, result, metadata, files, checks, commit: changes?.commit, patches }),
  );
}

export function toArtifactView({ id, filename, contentType, size, sha256 }: Attachment): ArtifactView {
  return { attachment_id: id, filename, content_type: contentType, size, sha256 };
}

export function toHandoffView(handoff: Handoff): HandoffView {
  return {
    id: handoff.id,
    run_id: handoff.runId,
    kind: handoff.kind,
    accepted: handoff.accepted,
    hash: handoff.hash,
    submitted_by: handoff.submittedBy,
    created_at: epoch(handoff.createdAt),
    summary: handoff.summary,
    result: handoff.result,
    metadata: handoffJson.metadata.read(handoff),
    artifacts: handoffJson.artifacts.read(handoff),
    checks: handoffJson.checks.read(handoff),
    changes: handoffJson.changes.read(handoff),
  };
}

/** A card's hand-offs, oldest first. What an amendment replaced is left out, but for its author and admins. */
export function serveHandoffs(actor: Actor, handoffs: Handoff[]): HandoffView[] {
  return withAmendments(handoffs).map(([handoff, last]) => {
    const replaced = (["summary", "result", "metadata"] as const).filter((key) => handoff[key] !== last[key]);
    const withheld = seesEarlierVersion(actor, handoff.submittedBy) ? [] : replaced.map((key) => [key, null]);
    return toHandoffView({ ...handoff, ...Object.fromEntries(withheld) });
  });
}
