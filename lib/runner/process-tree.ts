import { setTimeout as sleep } from "node:timers/promises";
import { clip } from "@/lib/model/format";
import {
  isAlive,
  lockLimitOf,
  type ProcessIdentity,
  type ProcessInfo,
  processTable,
} from "@/lib/platform/system/processes";
import type { Stopping } from "./host";

export const DEFAULT_STOPPING: Stopping = { graceMs: 5000, signal: (pid, signal) => process.kill(pid, signal) };

const DESCRIBED = 50;
const LOOK_AGAIN_MS = 20;
const MAX_LOOK_AGAIN_MS = 1000;

/** The processes that Muster itself puts among a run's, with their births. Each ends by itself when its job is done. */
export const helpers = new Map<number, string | null>();

/**
 * The processes that provably belong to one run: those that bear its marker, those that it was told of, and
 * their children and group mates. Each is remembered with its birth, so a reused pid is never signalled.
 */
export class ProcessTree {
  private readonly births = new Map<number, string>();

  constructor(
    private readonly marker: string | null,
    private readonly stopping: Stopping = DEFAULT_STOPPING,
    /** For a process that sweeps the very group that it is in. */
    private readonly isInside = false,
  ) {}

  add({ pid, birth }: ProcessIdentity): void {
    if (birth !== null) this.births.set(pid, birth);
  }

  /**
   * Adds the members of a process group whose leader has just exited. While a group has members, its id cannot be
   * reused.
   */
  addGroup(group: number): void {
    const all = processTable.all();
    if (all.some(({ pid }) => pid === group)) return;
    for (const member of all) if (member.group === group) this.add(member);
    this.follow(all);
  }

  /** Remembers descendants while their parents live, in case they later detach and clear their environment. */
  follow(all: readonly ProcessInfo[]): ProcessInfo[] {
    const ownGroup = all.find(({ pid }) => pid === process.pid)?.group;
    const foreign = this.isInside ? all : all.filter(({ group }) => group !== ownGroup);
    const members = new Set(foreign.filter(({ pid, birth }) => this.births.get(pid) === birth));
    // A Set's loop also visits what is added during it.
    for (const member of members) {
      for (const other of foreign) if (other.parent === member.pid || other.group === member.group) members.add(other);
    }
    this.births.clear();
    for (const member of members) this.add(member);
    return [...members];
  }

  /** Ends every process, and resolves only once none is left. `onStuck` hears of any that SIGKILL has not ended. */
  async sweep(onStuck?: (pids: number[]) => void): Promise<void> {
    const askedToStop = new Set<number>();
    let waitedMs = 0;
    let pauseMs = LOOK_AGAIN_MS;
    for (let alive = this.survey(); alive.length > 0; alive = this.survey()) {
      const forcing = waitedMs >= this.stopping.graceMs;
      for (const member of alive) {
        if (forcing || !askedToStop.has(member.pid)) this.signal(member, forcing ? "SIGKILL" : "SIGTERM");
        askedToStop.add(member.pid);
      }
      await sleep(pauseMs);
      waitedMs += pauseMs;
      const longer = Math.min(forcing ? MAX_LOOK_AGAIN_MS : 200, pauseMs * 2);
      if (longer === MAX_LOOK_AGAIN_MS && pauseMs < longer) onStuck?.(alive.map(({ pid }) => pid));
      pauseMs = longer;
    }
  }

  /** Lists the live processes other than those in `except`, for a judge that may want to wait for one. */
  describe(except: readonly number[] = []): { pid: number; birth: string; command: string }[] {
    const others = this.survey().filter(({ pid }) => !except.includes(pid));
    // The judge has room for few commands, and is told how many processes it was not shown.
    return others.map(({ pid, birth }, at) => ({
      pid,
      birth,
      command: at < DESCRIBED ? clip(processTable.command(pid), 300) : "…",
    }));
  }

  /** Ends one process and leaves the rest. */
  async end(member: ProcessIdentity): Promise<void> {
    this.follow(processTable.all());
    this.signal(member, "SIGTERM");
    for (let waitedMs = 0; isAlive(member) && waitedMs < this.stopping.graceMs; waitedMs += LOOK_AGAIN_MS) {
      await sleep(LOOK_AGAIN_MS);
    }
    this.signal(member, "SIGKILL");
  }

  private survey(): ProcessInfo[] {
    const all = processTable.all();
    const limit = lockLimitOf(this.marker ?? "");
    for (const candidate of all) {
      const known = this.births.get(candidate.pid) === candidate.birth;
      if (known || this.marker === null) continue;
      if (processTable.marker(candidate.pid) === this.marker || processTable.lockLimit(candidate.pid) === limit)
        this.add(candidate);
    }
    return this.follow(all).filter(({ pid, birth }) => helpers.get(pid) !== birth);
  }

  private signal(member: ProcessIdentity, signal: NodeJS.Signals): void {
    try {
      if (isAlive(member)) this.stopping.signal(member.pid, signal);
    } catch {
      // The process has just gone, or it is not ours to signal. The next survey tells which.
    }
  }
}
