import type { Output } from "@/lib/api/operations/types";
import { isRefusal } from "@/lib/model/errors";
import type { AssignmentView, DispatchView, RunStateView } from "@/lib/model/views/runner";
import { identify, isAlive, processTable } from "@/lib/platform/system/processes";
import { moveFormerScratch, removeLeftovers, removeScratch } from "@/lib/platform/workspaces";
import type { RunnerHost } from "./host";
import { Chores } from "./repositories/chores";
import { clearCheckout } from "./repositories/clear";
import { RunLink } from "./run-link";
import { SupervisedRun } from "./supervised-run";

const RENEW_MS = 10_000;
const RETRY_MS = 5000;
const LEFTOVERS_MS = 3_600_000;
const PROCESS_LOOK_MS = 2000;
/** After the machine wakes from sleep every runner looks silent, so each gets time to speak up. */
const SILENCE_DOUBT_MS = 3 * RENEW_MS;

type OtherRunner = Output<"runner.poll">["others"][number];

/** Takes over the leases of a runner's runs, on a host that can lose contact with the server. */
interface RunKeeper {
  enter(link: RunLink): void;
  leave(link: RunLink): Promise<void>;
}

interface RunnerOptions {
  standing: boolean;
  /** Asks for a tick: a slot has come free, or a run has begun to wait. */
  wake(): void;
  keeper?: RunKeeper;
}

/** Claims cards for the lanes on one host, and supervises their workers. */
export class Runner {
  /** When a waiting run should next be looked at. */
  nextAt: Date | null = null;
  private readonly runs = new Map<number, { run: SupervisedRun; done: Promise<void> }>();
  private readonly retryAt = new Map<number, number>();
  private readonly chores: Chores;
  private silentSince = new Map<string, number>();
  private clearing: Promise<void> | undefined;
  private leftoversAt = Number.NEGATIVE_INFINITY;
  private cancelRenewal: (() => void) | undefined;
  private reportedAbility = "";
  private stopping = false;

  private constructor(
    private readonly host: RunnerHost,
    readonly id: string,
    private readonly options: RunnerOptions,
  ) {
    this.chores = new Chores(host, options.wake);
  }

  static async start(host: RunnerHost, options: RunnerOptions): Promise<Runner> {
    moveFormerScratch(host.home, (path, err) =>
      host.log.warn({ err, path }, "could not move scratch out of the data folder"),
    );
    const { runner_id } = await host.client.call("runner.register", {
      ...identify(process.pid),
      standing: options.standing,
    });
    const runner = new Runner(host, runner_id, options);
    runner.scheduleRenewal();
    return runner;
  }

  get activeRuns(): number {
    return this.runs.size;
  }

  get isIdle(): boolean {
    return this.runs.size + this.chores.count === 0;
  }

  /** Reconciles, then claims. Landings take no slot, and are claimed whatever the bounds. Ticks must not overlap. */
  async tick(bounds: { max?: number; board?: string; errands?: boolean } = {}): Promise<DispatchView> {
    const { client } = this.host;
    await this.reportAbility();
    await this.reconcile();
    this.clearing ??= this.clearWorkspaces().finally(() => {
      this.clearing = undefined;
    });
    if (this.stopping) return { spawned: [], auto_blocked: [] };
    const { assignments, auto_blocked } = await client.call("runner.claim", { runner_id: this.id, ...bounds });
    for (const assignment of assignments) this.supervise(assignment, (run) => run.start());
    const spawned = assignments
      .filter(({ subject }) => subject !== "landing")
      .map(({ card, lane, board }) => ({ task_id: card.id, assignee: lane.name, board }));
    return { spawned, auto_blocked };
  }

  /** Stops every worker. Their cards are queued again at no cost, and hand-offs already made are settled. */
  async stop(why?: string): Promise<void> {
    this.stopping = true;
    for (const { run } of this.runs.values()) run.link.watch.shutDown(why);
    await Promise.all([...[...this.runs.values()].map(({ done }) => done), this.clearing, this.chores.stop()]);
    this.cancelRenewal?.();
    this.cancelRenewal = undefined;
    await this.host.client.call("runner.stop", { runner_id: this.id });
  }

  private async reportAbility(): Promise<void> {
    const { client, confiner, clock } = this.host;
    const ability = confiner.ability(clock.elapsed());
    if (JSON.stringify(ability) === this.reportedAbility) return;
    await client.call("runner.reportConfinement", ability);
    this.reportedAbility = JSON.stringify(ability);
  }

