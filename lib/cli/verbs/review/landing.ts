import { type Command, Option } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { branchName, describeHostWait, describeLanding, hasOwnWords } from "@/lib/model/landing-words";
import { LAND_METHODS, type LandMethod } from "@/lib/model/repositories";
import type { LandingView } from "@/lib/model/views/landing";
import { awaitLanding } from "../../await-landing";
import { formatCheck } from "../../evidence";
import { plain, several } from "../../plain";
import { writeVerb } from "../../program";
import type { Session } from "../../session";
import { facts, formatTime, indent, oneLine } from "../../text";

type Landed = Output<"cards.land">;

export const landingVerbs = several([
  landVerb,
  plain("landings [id]", "cards.landings", (all) =>
    all.length === 0 ? "Nobody has asked to land this card." : all.flatMap(formatLanding),
  ),
  plain("revert <id> [reason...]", "cards.revert", (card) => [
    `Created ${card.id}, which reverts ${card.reverts}. It is checked and reviewed before it lands.`,
  ]),
]);

export function methodOption(): Option<"--method <way>", undefined, undefined, undefined, false, LandMethod> {
  return new Option("--method <way>", "the way of landing that you expect; refused if it is another").choices(
    LAND_METHODS,
  );
}

function landVerb(program: Command, session: Session): void {
  writeVerb(program, "land", "Land the accepted commits of done cards on their target branches, in turn")
    .argument("<ids...>")
    .option("--hash <hash>", "the hand-off that you read, from `muster show`; refused if there is a newer one")
    .addOption(methodOption())
    .option("--no-wait", "return once the work is queued")
    .action((ids, { hash, method, wait }) =>
      session.eachCard(
        ids,
        async (id) => {
          const queued = await session.write("cards.land", { ...session.card(id), hash, method, wait: false });
          return wait ? awaitLanding(session, queued) : queued;
        },
        formatLanded,
      ),
    );
}

function formatLanded(card: Landed): string {
  const { id, merge } = card;
  if (merge?.outcome === "merged") return `Landed ${id} on ${merge.branch}`;
  if (merge?.outcome === "opened") return `Opened a pull request for ${id}: ${merge.landing.pull_request}`;
  return `Queued ${id} ${describeQueue(card)}.${hostWait(merge?.landing)}`;
}

/** Says what an approval has done so far, which is not all of it while the work has yet to land. */
export function formatApproval(card: Landed): string {
  const { id, landing, merge } = card;
  if (merge?.outcome === "merged") return `Approved ${id}, and merged it into ${merge.branch}`;
  if (merge?.outcome === "opened") return `Approved ${id}, and opened a pull request: ${merge.landing.pull_request}`;
  if (landing === "queued") {
    const next = `The card stays in review until then.${hostWait(merge?.landing)}`;
    return `Approved ${id}, and queued it ${describeQueue(card)}. ${next}`;
  }
  return landing === "unlanded" ? `Approved ${id}\n${formatUnlanded(card)}` : `Approved ${id}`;
}

export function formatUnlanded({ id, target_branch: target }: Landed): string {
  return `Its work has not landed. \`muster land ${id}\` puts it on ${branchName(target)}.`;
}

function describeQueue({ merge, target_branch: target }: Landed): string {
  return `${merge?.landing.method === "pull-request" ? "for a pull request to" : "to land on"} ${branchName(target)}`;
}

function hostWait(landing: LandingView | undefined): string {
  return landing?.waits_for_host ? ` ${describeHostWait(landing.waits_for_host)}` : "";
}

export function formatLanding(landing: LandingView): string[] {
  const { id, task_id: card, run_id: run, detail, checks } = landing;
  return [
    oneLine(
      `[${formatTime(landing.created_at)}] #${id} ${landing.status}: the work ${describeLanding(landing)}.${hostWait(landing)}`,
    ),
    ...facts({
      "asked by": landing.requested_by,
      commit: landing.commit,
      tip: landing.status === "landed" && landing.tip,
      "pull request": landing.pull_request,
      log: run !== null && `muster log ${card} --run-id ${run}`,
    }),
    ...[...checks.flatMap(formatCheck), ...(detail && hasOwnWords(landing) ? [detail] : [])].map((text) =>
      indent(text),
    ),
  ];
}
