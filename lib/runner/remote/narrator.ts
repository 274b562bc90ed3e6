import type { Output } from "@/lib/api/operations/types";
import { messageOf, Refusal } from "@/lib/model/errors";
import { asSentence, firstLine, plural } from "@/lib/model/format";
import { describeUnknownGates } from "@/lib/model/placement";
import type { HostStanding } from "@/lib/model/views/hosts";
import type { AssignmentView } from "@/lib/model/views/runner";
import type { Home } from "@/lib/platform/system/home";
import { keepLastWord, NO_WORD } from "./last-word";
import type { JoinedServer } from "./settings";

/** Tells the host's owner what happens, each thing once and in a sentence. */
export class Narrator {
  private standing: HostStanding | undefined;
  private isOutOfContact = false;
  private settingsProblem: string | null = null;
  private readonly endings = new Map<number, Output<"runner.release">>();

  constructor(
    private readonly home: Home,
    private readonly server: JoinedServer,
    private readonly say: (line: string) => void,
  ) {}

  hear(standing: HostStanding): void {
    const before = this.standing;
    if (JSON.stringify(before) === JSON.stringify(standing)) return;
    const { host, served, drained, refused, unknown_gates } = standing;
    keepLastWord(this.home, { drained, refused, unknown_gates, shut_out: null });
    this.standing = standing;
    if (served.join() !== before?.served.join()) {
      const lanes = served.length > 0 ? `${plural(served.length, "lane")}: ${served.join(", ")}` : "no lane";
      this.say(`This host is "${host}" at ${this.server.url}, and serves ${lanes}.`);
      if (served.length + refused.length === 0)
        this.say("Add one in another terminal: muster runner lanes add NAME --command 'SHELL LINE'");
    }
    for (const { lane, reason } of refused) {
      const isNews = !before?.refused.some((known) => known.lane === lane && known.reason === reason);
      if (isNews) this.say(`The lane "${lane}" was refused. ${reason}`);
    }
    if (drained !== (before?.drained ?? false)) {
      this.say(drained ? "An admin has drained this host: it starts nothing new." : "This host takes work again.");
    }
    if (unknown_gates.length > 0 && unknown_gates.join() !== before?.unknown_gates.join()) {
      this.say(describeUnknownGates(unknown_gates));
    }
  }

  /** Returns the error that the runner exits with, in place of the server's bare refusal of its token. */
  shutOut(refusal: Refusal): Refusal {
    const { host, url } = this.server;
    const what = /revoked/.test(refusal.message)
      ? `The host "${host}" has been revoked at ${url}, and can run nothing more.`
      : `${url} does not accept the token of the host "${host}". ${refusal.message}`;
    const shut_out = `${what} To join again, an admin runs \`muster hosts add ${host}\`, and you paste its line here.`;
    keepLastWord(this.home, { ...NO_WORD, shut_out });
    return new Refusal("unauthenticated", shut_out);
  }

  noAnswer(error: unknown): void {
    if (!this.isOutOfContact) this.say(`${messageOf(error)} Still trying.`);
    this.isOutOfContact = true;
  }

  leaseLost(): void {
    this.say("The lease could not be renewed, so this host has stopped its workers.");
    this.isOutOfContact = true;
  }

  inContact(): void {
    if (this.isOutOfContact) this.say("In contact with the server.");
    this.isOutOfContact = false;
  }

  /** `problem` is null once the settings file can be read again. */
  settingsFault(problem: string | null): void {
    if (problem !== null && problem !== this.settingsProblem) this.say(problem);
    this.settingsProblem = problem;
  }

  runBegan(assignment: AssignmentView): void {
    const { card, lane, subject } = assignment;
    const where =
      subject === "card" ? ` in the lane ${lane.name}: ${firstLine(card.title, 80)}` : ` in the lane ${lane.name}`;
    this.say(`${nameOf(assignment)} started${where}`);
  }

  released(runId: number, ending: Output<"runner.release">): void {
    this.endings.set(runId, ending);
  }

  runLeft(assignment: AssignmentView): void {
    const { outcome, error } = this.endings.get(assignment.run_id) ?? {};
    this.endings.delete(assignment.run_id);
    const cause = error ? ` ${asSentence(firstLine(error))}` : "";
    const what = outcome ? `ended: ${outcome.replaceAll("_", " ")}.${cause}` : "has stopped on this host.";
    this.say(`${nameOf(assignment)} ${what}`);
  }
}

function nameOf({ subject, card, run_id }: AssignmentView): string {
  return `${subject === "card" ? card.id : `A ${subject}`} (run ${run_id})`;
}
