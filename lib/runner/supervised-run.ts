import { existsSync } from "node:fs";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { costsAttempt } from "@/lib/model/outcomes";
import { CannotConfine } from "@/lib/platform/confinement";
import { isShortage } from "@/lib/platform/system/shortage";
import { GitKilled, lend, RepositoryProblem, removeRunFolder } from "@/lib/platform/workspaces";
import { requireFitFolder } from "./dir-workspace";
import type { Failure } from "./driver";
import { freezeAndCheck } from "./freeze";
import { InputProblem } from "./inputs";
import { ProcessTree } from "./process-tree";
import { giveBack } from "./repositories/give-back";
import { runLanding } from "./repositories/landing";
import { setUp } from "./repositories/set-up";
import { HostAbsent } from "./repositories/supply";
import { untilRoom, watchHost } from "./room";
import { type RunLink, RunStopped } from "./run-link";
import { Worker } from "./worker";
import { prepareWorkplace, runFolderOf, type Workplace } from "./workplace";

/** `leave` is for a shutdown in a phase that the next runner can pick up. */
type Step = "turn" | "check" | "land" | "wait" | "end" | "leave" | Failure;

function needsPerson(error: unknown): error is Error {
  return error instanceof RepositoryProblem || error instanceof InputProblem || error instanceof CannotConfine;
}

/** One run, from its claim until none of its processes is left. */
export class SupervisedRun {
  private workplace: Promise<Workplace> | undefined;
  private worker: Worker | undefined;

  constructor(readonly link: RunLink) {}

  async start(): Promise<void> {
    const { assignment, host } = this.link;
    for (const marker of assignment.kept_markers) await new ProcessTree(marker, host.stopping).sweep();
    await this.carryOn(assignment.subject === "landing" ? "land" : "turn");
  }

  /**
   * Takes over the run from a runner that is gone. The worker can no longer be reached, but its hand-off still counts.
   */
  async recover(): Promise<void> {
    const { link } = this;
    const { worker } = link.assignment;
    if (worker) link.tree.add(worker);
    await link.refresh();
    if (link.assignment.subject === "landing") return link.sweep().then(() => this.start());
    const { state } = link.watch;
    const isParked = state?.phase === "judging" || state?.phase === "waiting";
    if (!isParked && !state?.submitted) {
      // With no turn begun there is nothing to interrupt, as when the answer to a claim was lost.
      return state?.turn === 0 ? link.sweep().then(() => this.start()) : this.carryOn(link.watch.interruption);
    }
    await link.sweep();
    await this.carryOn(isParked ? "wait" : "check");
  }

  private async carryOn(first: Step): Promise<void> {
    const { link } = this;
    let step = first;
    try {
      while (link.watch.isOpen && step !== "end" && step !== "leave") step = await this.take(step);
    } catch (error) {
      // Being told that the run has ended, or is another runner's, is an ordinary way for this loop to stop.
      await link.refresh().catch(link.warn("could not read a run's state"));
      if (link.watch.isOpen) {
        await this.stopWorker();
        throw error;
      }
    }
    await this.finish(step === "leave" && link.watch.isOpen);
  }

  private take(step: Exclude<Step, "end" | "leave">): Promise<Step> {
    if (step === "turn") return this.takeTurn();
    if (step === "check") return this.check();
    if (step === "land") return this.land();
    return step === "wait" ? this.link.watch.park(this.link.wake) : this.fail(step);
  }

  private async takeTurn(): Promise<Step> {
    const { link } = this;
    if (link.watch.shuttingDown || !(await untilRoom(link))) return link.watch.interruption;
    const shortage = watchHost(link);
    const next = await this.tryTurn(shortage);
    const cause = typeof next === "object" && costsAttempt(next.outcome) && shortage();
    if (!cause) return next;
    await this.stopWorker();
    await untilRoom(link, cause);
    return { outcome: "interrupted", error: `${cause}. ${next.error}` };
  }

  private async tryTurn(shortage: () => string | null): Promise<Step> {
    const { link } = this;
    link.watch.swept = false;
    try {
      this.worker ??= new Worker(link, await this.readyForWork());
      return (await this.worker.takeTurn()) ?? "check";
    } catch (error) {
      // An outage is not the card's doing, so the run is left open, to be picked up again.
      if (isRefusal(error, "unavailable") || (isShortage(error) && link.watch.state?.turn === 0)) throw error;
      if (isRefusal(error, "conflict")) return { outcome: "check_failed", error: error.message };
      if (error instanceof RunStopped) return link.watch.interruption;
      if (error instanceof HostAbsent || error instanceof GitKilled)
        return { outcome: "interrupted", error: error.message };
      if (needsPerson(error) && !shortage()) return this.hold(error);
      return { outcome: "spawn_failed", error: `The worker could not be started: ${messageOf(error)}` };
    }
  }

  /** Another turn would not help, so the card waits for a person and loses no attempt. */
  private async hold({ message }: Error): Promise<Step> {
    const { link } = this;
    if (link.assignment.subject !== "card") return { outcome: "spawn_failed", error: message };
    await link.host.client.call("runner.hold", { ...link.ref, reason: link.output.redactor.text(message) });
    return "end";
  }

