import { addSeconds } from "@/lib/model/time";
import type { WriteContext } from "@/lib/platform/context";
import type { Credential } from "@/lib/platform/db";
import { drawToken, sha256 } from "@/lib/platform/system/random";

type CredentialKind =
  | "api"
  | "session"
  /** Signs one person in, once. */
  | "link"
  /** Makes the first admin, once. */
  | "setup"
  /** Joins one host, once. Its label is JSON: the lanes that the host may serve. */
  | "join"
  | "runner"
  | "run"
  /** A run's token that cannot end it or keep it alive, for an agent's environment. */
  | "run_fenced";

interface NewCredential
  extends Partial<Pick<Credential, "label" | "personId" | "runId" | "boardSlug" | "tenant" | "host">> {
  kind: CredentialKind;
  lifeSeconds?: number;
}

/** The secret is returned once, and only its hash is kept. */
export async function issueCredential(
  ctx: WriteContext,
  { lifeSeconds, ...data }: NewCredential,
): Promise<{ secret: string; credential: Credential }> {
  const secret = drawToken();
  const expiresAt = lifeSeconds === undefined ? null : addSeconds(ctx.now, lifeSeconds);
  const credential = await ctx.db.direct.insert("Credential", {
    ...data,
    hash: sha256(secret),
    createdAt: ctx.now,
    expiresAt,
  });
  return { secret, credential };
}
