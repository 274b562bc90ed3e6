import { isRefusal, messageOf } from "@/lib/model/errors";
import type { CardCommit, ChoreAnswer, RepositoryBrief } from "@/lib/model/views/git-work";
import { RepositoryProblem, readBranch, Store, type Target, takeParcel, usualBranch } from "@/lib/platform/workspaces";
import type { RunnerHost } from "../host";
import { requireOwnProject } from "./identity";

/** The host that has the commits does not answer. Nothing is wrong that waiting would not mend. */
export class HostAbsent extends Error {}

/** Ends a wait for another host, by throwing, when the run that waits is stopped. */
export type Patience = <Value>(work: Promise<Value>) => Promise<Value>;

export interface FoundTarget extends Target {
  note?: string;
  /** It could not be read, and is as this host last knew it. */
  isStale?: boolean;
}

/** Fills a host's store: from its own place, from the parcels on the server, or from the host that has the commits. */
export class Supply {
  private constructor(
    private readonly host: RunnerHost,
    readonly store: Store,
    private readonly patience: Patience,
  ) {}

  static async open(host: RunnerHost, brief: RepositoryBrief, patience: Patience = (work) => work): Promise<Supply> {
    const store = await Store.open(host, brief);
    await requireOwnProject(store);
    return new Supply(host, store, patience);
  }

  /** The newest state of a target. With no name, that of the branch that the repository has checked out. */
  async target(named: string | null): Promise<FoundTarget> {
    const { store } = this;
    const { name, method, knows_target: isKnown, location } = store.brief;
    const branch = named ?? (location === null ? null : await usualBranch(store.own, store.place));
    if (!isKnown) return this.targetFromHome(branch);
    if (branch === null)
      throw new RepositoryProblem(
        `${location} has no branch checked out. Switch to one there, or name one with \`muster repos set ${name} --branch\`.`,
      );
    const state = await readBranch(store, branch, method);
    if (state) return state;
    throw new RepositoryProblem(
      `${method === "merge" ? location : `The remote of ${location}`} has no commit on a branch named ${branch}.`,
    );
  }

  /** The same for a card that has its checkout, and can go on from what this host last knew. */
  async targetOrLast(branch: string | null): Promise<FoundTarget> {
    try {
      return await this.target(branch);
    } catch (error) {
      const isOut = error instanceof HostAbsent || error instanceof RepositoryProblem;
      const commit = isOut && branch !== null ? await this.store.recall("branches", branch) : null;
      if (commit === null || branch === null) throw error;
      return { branch, commit, isStale: true, note: `${branch} is taken as it last was. ${messageOf(error)}` };
    }
  }

  /** The branch that has taken the place of one that was renamed, or merged and deleted: `usual`, if it holds all of it. */
  async heirOf(branch: string, usual: string | null): Promise<FoundTarget | null> {
    const { store } = this;
    const read = (name: string | null): Promise<FoundTarget | null> => this.target(name).catch(unlessMissing);
    try {
      const last = await store.recall("branches", branch);
      const heir = last === null || usual === branch || (await read(branch)) ? null : await read(usual);
      if (last === null || !heir || heir.note || !(await store.git.contains(heir.commit, last))) return null;
      return { ...heir, note: `${branch} is gone, so your target is now ${heir.branch}, which holds its commits.` };
    } catch (error) {
      if (error instanceof HostAbsent) return null;
      throw error;
    }
  }

  /** The tip of a branch that a card names as its own, if that exists already. */
  async existing(branch: string): Promise<string | null> {
    const { store } = this;
    if (store.brief.location !== null)
      return (await readBranch(store, branch, "merge").catch(unlessMissing))?.commit ?? null;
    const found = await this.targetFromHome(branch).catch(unlessMissing);
    return found?.commit ?? null;
  }

  /** Gets a hand-off's commit, or says why it cannot. */
  async work({ card, commit, parcel_id, host }: CardCommit): Promise<void> {
    if (await this.store.has(commit)) return;
    let why = "";
    if (parcel_id !== null) {
      try {
        return await takeParcel(this.store, (await this.host.client.download("runner.parcel", { parcel_id })).content);
      } catch (error) {
        why = ` Its stored copy could not be used: ${messageOf(error)}`;
      }
    }
    if (await this.commit(commit, [host, this.store.brief.home])) return;
    throw new RepositoryProblem(
      `The commit ${commit.slice(0, 12)} of ${card} is not on this host, and could not be had from ${host}.${why}`,
    );
  }

  /** Gets a commit from this host's place, or from the first of these hosts that has it. */
  async commit(commit: string, hosts: (string | null)[] = [this.store.brief.home]): Promise<boolean> {
    const { store } = this;
    if (!(await store.has(commit))) await store.takeFromPlace([commit]);
    for (const from of new Set(hosts)) {
      if (from === null || from === store.brief.host || (await store.has(commit))) continue;
      await this.ask(from, { branch: null, commit }).catch((error: unknown) =>
        error instanceof HostAbsent ? null : unlessMissing(error),
      );
    }
    return store.has(commit);
  }

  private async targetFromHome(named: string | null): Promise<FoundTarget> {
    const { store } = this;
    // What this host's own clone has need not travel.
    if (named !== null && store.brief.location !== null && (await store.recall("branches", named)) === null)
      await readBranch(store, named, "merge").catch(unlessMissing);
    const { branch, commit, note } = await this.ask(store.brief.home, { branch: named, commit: null });
    if (!branch || !commit || !(await store.has(commit)))
      throw new Error(`${store.brief.home} did not send the commits that it was asked for`);
    await store.fillLfs(commit, null);
    await store.remember("branches", branch, commit);
    return { branch, commit, note };
  }

  private async ask(from: string, wanted: { branch: string | null; commit: string | null }): Promise<ChoreAnswer> {
    const { client } = this.host;
    const { name, key } = this.store.brief;
    const ref = await client.call("runner.askCommits", {
      repo: key,
      from,
      ...wanted,
      haves: await this.store.haves(),
    });
    try {
      for (;;) {
        const { answer, absent } = await this.patience(client.call("runner.followChore", ref));
        if (absent) throw new HostAbsent(`The host ${from}, which has the commits of ${name}, does not answer.`);
        if (answer?.problem) throw new RepositoryProblem(`On the host ${from}: ${answer.problem}`);
        if (answer?.has_parcel) await takeParcel(this.store, (await client.download("runner.takeParcel", ref)).content);
        if (answer) return answer;
      }
    } finally {
      await client
        .call("runner.forgetChore", ref)
        .catch((error: unknown) => (isRefusal(error) ? null : Promise.reject(error)));
    }
  }
}

function unlessMissing(error: unknown): null {
  if (error instanceof RepositoryProblem) return null;
  throw error;
}