  private async reconcile(): Promise<void> {
    const { runs, others, unowned, chores } = await this.host.client.call("runner.poll", { runner_id: this.id });
    this.chores.take(chores);
    const states = new Map(runs.map((state) => [state.run_id, state]));
    for (const [id, { run }] of this.runs) run.link.watch.observe(states.get(id) ?? null);

    const now = this.host.clock.elapsed();
    const silent = others.filter((other) => other.silent);
    this.silentSince = new Map(silent.map(({ runner_id: id }) => [id, this.silentSince.get(id) ?? now]));
    for (const other of others.filter((candidate) => this.isGone(candidate, now))) {
      for (const runId of other.run_ids) await this.adopt(runId, other.runner_id);
    }
    for (const id of unowned) await this.adopt(id, null);
    await this.resumeWaiting(runs);
    // The runner also adopts its own runs whose supervision was cut short, as by a full disk.
    for (const id of states.keys()) {
      if (!this.runs.has(id) && (this.retryAt.get(id) ?? 0) <= now) await this.adopt(id, this.id);
    }
  }

  /** Runs before any claim, so that work under way gets a free slot ahead of new work. */
  private async resumeWaiting(states: RunStateView[]): Promise<void> {
    let soonestMs = Number.POSITIVE_INFINITY;
    for (const { run_id, phase, due_in_ms: dueInMs, waits_for: process } of states) {
      const watch = this.runs.get(run_id)?.run.link.watch;
      if (phase !== "waiting" || dueInMs === null || !watch?.parked || this.stopping) continue;
      if (dueInMs > 0 && (!process || isAlive(process))) {
        soonestMs = Math.min(soonestMs, dueInMs, process ? PROCESS_LOOK_MS : dueInMs);
        continue;
      }
      try {
        if ((await this.host.client.call("runner.resume", { runner_id: this.id, run_id })).resumed) watch.resume();
      } catch (error) {
        if (!isRefusal(error, "conflict")) throw error;
      }
    }
    this.nextAt = Number.isFinite(soonestMs) ? new Date(this.host.clock.now().getTime() + soonestMs) : null;
  }

  private isGone(other: OtherRunner, now: number): boolean {
    const silentFor = now - (this.silentSince.get(other.runner_id) ?? now);
    return other.stopped || !isAlive(other) || silentFor >= SILENCE_DOUBT_MS;
  }

  private async adopt(run_id: number, from_runner_id: string | null): Promise<void> {
    if (this.stopping || this.runs.has(run_id)) return;
    try {
      const assignment = await this.host.client.call("runner.adopt", { runner_id: this.id, run_id, from_runner_id });
      if (from_runner_id !== null) this.host.log.info({ run: run_id, from: from_runner_id }, "took over a run");
      this.supervise(assignment, (run) => run.recover());
    } catch (error) {
      if (!isRefusal(error, "conflict")) throw error;
    }
    this.retryAt.delete(run_id);
  }

  private supervise(assignment: AssignmentView, begin: (run: SupervisedRun) => Promise<void>): void {
    const { run_id: id, subject, card } = assignment;
    const { wake, keeper } = this.options;
    const link = new RunLink(this.host, this.id, assignment, wake);
    const run = new SupervisedRun(link);
    // The server takes back the runs of a host that it has lost, without waiting for the host to clear them away.
    const earlier = [...this.runs.values()].filter(
      (other) => subject === "card" && other.run.link.assignment.card.id === card.id,
    );
    const done = Promise.all(earlier.map((other) => other.done))
      .then(() => keeper?.enter(link))
      .then(() => begin(run))
      .finally(() => link.close())
      .finally(() => keeper?.leave(link))
      .catch((error: unknown) => {
        this.host.log.error({ err: error, run: id }, "lost track of a run; it will be picked up again");
        this.retryAt.set(id, this.host.clock.elapsed() + RETRY_MS);
      })
      .finally(() => {
        this.runs.delete(id);
        wake();
      });
    this.runs.set(id, { run, done });
  }

  private async clearWorkspaces(): Promise<void> {
    const { client, clock, home, log } = this.host;
    try {
      for (const place of await client.call("runner.spentWorkspaces", {})) {
        const removing = place.worktree ? clearCheckout(this.host, place, place.worktree) : removeScratch(home, place);
        const removed = await removing.catch((error: unknown) => {
          log.warn({ err: error, card: place.card }, "could not remove a workspace");
          return false;
        });
        await client.call("runner.forgetWorkspace", { card: place.card, removed });
      }
      if (clock.elapsed() < this.leftoversAt) return;
      this.leftoversAt = clock.elapsed() + LEFTOVERS_MS;
      await removeLeftovers(home, (asked) => client.call("runner.findUnused", asked));
    } catch (error) {
      log.warn({ err: error }, "could not clear workspaces");
    }
  }

  /** Leases are renewed on a timer of their own, so that a slow tick cannot cost a healthy worker its lease. */
  private scheduleRenewal(): void {
    this.cancelRenewal = this.host.clock.after(RENEW_MS, () => {
      this.scheduleRenewal();
      const processes = this.runs.size > 0 ? processTable.all() : [];
      for (const { run } of this.runs.values()) run.link.tree.follow(processes);
      if (this.options.keeper) return;
      this.host.client.call("runner.renew", { runner_id: this.id }).catch((error: unknown) => {
        this.host.log.error({ err: error }, "could not renew leases");
      });
    });
  }
}
