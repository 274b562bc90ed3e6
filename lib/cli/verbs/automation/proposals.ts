import type { Command } from "@commander-js/extra-typings";
import { isRefusal } from "@/lib/model/errors";
import { describeUsage, OUTLOOKS } from "@/lib/model/orchestration";
import type { ProposalKind, ProposalView } from "@/lib/model/views/orchestration";
import { usageError } from "../../options";
import { group, plain, several } from "../../plain";
import { guardedVerb } from "../../program";
import type { Session } from "../../session";
import { facts, oneLine, section } from "../../text";
import { formatPlannedCards } from "./graph";

const ASKS = {
  specify: { description: "Have a model propose a sharper card", counter: "specified" },
  decompose: { description: "Have a model propose a graph of cards in place of one", counter: "decomposed" },
} satisfies Record<ProposalKind, unknown>;

export const proposalVerbs = several([
  (program, session) => askVerb(program, session, "specify"),
  (program, session) => askVerb(program, session, "decompose"),
  group("proposals", "List, accept and decline what models have proposed", [
    plain("list|ls", "proposals.list", formatProposals, {
      summary: "Show the board's open proposals, newest first",
      isDefault: true,
      fields: { id: "--card <id>", status: [{}, { flag: "--all", help: "the same as --status all", sets: "all" }] },
      adjust: ({ id }, session) => (id === undefined ? { board: session.board } : {}),
    }),
    plain("accept <proposal_id>", "proposals.accept", formatProposal),
    plain("decline <proposal_id>", "proposals.decline", ({ id, task_id }) => `Declined proposal ${id} for ${task_id}.`),
  ]),
]);

function askVerb(program: Command, session: Session, kind: ProposalKind): void {
  guardedVerb(program, kind, ASKS[kind].description)
    .argument("[id]")
    .option("--all", "every card in triage that has no open proposal")
    .option("--tenant <name>", "with --all, only this tenant's")
    .option("--author <label>", "a label kept beside the real author")
    .option("--accept", "accept the proposal at once, unseen")
    .action(async (id, { all, tenant, author, accept }) => {
      if ((id === undefined) === (all === undefined)) throw usageError("Give either a card's id or --all.");
      const ids = id === undefined ? await awaitingProposals(session, tenant) : [id];
      if (ids.length === 0) {
        const none = JSON.stringify({ [ASKS[kind].counter]: 0, total: 0 });
        return session.print.lines(session.options.json ? none : "No card in triage lacks a proposal.");
      }
      let succeeded = false;
      for (const each of ids) succeeded = (await ask(session, kind, each, { author, accept })) || succeeded;
      // As in Hermes, a sweep fails only if every card did.
      session.exitCode = succeeded ? 0 : 1;
    });
}

async function awaitingProposals(session: Session, tenant?: string): Promise<string[]> {
  const ids: string[] = [];
  for (const { id } of await session.call("cards.list", { board: session.board, status: "triage", tenant })) {
    const open = await session.call("proposals.list", { id });
    if (open.every((proposal) => proposal.stale)) ids.push(id);
  }
  return ids;
}

/** With --json, one line for each card, failed or not, as Hermes prints them. */
async function ask(
  session: Session,
  kind: ProposalKind,
  id: string,
  options: { author?: string; accept?: boolean },
): Promise<boolean> {
  const outcome = await session.write(`cards.${kind}`, { ...session.card(id), ...options }).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    const nothing = { fanout: false, child_ids: null, new_title: null, proposal: null };
    return { task_id: id, ok: false, reason: error.message, ...nothing };
  });
  if (session.options.json) {
    await session.print.raw(`${JSON.stringify(outcome)}\n`);
    return outcome.ok;
  }
  if (outcome.proposal) await session.print.lines(formatProposal(outcome.proposal));
  if (!outcome.ok) session.warn(`${kind} ${id}: ${outcome.reason}`);
  return outcome.ok;
}

function formatProposals(proposals: ProposalView[]): string {
  return proposals.map((one) => formatProposal(one).join("\n")).join("\n\n") || "No proposals.";
}

function formatProposal(proposal: ProposalView): string[] {
  const { id, task_id, kind, status, stale, cards, outlook } = proposal;
  const isLive = status === "open" && !stale;
  return [
    `Proposal ${id} to ${kind} ${task_id}: ${stale ? "out of date, because the card has changed" : status}`,
    ...facts({
      model: `${proposal.model} (${describeUsage(proposal.usage)})`,
      title: proposal.title,
      assignee: proposal.assignee,
      why: proposal.rationale,
      error: proposal.error,
    }),
    ...section("Body", proposal.body),
    ...section("Cards", cards.length > 0 ? formatPlannedCards(cards) : null),
    ...(isLive ? cards.flatMap((card) => section(`Body of ${card.key}`, card.body)) : []),
    ...section("Warnings", proposal.warnings.map(oneLine)),
    ...(isLive && outlook ? ["", `After \`muster proposals accept ${id}\`, ${task_id} ${OUTLOOKS[outlook]}.`] : []),
  ];
}
