import { rmSync } from "node:fs";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { BaseUnavailable } from "@/lib/workspaces";
import type { Failure } from "./driver";
import { freezeHandoff } from "./freeze";
import { ProcessTree } from "./process-tree";
import type { RunLink } from "./run-link";
import { INTERRUPTED } from "./run-watch";
import { Worker } from "./worker";
import { prepareWorkplace, runFolderOf, type Workplace } from "./workplace";

/** One run, from its claim until none of its processes is left. */
export class SupervisedRun {
  private workplace: Promise<Workplace> | undefined;
  private worker: Worker | undefined;

  constructor(readonly link: RunLink) {}

  async start(): Promise<void> {
    const { assignment, host } = this.link;
    for (const marker of assignment.kept_markers) await new ProcessTree(marker, host.stopping).sweep();
    await this.carryOn(() => this.takeTurn());
  }

  /** Picks up after a runner that died. Its worker cannot be talked to any more, but its hand-off still counts. */
  async recover(): Promise<void> {
    const { link } = this;
    const { worker, card } = link.assignment;
    if (worker) link.tree.add(worker);
    await this.carryOn(async () => {
      await link.refresh();
      if (!link.watch.state?.submitted) return INTERRUPTED;
      await (card.keep_processes && worker ? link.tree.end(worker) : link.sweep());
      return null;
    });
  }

  /** The run loop. A step ends in a failure, or in nothing when the board holds the worker's own report. */
  private async carryOn(firstStep: () => Promise<Failure | null>): Promise<void> {
    const { link } = this;
    try {
      let step = firstStep;
      while ((await this.conclude(await step())) === "turn") step = () => this.takeTurn();
    } catch (error) {
      // Being told that the run has ended, or is another runner's, is an ordinary way for this loop to stop.
      await link.refresh().catch(link.warn("could not read a run's state"));
      if (link.watch.isOpen) {
        await this.stopWorker();
        throw error;
      }
    }
    await this.finish();
  }

  private async takeTurn(): Promise<Failure | null> {
    const { link } = this;
    if (link.watch.shuttingDown) return INTERRUPTED;
    link.watch.swept = false;
    try {
      this.worker ??= new Worker(link, await this.place());
      return await this.worker.takeTurn();
    } catch (error) {
      if (isRefusal(error, "unavailable")) throw error;
      if (isRefusal(error, "conflict")) return { outcome: "check_failed", error: error.message };
      if (!(error instanceof BaseUnavailable))
        return { outcome: "spawn_failed", error: `The worker could not be started: ${messageOf(error)}` };
      await link.host.client.call("runner.hold", { ...link.ref, reason: error.message });
      await link.refresh();
      return null;
    }
  }

  private async conclude(failure: Failure | null): Promise<"turn" | "end"> {
    const { link } = this;
    const { client } = link.host;
    if (!link.watch.isOpen) return "end";
    if (failure) {
      // First, so that the card is never back in its queue while its worker lives.
      await this.stopWorker();
      const told = link.output.redactor.value(failure);
      if ((await client.call("runner.fail", { ...link.ref, ...told })).ended) {
        await link.output.note(told.error);
        return "end";
      }
    }
    const { artifacts: declared } = await client.call("runner.beginChecks", link.ref);
    const frozen = await this.place().then(
      (place) => freezeHandoff(link, place, declared),
      (error: unknown) => ({ artifacts: [], problem: `The workspace is unusable: ${messageOf(error)}` }),
    );
    return (await client.call("runner.settle", { ...link.ref, ...frozen, by_exit: this.worker?.finishedByExit })).next;
  }

  private async finish(): Promise<void> {
    const { link } = this;
    const { keep_processes: mayKeep } = link.assignment.card;
    if (mayKeep) await link.refresh();
    const outcome = link.watch.state?.outcome;
    if (mayKeep && (outcome === "completed" || outcome === "review_requested")) await this.worker?.close();
    else await this.stopWorker();
    await link.output.close();
    // A runner that has taken the run over is using the same folder.
    if (!link.watch.state) return;
    rmSync(runFolderOf(link.host, link.assignment), { recursive: true, force: true });
    await link.host.client.call("runner.release", link.ref);
  }

  private async stopWorker(): Promise<void> {
    this.link.watch.markSwept();
    await this.worker?.close();
    await this.link.sweep();
  }

  private place(): Promise<Workplace> {
    this.workplace ??= prepareWorkplace(this.link.host, this.link.assignment);
    return this.workplace;
  }
}
