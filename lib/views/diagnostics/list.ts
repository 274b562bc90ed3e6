import { z } from "zod";
import { loadCard } from "@/lib/cards";
import { loadBoard } from "@/lib/cards/boards";
import { loadFleet } from "@/lib/fleet";
import * as field from "@/lib/model/fields";
import { SEVERITIES, type Severity } from "@/lib/model/severities";
import type { Status } from "@/lib/model/statuses";
import { epoch } from "@/lib/model/time";
import { type DiagnosedCard, diagnosedCard } from "@/lib/model/views/diagnostics";
import { read } from "@/lib/platform/context";
import { repeatedFailures } from "./failures";
import { blockCycling, stuckInBlocked, triageWithoutModel } from "./holds";
import { hallucinatedCards, phantomReferences } from "./honesty";
import { unlandedWork } from "./landings";
import { cancelledParents, deadlocks } from "./links";
import { strandedInReady, unknownAssignees, withoutHost } from "./queue";
import { type Finding, type Rule, Survey } from "./survey";

const RULES: Rule[] = [
  deadlocks,
  cancelledParents,
  unknownAssignees,
  withoutHost,
  repeatedFailures,
  hallucinatedCards,
  unlandedWork,
  strandedInReady,
  blockCycling,
  stuckInBlocked,
  phantomReferences,
  triageWithoutModel,
];

export const listDiagnostics = read({
  summary: "List the cards that are in trouble, worst first, each with its fix",
  route: "GET /diagnostics",
  access: ["read"],
  input: z.strictObject({
    board: field.boardSlug.optional(),
    id: field.cardId.optional().describe("Only this card"),
    severity: z.enum(SEVERITIES).default("warning").describe("This or worse"),
  }),
  output: z.object({
    cards: z.array(diagnosedCard),
    truncated: z.boolean().describe("A rule had more cards to look at than it takes at once"),
  }),
  async run(ctx, { board, id, severity }) {
    if (board !== undefined) await loadBoard(ctx, board);
    const only = id === undefined ? board : (await loadCard(ctx, { board, id })).boardSlug;
    const fleet = await loadFleet(ctx);
    const boards = fleet.boards.map(({ slug }) => slug).filter((slug) => only === undefined || slug === only);
    const survey = new Survey(ctx, fleet, boards, id);
    const findings: Finding[] = [];
    for (const rule of RULES) findings.push(...(await rule(survey)));
    const shown = findings.filter((finding) => rank(finding.severity) >= rank(severity));
    shown.sort((a, b) => rank(b.severity) - rank(a.severity));
    return { cards: byCard(shown), truncated: survey.truncated };
  },
});

function rank(severity: Severity): number {
  return SEVERITIES.indexOf(severity);
}

function byCard(findings: Finding[]): DiagnosedCard[] {
  const cards = new Map<string, DiagnosedCard>();
  for (const { card, kind, severity, title, detail, actions, ...rest } of findings) {
    const entry = cards.get(card.id) ?? {
      task_id: card.id,
      title: card.title,
      status: card.status as Status,
      assignee: card.assignee,
      diagnostics: [],
      board: card.boardSlug,
    };
    const since = rest.first_seen_at ?? epoch(card.statusSince);
    entry.diagnostics.push({
      kind,
      severity,
      title,
      detail,
      actions: actions.map((action, index) => ({ ...action, suggested: index === 0 })),
      first_seen_at: since,
      last_seen_at: rest.last_seen_at ?? since,
      count: rest.count ?? 1,
      run_id: rest.run_id ?? null,
      data: rest.data ?? {},
    });
    cards.set(card.id, entry);
  }
  return [...cards.values()];
}
