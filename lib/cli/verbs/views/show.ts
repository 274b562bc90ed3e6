import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { LOCAL_HOST } from "@/lib/model/access";
import { whatApprovalStarts } from "@/lib/model/approval-words";
import { warnOfUnconfined } from "@/lib/model/confinement";
import { refusalsBefore } from "@/lib/model/landing-words";
import type { WhyView } from "@/lib/model/views/card";
import type { PortView } from "@/lib/model/views/transfer";
import { checkFacts, formatChanges, formatChecks } from "../../evidence";
import { verb } from "../../program";
import type { Session } from "../../session";
import { facts, formatEvent, formatTime, indent, oneLine, section } from "../../text";
import { formatAttachment } from "../cards/attachments";
import { formatPatch } from "../learning/patches";
import { formatLanding } from "../review/landing";
import { formatRuns, runFilter, runsVerb, withRunFilter } from "../runs/runs";

const EVENTS_SHOWN = 20;

export function showVerbs(program: Command, session: Session): void {
  withRunFilter(verb(program, "show", "Show a card with its history")).action(async (id, options) => {
    const wanted = runFilter(options);
    const detail = await session.call("cards.show", session.card(id));
    await session.report({ ...detail, runs: detail.runs.filter(wanted) }, formatDetail);
  });

  runsVerb(program, session);

  verb(program, "why", "Say why a card is not moving, who can move it, and how")
    .argument("[id]")
    .action(async (id) => {
      const why = await session.call("cards.why", session.card(id));
      await session.report(why, () => [`${why.id} (${why.status}): ${oneLine(why.reason)}`, ...formatRemedy(why)]);
    });

  verb(program, "context", "Print what a card's worker is told")
    .argument("[id]")
    .option("--whole", "with everything that is cut to fit a worker's prompt")
    .action(async (id, { whole }) => {
      const told = await session.call("cards.context", { ...session.card(id), whole });
      await session.report(told, ({ context }) => context.trimEnd());
    });
}

function formatRemedy({ who, how, command, cards }: WhyView): string[] {
  return facts({ who, how, command, "in the way": cards.join(", ") });
}

function formatPort({ card }: PortView): string {
  return card ? `${card.id} on ${card.board}` : "a card that you cannot see";
}

function formatDetail(detail: Output<"cards.show">): string[] {
  const { task: card, why, comments, events, runs } = detail;
  const handoff = detail.handoffs.at(-1);
  const thread = comments.map(
    ({ id, created_at, author, author_label, move, body, version, edited_at, deleted_at }) => {
      const change = deleted_at ? "deleted" : edited_at && `edited, version ${version}`;
      const tags = [author_label && `as ${author_label}`, move, change].filter(Boolean).join(", ");
      const heading = `#${id} [${formatTime(created_at)}] ${author}${tags && ` (${tags})`}`;
      return deleted_at ? heading : `${heading}:\n${indent(body)}`;
    },
  );
  return [
    `Card ${card.id}: ${oneLine(card.title)}`,
    ...facts({
      status: card.cancelled ? `${card.status} (cancelled)` : card.status,
      why: why.reason,
      next: why.command,
      board: card.board,
      "copied from": detail.ported_from && formatPort(detail.ported_from),
      "copied to": detail.ported_to.map(formatPort).join(", "),
      assignee: card.assignee ?? "-",
      priority: card.priority,
      tenant: card.tenant,
      workspace: `${card.workspace_kind}${card.workspace_path ? ` at ${card.workspace_path}` : ""}`,
      repository: card.repo,
      target: card.target_branch,
      landing: card.landing,
      reverts: card.reverts,
      host: card.workspace_host !== LOCAL_HOST && card.workspace_host,
      "host labels": card.host_labels.join(", "),
      skills: card.skills.join(", "),
      model: [card.provider_override, card.model_override].filter(Boolean).join(" "),
      "needs review": detail.needs_review,
      ...checkFacts(card),
      created: `${formatTime(card.created_at)} by ${card.created_by}`,
      started: card.started_at && formatTime(card.started_at),
      completed: card.completed_at && formatTime(card.completed_at),
      parents: detail.parents.join(", "),
      children: detail.children.join(", "),
      related: detail.related.join(", "),
      "hand-off": handoff?.hash,
      "waiting hand-off": detail.waiting_handoff?.hash,
      approving: detail.under_review && oneLine(whatApprovalStarts(detail.on_approval)),
    }),
    ...section("Body", card.body),
    ...section("Result", card.result),
    ...section("Latest summary", detail.latest_summary === card.result ? null : detail.latest_summary),
    ...section("Metadata", handoff?.metadata ? JSON.stringify(handoff.metadata, null, 2) : null),
    ...formatChecks(card, handoff),
    ...section("Not confined", warnOfUnconfined(detail.runs)),
    ...section(
      "Refused earlier in the same run",
      handoff ? refusalsBefore(handoff, detail.handoffs).map(oneLine) : null,
    ),
    ...formatChanges(handoff?.changes),
    ...section("Last landing", detail.landings.slice(0, 1).flatMap(formatLanding)),
    ...section("Proposed changes", detail.patches.flatMap(formatPatch)),
    ...section("Attachments", detail.attachments.map(formatAttachment)),
    ...section(`Comments (${comments.length})`, thread),
    ...section(`Runs (${runs.length})`, runs.length > 0 ? formatRuns(runs) : null),
    ...section(
      `Events (${events.length > EVENTS_SHOWN ? `the last ${EVENTS_SHOWN} of ` : ""}${events.length})`,
      events.slice(-EVENTS_SHOWN).map(formatEvent),
    ),
  ];
}
