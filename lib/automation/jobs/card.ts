import { chooseChecks, insertCard, type NewCard, newCard, readGates, requireMayWaiveReview } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { loadNamedRepository } from "@/lib/cards/repositories";
import { Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import type { JobSpec } from "@/lib/model/jobs";
import { LIMITS } from "@/lib/model/limits";
import { type Context, requirePermission, type WriteContext } from "@/lib/platform/context";
import type { Board, Firing, Job } from "@/lib/platform/db";
import { cardSubject } from "@/lib/platform/outbox";
import { contextSections, pinsOf } from "./context";
import { finishFiring } from "./finish";
import { authorityOf } from "./preflight";
import { noteOnJob, specOf } from "./store";

/** Refuses now what would otherwise be refused at the job's due time, when nobody is there to read the refusal. */
export async function requireMakeable(ctx: Context, board: Board, spec: JobSpec, before?: JobSpec): Promise<void> {
  if (!spec.card) return;
  if (spec.card.repo && spec.workdir)
    throw new Refusal("invalid", "A card works in a repository or in a folder: choose one.", { field: "workdir" });
  const name = spec.workdir ? null : (spec.card.repo ?? board.defaultRepo);
  const repository = name === null ? null : await loadNamedRepository(ctx, name, "card.repo");
  const gates = await asAccepted(ctx, spec.card.gates ?? [], before?.card?.gates ?? []);
  const [wrong] = (await readGates(ctx, gates)).problems;
  if (wrong) throw new Refusal("invalid", wrong.message, { field: "card.gates" });
  await chooseChecks(ctx, board, { ...cardFrom(spec, ctx.now), gates }, { origin: null, repository, isCode: false });
  if (spec.card.review === false) requireMayWaiveReview(ctx.actor, board, null);
}

/** The card and the end of its firing commit together, so a due time makes one card whatever crashes. */
export async function makeCard(ctx: WriteContext, job: Job, firing: Firing): Promise<void> {
  const spec = specOf(job);
  const previous = spec.overlap === "allow" ? null : await unfinishedCard(ctx, job);
  if (previous && spec.overlap === "skip") {
    const reason = `Its last card, ${previous}, was not finished`;
    const data = { state: "skipped", reason, endedAt: ctx.now, expiresAt: null };
    await ctx.db.firing.update({ where: { id: firing.id }, data });
    return noteOnJob(ctx, job, { kind: "job_skipped", firing: firing.id });
  }
  const actor = await authorityOf(ctx, job);
  if (!actor) throw new Refusal("forbidden", `${job.ownerName}, who confirmed the job, no longer has its board.`);
  requirePermission(actor, ["create"], "create a card");
  const asOwner = { ...ctx, actor };
  const input = cardFrom(spec, firing.dueAt ?? firing.createdAt);
  const body = [input.body, ...(await contextSections(ctx, job, firing))].filter(Boolean).join("\n\n") || null;
  const { card } = await insertCard(asOwner, await loadOpenBoard(asOwner, job.boardSlug), {
    ...input,
    body,
    gates: await asAccepted(ctx, input.gates, input.gates),
    parents: previous ? [previous] : [],
    created_by: `job ${job.id}`,
    ...(await pinsOf(ctx, spec)),
  });
  const subscriber = { subscriber: actor.name, subscriberKey: actor.key, personId: job.ownerId, createdAt: ctx.now };
  for (const to of spec.deliver) {
    const key = { subject: cardSubject(card.id), to, subscriberKey: actor.key };
    // A card that waits for the job's previous card has already inherited these subscriptions.
    await ctx.db.subscription.upsert({
      where: { subject_to_subscriberKey: key },
      create: { ...key, ...subscriber, boardSlug: job.boardSlug },
      update: {},
    });
  }
  await finishFiring(ctx, firing, { outcome: "pending", cardId: card.id, output: `Made ${card.id}: ${card.title}` });
}

/** A gate that a job has been given stays a command, also where this process cannot find its program. */
async function asAccepted(ctx: Context, gates: string[], accepted: string[]): Promise<string[]> {
  if (accepted.length === 0) return gates;
  const { problems } = await readGates(ctx, accepted);
  return gates.map((gate) =>
    problems.some(({ text, removed }) => text === gate && !removed) ? `command ${gate}` : gate,
  );
}

function cardFrom({ card, timezone: timeZone, skills, workdir, effort }: JobSpec, due: Date): NewCard {
  // Swedish writes dates and times as ISO does.
  const words: Record<string, string> = {
    "{date}": due.toLocaleDateString("sv", { timeZone }),
    "{time}": due.toLocaleTimeString("sv", { timeZone, timeStyle: "short" }),
  };
  const fill = (text: string): string => text.replace(/\{(date|time)\}/g, (name) => words[name] ?? name);
  return newCard.parse({
    ...card,
    title: clip(fill(card?.title ?? ""), LIMITS.titleCharacters),
    body: card?.body && fill(card.body),
    skills,
    reasoning_effort: effort,
    ...(workdir && { workspace_kind: "dir", workspace_path: workdir }),
  });
}

async function unfinishedCard(ctx: Context, job: Job): Promise<string | null> {
  const last = await ctx.db.firing.findFirst({
    where: { jobId: job.id, cardId: { not: null } },
    orderBy: { id: "desc" },
    select: { cardId: true },
  });
  if (!last?.cardId) return null;
  const open = await ctx.db.card.count({ where: { id: last.cardId, status: { notIn: ["done", "archived"] } } });
  return open > 0 ? last.cardId : null;
}
