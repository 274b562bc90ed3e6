import { basename, normalize } from "node:path";
import { formatBytes } from "@/lib/model/format";
import type { Context, WriteContext } from "@/lib/platform/context";
import type { Attachment } from "@/lib/platform/db";
import type { Evidence } from "./handoff";

/** What stands for one declared artifact. With neither an attachment nor a problem, there is no such file. */
export interface FrozenArtifact {
  declared: string;
  attachment_id?: number;
  problem?: string;
  /** Gates ran, and none had this file before it. */
  unseen?: boolean;
}

/**
 * The attachment that would stand for each declared artifact: the card's newest of that name. Given a worker's runs, it must
 * be one that they attached. A runner's copy from an earlier turn is none, since its file has been deleted since.
 */
export async function standInsFor(
  ctx: Context,
  cardId: string,
  paths: readonly string[],
  runIds?: number[],
): Promise<{ declared: string; attachment: Attachment }[]> {
  const found: { declared: string; attachment: Attachment }[] = [];
  for (const declared of paths) {
    const attachment = await ctx.db.attachment.findFirst({
      where: { cardId, runId: runIds && { in: runIds }, filename: basename(declared), removedAt: null },
      orderBy: { id: "desc" },
    });
    if (!attachment || (runIds && attachment.sourcePath !== null)) continue;
    const isTaken = found.some((one) => one.attachment.id === attachment.id && !mayBeOneFile(one.declared, declared));
    if (!isTaken) found.push({ declared, attachment });
  }
  return found;
}

function mayBeOneFile(...paths: [string, string]): boolean {
  const [one = "", other = ""] = paths.map((path) => normalize(`/${path}`));
  return one.endsWith(other) || other.endsWith(one);
}

/** Checks each declared artifact against the stored file that stands for it, which can then no longer be removed. */
export async function collectArtifacts(
  ctx: WriteContext,
  cardId: string,
  declared: readonly string[],
  frozen: readonly FrozenArtifact[],
): Promise<Evidence> {
  const evidence: Evidence = { artifacts: [], checks: [] };
  for (const path of declared) {
    const { attachment_id: id, problem, unseen } = frozen.find((copy) => copy.declared === path) ?? {};
    const isStored = id !== undefined && problem === undefined;
    const found = isStored ? await ctx.db.attachment.findFirst({ where: { id, cardId, removedAt: null } }) : null;
    if (found && evidence.artifacts.some((other) => other.id === id)) continue;
    if (found) evidence.artifacts.push(found);
    const detail = found
      ? `Stored: ${formatBytes(found.size)}, sha256 ${found.sha256.slice(0, 12)}${unseen ? ". No gate saw this file" : ""}`
      : `The declared artifact ${path} ${problem ?? "is missing: it is neither a file in the workspace nor attached to the card"}.`;
    evidence.checks.push({
      kind: "artifact",
      name: `Artifact ${found?.filename ?? path}`,
      passed: found !== null,
      detail,
    });
  }
  const ids = evidence.artifacts.flatMap(({ id, artifact }) => (artifact ? [] : id));
  if (ids.length > 0) await ctx.db.attachment.updateMany({ where: { id: { in: ids } }, data: { artifact: true } });
  return evidence;
}
