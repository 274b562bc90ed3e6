import { createReadStream, existsSync } from "node:fs";
import { loadOpenCard } from "@/lib/cards";
import { blobPath } from "@/lib/cards/attachments";
import { Refusal } from "@/lib/model/errors";
import type { Metadata } from "@/lib/model/fields";
import { describeSecret, Redactor } from "@/lib/model/redact";
import { inReadTransaction, type TaskContext } from "@/lib/platform/context";
import { SecretScan } from "@/lib/platform/system/secret-scan";
import { standInsFor } from "./artifacts";
import { knownSecrets } from "./secrets";
import { declaredArtifacts } from "./submit";

interface HandIn {
  id: string;
  board?: string;
  artifacts: string[];
  metadata?: Metadata | null;
}

/**
 * A hand-off that no runner supervises names attachments, and those of a person were stored unread. Reading them takes
 * too long for the write lock.
 */
export async function requireNoSecretAttached(scope: TaskContext, input: HandIn): Promise<undefined> {
  const declared = declaredArtifacts(input);
  if (declared.length === 0) return;
  const { files, secrets } = await inReadTransaction(scope, async (ctx) => {
    const run = ctx.actor.run && (await ctx.db.direct.get("Run", { id: ctx.actor.run.id }));
    if (run?.host && run.cardId === input.id) return { files: [], secrets: [] };
    const { card, board } = await loadOpenCard(ctx, { id: input.id, board: input.board });
    const secrets = await knownSecrets(ctx, board);
    return { files: await standInsFor(ctx, card.id, declared), secrets };
  });
  const scan = new SecretScan(new Redactor(secrets));
  for (const { attachment } of files) {
    const path = blobPath(scope.app.home, attachment.sha256);
    const secret = existsSync(path) && (await scan.file(createReadStream(path)))[0];
    if (!secret) continue;
    const message = `The artifact ${attachment.filename} holds ${describeSecret(secret)}. Remove that attachment, and attach the file without it.`;
    throw new Refusal("conflict", message, { field: "artifacts" });
  }
}
