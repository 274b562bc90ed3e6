import { loadFaces } from "@/lib/cards";
import { findUnplaced } from "@/lib/fleet/hosts";
import { formatAge } from "@/lib/model/format";
import { hasLaneRoom } from "@/lib/model/placement";
import type { Severity } from "@/lib/model/severities";
import { addSeconds, epoch } from "@/lib/model/time";
import type { CardFace } from "@/lib/model/views/card";
import type { FixView } from "@/lib/model/views/diagnostics";
import type { FleetView, LaneView } from "@/lib/model/views/fleet";
import { fitsNoHost, hostsFor } from "@/lib/model/why-host";
import * as fixes from "./fixes";
import { type Finding, MAX_SUSPECTS, OPEN, type Survey } from "./survey";

const STRANDED_SECONDS = 1800;

export async function strandedInReady(survey: Survey): Promise<Finding[]> {
  const { fleet, ctx } = survey;
  const before = addSeconds(ctx.now, -STRANDED_SECONDS);
  const lanes = (board: Board): string[] =>
    fleet.lanes.flatMap((lane) => (causeOf(fleet, board, lane) ? lane.name : []));
  const boards = fleet.boards.filter((board) => survey.boards.includes(board.slug));
  const findings: Finding[] = [];
  for (const board of boards.filter(({ ready }) => ready > 0)) {
    const cards = await survey.suspects(["ready"], {
      boardSlug: board.slug,
      assignee: { in: lanes(board) },
      statusSince: { lte: before },
      OR: [{ notBefore: null }, { notBefore: { lte: before } }],
    });
    const loaded = await loadFaces(ctx, { where: { id: { in: cards.map(({ id }) => id) } } });
    const faces = new Map(loaded.map((face) => [face.id, face]));
    for (const card of cards) {
      const lane = fleet.lanes.find(({ name }) => name === card.assignee);
      const cause = lane && causeOf(fleet, board, lane, faces.get(card.id));
      if (!cause) continue;
      const age = epoch(ctx.now) - epoch(card.statusSince);
      findings.push({
        card,
        kind: "stranded_in_ready",
        severity: severityAt(age),
        title: `Ready for ${formatAge(age)}, and not started`,
        detail: cause.detail,
        actions: [...(cause.fix ? [cause.fix] : []), fixes.reassign(card)],
        data: { age_seconds: age, assignee: card.assignee },
      });
    }
  }
  return survey.bounded(findings);
}

type Board = FleetView["boards"][number];

/** Null for a queue behind slots that are in use: that is a backlog, and it is moving. */
function causeOf(
  fleet: FleetView,
  board: Board,
  lane: LaneView,
  card: Pick<CardFace, "id" | "placement" | "source"> = { id: "" },
): { detail: string; fix?: FixView } | null {
  if (fleet.pause) return { detail: "Everything is paused.", fix: fixes.resume("all", fleet.pause) };
  if (board.pause) return { detail: "Its board is paused.", fix: fixes.resume("board", board.pause, board.slug) };
  if (lane.pause)
    return { detail: `The lane ${lane.name} is paused.`, fix: fixes.resume("lane", lane.pause, lane.name) };
  if (lane.kind === "manual") {
    if (lane.slots !== null && lane.running >= lane.slots) return null;
    return { detail: `Muster starts nothing in the lane ${lane.name}, and nobody has claimed the card.` };
  }
  const hosts = hostsFor(card, lane.name, fleet);
  if (!Array.isArray(hosts)) {
    // `withoutHost` has it.
    if (fitsNoHost(hosts)) return null;
    return { detail: `${hosts.reason}.`, fix: hosts.code === "dispatcher_down" ? fixes.startDispatcher() : undefined };
  }
  const hasRoom = hosts.some((host) => host.running < host.slots && hasLaneRoom(host, lane.name));
  if (!hasRoom || (board.slots !== null && board.running >= board.slots)) return null;
  return { detail: `The lane ${lane.name} has a free slot, and has not taken it.` };
}

function severityAt(age: number): Severity {
  if (age >= 6 * STRANDED_SECONDS) return "critical";
  return age >= 2 * STRANDED_SECONDS ? "error" : "warning";
}

export async function unknownAssignees(survey: Survey): Promise<Finding[]> {
  const known = new Set(["", ...survey.fleet.people, ...survey.fleet.lanes.map((lane) => lane.name)]);
  // Whoever has claimed a card, or reviews it, needs no lane.
  const waiting = OPEN.filter((status) => status !== "running" && status !== "review");
  const tallies = await survey.ctx.db.tally.findMany({
    where: { boardSlug: { in: survey.boards }, status: { in: waiting }, count: { gt: 0 } },
  });
  const names = [...new Set(tallies.map((tally) => tally.assignee))].filter((name) => !known.has(name));
  if (names.length === 0) return [];
  return (await survey.suspects(waiting, { assignee: { in: survey.bounded(names) } })).map((card) => ({
    card,
    kind: "unknown_assignee",
    severity: card.status === "ready" ? "error" : "warning",
    title: `No lane or person is named "${card.assignee}"`,
    detail: "Nothing will start it. Reassign it, or have an admin add that lane.",
    actions: [fixes.reassign(card)],
    data: { assignee: card.assignee },
  }));
}

export async function withoutHost(survey: Survey): Promise<Finding[]> {
  const { ctx, fleet, boards, cardId } = survey;
  const found = survey.bounded(await findUnplaced(ctx, fleet, { boards, cardId, take: MAX_SUSPECTS + 1 }));
  if (found.length === 0) return [];
  const whys = new Map(found.map(({ card, why }) => [card.id, why]));
  return (await survey.suspects(["ready"], { id: { in: [...whys.keys()] } })).flatMap((card): Finding[] => {
    const why = whys.get(card.id);
    if (!why) return [];
    const hasFix = why.code === "no_host_label";
    return [
      {
        card,
        kind: "no_host",
        severity: "error",
        title: why.reason,
        detail: `Nothing will start it. ${why.how}${hasFix ? "." : `: ${why.command}`}`,
        actions: [...(hasFix ? [fixes.dropLabels(card)] : []), fixes.reassign(card)],
        data: { cause: why.code },
      },
    ];
  });
}
