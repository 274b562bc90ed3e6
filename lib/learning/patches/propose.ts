import { openAttention } from "@/lib/cards/attention";
import { loadOpenBoard } from "@/lib/cards/boards";
import { MEMORY_CHARACTERS, scopeFields, scopeOf } from "@/lib/learning/memory";
import { frontMatterOf, SKILL_CHARACTERS } from "@/lib/learning/skills";
import { messageOf, Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine, formatBytes } from "@/lib/model/format";
import { canonicalJson } from "@/lib/model/json";
import { REDACTED } from "@/lib/model/redact";
import { patchReviewPath, patchView } from "@/lib/model/views/patches";
import { type Context, forbid, write } from "@/lib/platform/context";
import type { Patch } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/system/random";
import { FILE_BYTES, readPlace } from "./files";
import { targetField } from "./read-targets";
import { hashOf } from "./rules";
import { attentionKey, closePatches, notePatch } from "./store";
import { resolveTarget, splitTarget } from "./targets";
import { applyDiff, encodeLike, plain, textOf, unifiedDiff } from "./text";
import { toPatchView } from "./view";

const MOST_OPEN = 20;

export const proposePatch = write({
  summary: "Propose a change to a skill, a memory or a config file. Nothing is written until a person approves it",
  route: "POST /boards/{board}/patches",
  access: ["comment"],
  input: scopeFields.extend({
    target: targetField,
    content: field.note.optional().describe("The whole new text"),
    diff: field.note.optional().describe("In place of content: a unified diff against the current text"),
    reason: field.requiredNote.max(4000, "is over the limit of 4,000 characters").describe("Why, for the reviewer"),
    base: field.label.optional().describe("From reading the target; refused if the file has changed since"),
  }),
  output: patchView,
  async run(ctx, { target: given, content, diff, reason, base, ...asked }) {
    if ((content === undefined) === (diff === undefined)) {
      throw new Refusal("invalid", "Give either content, the whole new text, or a diff.", { field: "content" });
    }
    const scope = await scopeOf(ctx, asked);
    await loadOpenBoard(ctx, scope.board);
    const origin = await originOf(ctx);
    const place = await resolveTarget(ctx, scope, given);
    const { target, root, path } = place;
    const before = readPlace(place);
    const beforeHash = hashOf(before);
    if (base !== undefined && base !== beforeHash) {
      throw new Refusal("conflict", `${target} has changed since you read it. Read it again.`, { field: "base" });
    }
    const old = textOf(before, target);
    const proposed = diff === undefined ? plain(content ?? "", "The new text") : applyDiff(old ?? "", diff, target);
    const text = tidy(target, proposed.toWellFormed());
    requireSound(target, old, text);
    const after = encodeLike(before, text);
    if (after.length > FILE_BYTES) {
      throw new Refusal("too_large", `${target} would be over the limit of ${formatBytes(FILE_BYTES)} for a patch.`);
    }

    const hash = sha256(canonicalJson({ ...place, before: beforeHash, after: hashOf(after) }));
    const own = { ...origin, boardSlug: scope.board, ...(origin.cardId === null && { proposedByKey: ctx.actor.key }) };
    const same = await ctx.db.patch.findFirst({ where: { ...own, hash, status: "open" } });
    if (same) return toPatchView(ctx, same);
    await closePatches(ctx, { ...own, root, path }, "superseded");
    if ((await ctx.db.patch.count({ where: { ...own, status: "open" } })) >= MOST_OPEN) {
      throw new Refusal("too_large", `${MOST_OPEN} of your patches already wait for a decision, which is the limit.`);
    }
    const shownPath = splitTarget(target).kind === "memory" ? (path.split("/").at(-1) ?? path) : path;
    const patch = await ctx.db.patch.create({
      data: {
        ...own,
        ...place,
        tenant: scope.tenant,
        runId: ctx.actor.run?.id,
        status: "open",
        hash,
        proposedBy: ctx.actor.name,
        proposedByKey: ctx.actor.key,
        createdAt: ctx.now,
        reason,
        diff: ctx.app.redactor.text(unifiedDiff(shownPath, old, text)),
        beforeHash,
        before: before && new Uint8Array(before),
        after: new Uint8Array(after),
      },
    });
    await notePatch(ctx, patch, "proposed");
    // A card brings its patches to review itself.
    if (patch.cardId === null) {
      await openAttention(ctx, attentionKey(patch.id), {
        kind: "proposal",
        role: "reviewer",
        boardSlug: scope.board,
        title: `${patch.proposedBy} proposes a change to ${target}`,
        detail: firstLine(reason, 400),
        link: patchReviewPath(patch.id),
      });
    }
    return toPatchView(ctx, patch);
  },
});

/** A hand-off's hash covers its card's patches, so none may be added behind it. */
async function originOf({ actor, db }: Context): Promise<Pick<Patch, "cardId" | "conversationId">> {
  if (!actor.run) return { cardId: null, conversationId: null };
  const run = await db.run.findUniqueOrThrow({ where: { id: actor.run.id } });
  if (run.queue === "review")
    throw forbid("A reviewing run changes nothing. Request the change from the card's worker.");
  if (run.cardId !== null && run.submission !== null) {
    throw new Refusal("conflict", `${run.cardId} has been handed off. A patch must be proposed before that.`);
  }
  return { cardId: run.cardId, conversationId: run.subject === "conversation" ? run.subjectId : null };
}

/** A worker never sees how a skill or a note ends, but a program may care how its config does. */
function tidy(target: string, text: string): string {
  if (splitTarget(target).kind === "config") return text;
  return text.trim() && `${text.trimEnd()}\n`;
}

function requireSound(target: string, old: string | null, text: string): void {
  const refuse = (cause: string): never => {
    throw new Refusal("invalid", `The new text of ${target} ${cause}`, { field: "content" });
  };
  const { kind } = splitTarget(target);
  if (old !== null && text === tidy(target, old))
    refuse("is the same as the current one, so there is nothing to propose.");
  // Emptying a note is how it is forgotten.
  if (text.trim() === "" && (old === null || kind === "skill")) refuse("is empty.");
  if (/[^\P{Cc}\t\n\f]/u.test(text)) refuse("holds control characters, which a reviewer could not see.");
  // Secrets are hidden from what a worker reads and sends, so its copy of a file would overwrite them.
  if (text.split(REDACTED).length > (old ?? "").split(REDACTED).length) {
    refuse(`holds ${REDACTED} in place of a secret. Give a diff that leaves out the lines with secrets.`);
  }
  const limit = { skill: SKILL_CHARACTERS, memory: MEMORY_CHARACTERS }[kind];
  if (limit !== undefined && text.length > Math.max(limit, old?.length ?? 0)) {
    const message = `${target} would be over the limit of ${limit.toLocaleString("en")} characters that a worker is given.`;
    throw new Refusal("too_large", message);
  }
  try {
    if (kind === "skill") frontMatterOf(text);
  } catch (error) {
    refuse(`cannot be read as a skill. ${messageOf(error)}`);
  }
}
