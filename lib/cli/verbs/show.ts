import { type Command, Option } from "@commander-js/extra-typings";
import { firstLine, formatAge } from "@/lib/model/format";
import type { WhyView } from "@/lib/model/views/card";
import type { RunView } from "@/lib/model/views/history";
import type { Output } from "@/lib/operations/types";
import { checkFacts, formatChecks } from "../evidence";
import { usageError } from "../options";
import { verb } from "../program";
import type { Session } from "../session";
import { facts, formatEvent, formatTime, indent, oneLine, section, table } from "../text";
import { formatAttachment } from "./attachments";

type RunFilter = { stateType?: "status" | "outcome"; stateName?: string };

const EVENTS_SHOWN = 20;

export function showVerbs(program: Command, session: Session): void {
  withRunFilter(verb(program, "show", "Show a card with its history")).action(async (id, options) => {
    const wanted = runFilter(options);
    const detail = await session.call("cards.show", session.card(id));
    await session.report({ ...detail, runs: detail.runs.filter(wanted) }, formatDetail);
  });

  withRunFilter(verb(program, "runs", "List a card's runs")).action(async (id, options) => {
    const wanted = runFilter(options);
    await session.report((await session.call("cards.runs", session.card(id))).filter(wanted), formatRuns);
  });

  verb(program, "why", "Say why a card is not moving, who can move it, and how")
    .argument("[id]")
    .action(async (id) => {
      const why = await session.call("cards.why", session.card(id));
      await session.report(why, () => [`${why.id} (${why.status}): ${oneLine(why.reason)}`, ...formatRemedy(why)]);
    });

  verb(program, "context", "Print what a card's worker is told")
    .argument("[id]")
    .action(async (id) => {
      await session.report(await session.call("cards.context", session.card(id)), ({ context }) => context.trimEnd());
    });
}

function withRunFilter(command: Command): Command<[string | undefined], RunFilter> {
  return command
    .argument("[id]")
    .addOption(new Option("--state-type <field>", "filter the runs by this").choices(["status", "outcome"] as const))
    .option("--state-name <value>", "the value that it must have");
}

function runFilter({ stateType, stateName }: RunFilter): (run: RunView) => boolean {
  if ((stateType === undefined) !== (stateName === undefined)) {
    throw usageError("Give both --state-type and --state-name, or neither.");
  }
  return (run) => stateType === undefined || run[stateType] === stateName;
}

function formatRemedy({ who, how, command, cards }: WhyView): string[] {
  return facts({ who, how, command, "in the way": cards.join(", ") });
}

function formatRuns(runs: RunView[]): string[] {
  const rows = runs.map((run) => [
    run.id,
    run.outcome ?? run.phase,
    run.claimed_by,
    formatTime(run.started_at),
    run.ended_at && formatAge(run.ended_at - run.started_at),
    firstLine(run.error ?? run.summary ?? run.note ?? "", 120),
  ]);
  return table(["RUN", "OUTCOME", "BY", "STARTED", "TOOK", "SAID"], rows, "No runs.");
}

function formatDetail(detail: Output<"cards.show">): string[] {
  const { task: card, why, comments, events, runs } = detail;
  const handoff = detail.handoffs.at(-1);
  const thread = comments.map(({ created_at, author, author_label, move, body }) => {
    const tags = [author_label && `as ${author_label}`, move].filter(Boolean).join(", ");
    return `[${formatTime(created_at)}] ${author}${tags && ` (${tags})`}:\n${indent(body)}`;
  });
  return [
    `Card ${card.id}: ${oneLine(card.title)}`,
    ...facts({
      status: card.cancelled ? `${card.status} (cancelled)` : card.status,
      why: why.reason,
      next: why.command,
      board: card.board,
      assignee: card.assignee ?? "-",
      priority: card.priority,
      tenant: card.tenant,
      workspace: `${card.workspace_kind}${card.workspace_path ? ` at ${card.workspace_path}` : ""}`,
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
    }),
    ...section("Body", card.body),
    ...section("Result", card.result),
    ...section("Latest summary", detail.latest_summary === card.result ? null : detail.latest_summary),
    ...section("Metadata", handoff?.metadata ? JSON.stringify(handoff.metadata, null, 2) : null),
    ...formatChecks(card, handoff),
    ...section("Attachments", detail.attachments.map(formatAttachment)),
    ...section(`Comments (${comments.length})`, thread),
    ...section(`Runs (${runs.length})`, runs.length > 0 ? formatRuns(runs) : null),
    ...section(
      `Events (${events.length > EVENTS_SHOWN ? `the last ${EVENTS_SHOWN} of ` : ""}${events.length})`,
      events.slice(-EVENTS_SHOWN).map(formatEvent),
    ),
  ];
}
