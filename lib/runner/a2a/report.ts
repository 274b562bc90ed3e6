import { existsSync } from "node:fs";
import { join } from "node:path";
import { plural } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { verdictIn } from "@/lib/model/verdicts";
import type { PeerAddress } from "@/lib/platform/net/a2a/http";
import type { DriverSetting, Turn, TurnEnd } from "@/lib/runner/driver";
import { Excerpt } from "@/lib/runner/excerpt";
import type { RunnerHost } from "@/lib/runner/host";
import { boundsOf } from "@/lib/runner/transfer";
import { answerOf, filesOf, saveFiles } from "./incoming";
import { type Progress, stateName, textOf } from "./progress";

// At three bytes a character, both ends and a list of problems still fit in a summary.
const END_CHARACTERS = 30_000;
/** In a workspace that is someone's own folder, a peer's files go here, so that they replace none of the owner's. */
const PEER_FOLDER = "from-peer";

export interface Reporting {
  setting: DriverSetting;
  host: RunnerHost;
  turn: Turn;
  peer: PeerAddress;
  stop: AbortSignal;
}

/**
 * Puts the peer's files in the workspace, where gates see them, and hands off in its name. Gates see its `earlier` files
 * there too, so those are handed off again. `unsent` tells of the inputs that it had to do without.
 */
export async function reportResult(
  progress: Progress,
  { setting, host, turn, peer, stop }: Reporting,
  { unsent, earlier }: { unsent: string[]; earlier: string[] },
): Promise<TurnEnd> {
  const { assignment, workspace, output } = setting;
  const { card, subject } = assignment;
  const files = filesOf(progress);
  const answer = shortened(setting, answerOf(progress, files, subject !== "card"));
  if (subject === "card" && answer === "") {
    return { outcome: "protocol_violation", error: "The peer completed its task with no answer and no artifact" };
  }
  const folder = card.workspace_kind === "scratch" ? "" : PEER_FOLDER;
  const kept = subject === "card" ? files : files.filter(({ text }) => text === undefined);
  const { saved, problems } = await saveFiles(kept, boundsOf(host.home, card, workspace), folder, {
    peer,
    clock: host.clock,
    stop,
  });
  for (const line of [...saved.map((name) => `Received ${join(workspace, folder, name)}`), ...problems])
    await output.note(line);
  const remaining = earlier.filter((path) => existsSync(join(workspace, path)));
  const artifacts = [...new Set([...saved.map((name) => join(folder, name)), ...remaining])];
  const extra = artifacts.splice(LIMITS.artifacts).length;
  if (extra > 0)
    problems.push(`The limit of ${LIMITS.artifacts} artifacts left no room for ${plural(extra, "earlier file")}.`);
  problems.push(...unsent);
  const reply = [answer, shortened(setting, problems.join("\n"), 5000)].filter(Boolean).join("\n\n");
  if (subject !== "card") return { reply };

  const gate = verdictIn(answer);
  if (card.verifier && !gate) {
    return {
      outcome: "protocol_violation",
      error: 'The card is a check, and the peer gave no line "Verdict: pass" or "Verdict: fail"',
    };
  }
  // With a file missing on either side, a person decides whether the rest will do.
  const inDoubt = problems.length > 0 && !(card.verifier && gate === "fail");
  await host.clientFor(turn.token).call(inDoubt ? "cards.requestReview" : "cards.complete", {
    id: card.id,
    summary: reply,
    metadata: card.verifier ? { gate } : null,
    artifacts,
  });
  return { reply };
}

/** Holds a card for the answer. In a conversation the question is the reply, and the next message answers it. */
export async function reportQuestion({ status }: Progress, { setting, host, turn }: Reporting): Promise<TurnEnd> {
  const said =
    shortened(setting, textOf(status?.message?.parts).trim()) || "The peer needs more, and did not say what.";
  const question = stateName(status) === "auth-required" ? `The peer needs to be authorised. ${said}` : said;
  const { subject, card } = setting.assignment;
  if (subject === "card") {
    // The prefix also keeps a peer's words from being read as "review-required:".
    await host
      .clientFor(turn.token)
      .call("cards.block", { id: card.id, kind: "needs_input", reason: `The peer asks: ${question}` });
  }
  return { reply: question };
}

function shortened({ output }: DriverSetting, text: string, characters = END_CHARACTERS): string {
  const excerpt = new Excerpt(characters, characters);
  excerpt.add(output.redactor.text(text).replaceAll("\0", ""));
  return excerpt.toString().toWellFormed();
}