  private async readyForWork(): Promise<Workplace> {
    const place = await this.place();
    const own = place.checkout;
    if (!own) return place;
    await own.catchUp();
    const hasFailedBefore = own.checkout.receipt.setUp?.state === "failed";
    const failure = await setUp(this.link, own.checkout, place);
    if (failure === "stopped") throw new RunStopped();
    // The card may be the one that is to mend the set-up, so it is held only once.
    if (failure && !hasFailedBefore)
      throw new RepositoryProblem(
        `${failure.problem}\n\nMend it and unblock the card, or unblock it to let its worker start all the same.`,
      );
    own.tell(failure?.problem);
    if (own.worktree.under_review) await lend(own.checkout.git, this.link.ref.run_id);
    return place;
  }

  private async land(): Promise<Step> {
    const { landing } = this.link.assignment;
    if (landing) await runLanding(this.link, landing);
    return "end";
  }

  private async fail(failure: Failure): Promise<Step> {
    const { link } = this;
    // The worker is stopped first, so that the card is never back in its queue while its worker lives.
    await this.stopWorker();
    const told = link.output.redactor.value(failure);
    if (!(await link.host.client.call("runner.fail", { ...link.ref, ...told })).ended) return "check";
    await link.output.note(told.error);
    return "end";
  }

  private async check(): Promise<Step> {
    const { link, worker } = this;
    const { client } = link.host;
    if (!(await untilRoom(link))) return "leave";
    const shortage = watchHost(link);
    const wanted = await client.call("runner.beginChecks", { ...link.ref, reply: worker?.reply });
    const place = await this.place().catch((error: unknown) => {
      if (isShortage(error) || isRefusal(error, "unavailable")) throw error;
      return error instanceof RunStopped ? null : `The workspace is unusable: ${messageOf(error)}`;
    });
    if (place === null) return "leave";
    if (typeof place === "string")
      return (await client.call("runner.settle", { ...link.ref, artifacts: [], problem: place })).next;
    const checked = await freezeAndCheck(link, place, wanted).catch((error: unknown) =>
      needsPerson(error) ? error : Promise.reject(error),
    );
    if (!checked) return "leave";
    const isFaulted = checked instanceof Error || checked.problem || checked.artifacts.some(({ problem }) => problem);
    const cause = isFaulted && shortage();
    if (cause) return (await untilRoom(link, cause)) ? "check" : "leave";
    if (checked instanceof Error) return this.hold(checked);
    const processes =
      link.assignment.card.goal_mode || link.assignment.subject === "conversation"
        ? link.output.redactor.value(link.tree.describe(worker?.pids))
        : [];
    const found = {
      ...checked,
      problem: checked.problem && link.output.redactor.text(checked.problem),
      processes,
      reply: worker?.reply,
      by_exit: worker?.finishedByExit,
    };
    place.sandbox.setLeaving(true);
    const { next } = await client.call("runner.settle", { ...link.ref, ...found });
    if (next !== "end") place.sandbox.setLeaving(false);
    return next;
  }

  private async finish(staysOpen: boolean): Promise<void> {
    const { link } = this;
    const { keep_processes: mayKeep } = link.assignment.card;
    if (mayKeep) await link.refresh();
    const outcome = link.watch.state?.outcome;
    const keeps = mayKeep && (outcome === "completed" || outcome === "review_requested");
    await (keeps ? this.worker?.close() : this.stopWorker());
    if (link.watch.state && !staysOpen) await giveBack(link);
    const kept = keeps ? link.tree.describe().map(({ pid, birth }) => ({ pid, birth })) : [];
    await link.close(kept);
    await link.closeOutput();
    // A runner that has taken the run over, or will, uses the same folder.
    if (!link.watch.state || staysOpen) return;
    await removeRunFolder(runFolderOf(link.host, link.assignment), kept).catch(
      link.warn("could not remove a run's folder"),
    );
    await link.host.client.call("runner.release", link.ref);
  }

  private async stopWorker(): Promise<void> {
    this.link.watch.markSwept();
    await this.worker?.close();
    await this.link.sweep();
  }

  private place(): Promise<Workplace> {
    this.workplace ??= this.prepare();
    return this.workplace;
  }

  /** A missing `dir` is made, as in Hermes. The log says so, since the path may have been mistyped. */
  private async prepare(): Promise<Workplace> {
    const { assignment, output } = this.link;
    const { workspace_kind: kind, workspace_path: path } = assignment.card;
    const isMissing = kind === "dir" && path !== null && !existsSync(path);
    requireFitFolder(this.link);
    const place = await prepareWorkplace(this.link);
    if (isMissing) await output.note(`The folder ${path} did not exist on this host, so it was made empty`);
    const closed = kind === "dir" && place.sandbox.whyClosed(place.workspace);
    if (closed) await output.note(`The workspace ${closed}`);
    return place;
  }
}
