import { formatBytes } from "@/lib/model/format";
import type { Context } from "@/lib/platform/context";
import type { Attachment } from "@/lib/platform/db";
import { attachmentNamed, type Evidence } from "./handoff";

/** What a runner made of one declared artifact. With neither field, it found no such file. */
export interface FrozenArtifact {
  declared: string;
  attachment_id?: number;
  problem?: string;
}

/** Pairs each declared artifact with the stored file that stands for it: the runner's copy, or an attachment. */
export async function collectArtifacts(
  ctx: Context,
  cardId: string,
  declared: readonly string[],
  { runIds, frozen = [] }: { runIds?: number[]; frozen?: readonly FrozenArtifact[] } = {},
): Promise<Evidence> {
  const evidence: Evidence = { artifacts: [], checks: [] };
  for (const path of declared) {
    const { attachment_id: id, problem } = frozen.find((copy) => copy.declared === path) ?? {};
    let found: Attachment | null = null;
    if (id !== undefined) found = await ctx.db.attachment.findFirst({ where: { id, cardId, removedAt: null } });
    else if (problem === undefined) found = await attachmentNamed(ctx, cardId, path, runIds);
    if (found) evidence.artifacts.push(found);
    const detail = found
      ? `Stored: ${formatBytes(found.size)}, sha256 ${found.sha256.slice(0, 12)}`
      : `The declared artifact ${path} ${problem ?? "is missing: it is neither a file in the workspace nor attached to the card"}.`;
    evidence.checks.push({
      kind: "artifact",
      name: `Artifact ${found?.filename ?? path}`,
      passed: found !== null,
      detail,
    });
  }
  return evidence;
}
