import { openParents } from "@/lib/cards";
import { firstLine } from "@/lib/model/format";
import { payloadOf } from "@/lib/platform/events";
import * as fixes from "./fixes";
import { type Finding, MAX_SUSPECTS, OPEN, SUSPECT_COLUMNS, type Survey, type Suspect } from "./survey";

const MAX_FIXES = 3;

export async function cancelledParents(survey: Survey): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const card of await survey.suspects(OPEN, { orphaned: true })) {
    const ids = (await openParents(survey.ctx, card.id)).flatMap((parent) => (parent.cancelled ? parent.id : []));
    if (ids.length === 0) continue;
    const shown = ids.slice(0, MAX_FIXES);
    findings.push({
      card,
      kind: "cancelled_parent",
      severity: "error",
      title: ids.length === 1 ? `Its parent ${ids[0]} was cancelled` : `${ids.length} of its parents were cancelled`,
      detail: "Only success opens a dependency, so it waits for good.",
      actions: [...shown.map((parent) => fixes.unlink(parent, card.id)), fixes.cancel(card)],
      count: ids.length,
      data: { parents: ids },
    });
  }
  return findings;
}

/** A held parent that waits for its own child. It is listed under the parent, and shows on either card. */
export async function deadlocks(survey: Survey): Promise<Finding[]> {
  const { cardId, ctx } = survey;
  const waiting = { kind: "gates", child: { status: "todo", reference: false } };
  const held = cardId ? [] : await survey.suspects(["blocked", "review"]);
  const ends = cardId
    ? { OR: [{ parentId: cardId }, { childId: cardId }] }
    : { parentId: { in: held.map(({ id }) => id) } };
  const links = await ctx.db.link.findMany({
    where: { ...ends, ...waiting },
    select: {
      parent: { select: SUSPECT_COLUMNS },
      child: { select: { ...SUSPECT_COLUMNS, originId: true, verifier: true } },
    },
    take: 2 * MAX_SUSPECTS,
  });
  const findings: Finding[] = [];
  for (const { parent, child } of links) {
    const found = reviewDeadlock(survey, parent, child) ?? (await supportDeadlock(survey, parent, child));
    if (!found) continue;
    const card = cardId === child.id ? child : parent;
    const data = { parent: parent.id, child: child.id };
    findings.push({ ...found, card, actions: [fixes.relate(parent.id, child.id)], data });
  }
  return findings;
}

type Child = Suspect & { originId: string | null; verifier: boolean };
type Deadlock = Pick<Finding, "kind" | "severity" | "title" | "detail"> | null;

function reviewDeadlock({ fleet }: Survey, parent: Suspect, child: Child): Deadlock {
  const heldForReview = parent.status === "blocked" && /^\s*review-required:/i.test(parent.holdReason ?? "");
  const reviews =
    child.assignee !== null &&
    (child.assignee === parent.reviewer ||
      fleet.lanes.some(({ name, roles }) => name === child.assignee && roles.includes("reviewer")));
  // A verifier is meant to run once its parent is done.
  if (!heldForReview && (parent.status !== "review" || !reviews || child.verifier)) return null;
  return {
    kind: "review_dependency_deadlock",
    severity: "error",
    title: "The review waits for the card that it should review",
    detail: `${parent.id} waits for a review, and ${child.id} cannot start until ${parent.id} is done. Review ${parent.id} itself, or make the link a related one.`,
  };
}

async function supportDeadlock({ ctx }: Survey, parent: Suspect, child: Child): Promise<Deadlock> {
  if (parent.status !== "blocked") return null;
  const comments = { cardId: parent.id, createdAt: { gte: parent.statusSince }, body: { contains: child.id } };
  const named = parent.holdReason?.includes(child.id) || (await ctx.db.comment.count({ where: comments })) > 0;
  if (!named && child.originId !== parent.id && !(await linkedWhileBlocked({ ctx }, parent, child))) return null;
  return {
    kind: "support_card_deadlock",
    severity: named ? "error" : "warning",
    title: named ? "Two cards wait for each other" : "Two cards may be waiting for each other",
    detail: `${child.id} ("${firstLine(child.title, 80)}") cannot start until ${parent.id} is done, and ${parent.id} is blocked${named ? " and names it" : ""}. If it is there to unblock ${parent.id}, make the link a related one.`,
  };
}

async function linkedWhileBlocked({ ctx }: Pick<Survey, "ctx">, parent: Suspect, child: Child): Promise<boolean> {
  const eventsOf = ({ id, boardSlug }: Suspect) => ({ cardId: id, boardSlug });
  const block = await ctx.db.event.findFirst({
    where: { ...eventsOf(parent), status: "blocked" },
    orderBy: { id: "desc" },
    select: { id: true, kind: true },
  });
  // A card that was created blocked is a gate for the plan below it.
  if (!block || block.kind === "created") return false;
  const since = await ctx.db.event.findMany({
    where: { ...eventsOf(child), id: { gt: block.id }, kind: { in: ["created", "linked"] } },
    select: { kind: true, payload: true },
  });
  return since.some((event) =>
    event.kind === "created"
      ? payloadOf("created", event).parents?.includes(parent.id)
      : payloadOf("linked", event).parent === parent.id,
  );
}
