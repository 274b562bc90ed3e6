import { isRefusal, messageOf } from "@/lib/model/errors";
import { describeGatePolicy, runsGate, runsSetUp } from "@/lib/model/placement";
import type { LandingBrief, LandingReport } from "@/lib/model/views/git-work";
import { isShortage } from "@/lib/platform/system/shortage";
import {
  againIfKilled,
  type BranchState,
  fetchBranch,
  moveBranch,
  pushCommit,
  RepositoryProblem,
  readBranch,
  recoverMove,
  remoteOf,
  type Store,
  usualBranch,
} from "@/lib/platform/workspaces";
import { type RunLink, RunStopped } from "../run-link";
import { Supply } from "./supply";
import { type Vouched, vouchFor } from "./vouch";

/** Each try merges and checks again, because the branch moved during the one before. */
const MOST_TRIES = 20;
const LISTED_COMMITS = 5;

/** Does a landing on the repository's home, and reports how it ended. It may be begun again after any step. */
export async function runLanding(link: RunLink, brief: LandingBrief): Promise<void> {
  const { host, output } = link;
  const report = await againIfKilled(() => land(link, brief)).catch((error: unknown): LandingReport => {
    if (error instanceof RunStopped) return { outcome: "interrupted" };
    if (isRefusal(error) || isShortage(error)) throw error;
    return { outcome: "failed", detail: messageOf(error) };
  });
  const detail = report.detail && output.redactor.text(report.detail);
  if (detail) await output.note(detail);
  await host.client.call("runner.endLanding", { ...link.ref, ...report, detail });
}

async function land(link: RunLink, brief: LandingBrief): Promise<LandingReport> {
  requireAllowedCommands(link, brief);
  const supply = await Supply.open(link.host, brief.repository, (work) => link.untilStopped(work));
  const { store } = supply;
  const branch = brief.branch ?? (await usualBranch(store.own, store.place));
  if (branch === null)
    throw new RepositoryProblem(`${brief.repository.location} has no branch checked out. Switch to one there.`);
  await recoverMove(store, branch);
  const landing = new Landing(link, brief, supply, branch);
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const report = await landing.attempt();
    if (report) return { branch, ...report };
    await link.output.note(`${branch} has moved meanwhile, so the work is merged and checked again`);
  }
  throw new RepositoryProblem(`${branch} moved during each of ${MOST_TRIES} tries to check the work against it.`);
}

function requireAllowedCommands({ host }: RunLink, { gates, repository }: LandingBrief): void {
  const policy = host.gates?.() ?? "any";
  const maySetUp = repository.setup === null || runsSetUp(policy);
  if (gates.every(({ name }) => maySetUp && runsGate(policy, name))) return;
  throw new RepositoryProblem(
    `${repository.home}, the home of ${repository.name}, runs ${describeGatePolicy(policy)}, and so cannot check this work.`,
  );
}

function isRed({ results }: Vouched): boolean {
  return results.some(({ exit_code }) => exit_code !== 0);
}

class Landing {
  private readonly store: Store;

  constructor(
    private readonly link: RunLink,
    private readonly brief: LandingBrief,
    private readonly supply: Supply,
    private readonly branch: string,
  ) {
    this.store = supply.store;
  }

  /** Null if the branch moved before the work could be put on it. */
  async attempt(): Promise<LandingReport | null> {
    const { link, brief, store, branch } = this;
    const { commit } = brief.work;
    await this.report("checking");
    const state = await this.readTarget();
    const onto = state.commit;
    await this.supply.work(brief.work);
    const standing = brief.method === "merge" ? (state.local ?? onto) : onto;
    if (await store.git.contains(standing, commit)) {
      const isOurs = brief.tried !== null && (await store.git.contains(standing, brief.tried.result));
      return { outcome: "landed", tip: standing, onto: standing, result: standing, ...(isOurs && brief.tried) };
    }
    const unseen = (await this.replacedWork(onto)) ?? (await this.unseenCommits(state));
    if (unseen) return { outcome: "returned", onto, detail: unseen };
    const result = await store.merge(onto, commit, brief.author, brief.message);
    if (typeof result !== "string") return { outcome: "conflict", onto, conflicts: result };
    await store.remember("cards", `${brief.work.card}-landing`, result);

    await link.output.note(`Merged ${commit.slice(0, 12)} onto ${branch} at ${onto.slice(0, 12)}`);
    const vouched = await vouchFor(link, { store, commit: result, branch, target: state, gates: brief.gates });
    if (!vouched) throw new RunStopped();
    const checked = { onto, result, gates: { asked: brief.gates, ...vouched } };
    if (brief.method !== "pull-request" && !(await this.isStill(state))) return null;
    if (vouched.problem && vouched.results.length === 0 && !(await this.setsUp(state)))
      return {
        ...checked,
        outcome: "failed",
        detail: `${branch} cannot be set up, even without this work. ${vouched.problem}`,
      };
    if (!vouched.problem && isRed(vouched) && (await this.failsUnmergedHere(state, result))) {
      const { name, home } = brief.repository;
      const detail = `The work was made on ${brief.work.host}, and fails a gate on ${home} even before it is merged. If the gate lacks installed packages there, run \`muster repos set ${name} --setup COMMAND\`, and land it again. Otherwise send the card back.`;
      return { ...checked, outcome: "failed", detail };
    }
    if (vouched.problem || isRed(vouched)) return { ...checked, outcome: "returned" };

    await this.report("moving", { onto, result });
    if (brief.method === "pull-request") return { ...checked, ...(await this.pushBranch(onto, result)) };
    const moved = await (brief.method === "push" ? this.push(state, result) : this.mergeLocally(state, result));
    return moved ? { ...checked, outcome: "landed", tip: result } : null;
  }

  private async report(status: "checking" | "moving", commits: { onto?: string; result?: string } = {}): Promise<void> {
    const { host, ref, watch } = this.link;
    if (watch.shuttingDown) throw new RunStopped();
    const { go_on: goesOn } = await host.client.call("runner.advanceLanding", {
      ...ref,
      status,
      branch: this.branch,
      ...commits,
    });
    if (!goesOn) throw new RunStopped();
  }

  private async readTarget(): Promise<BranchState> {
    const { method, repository } = this.brief;
    const state = await readBranch(this.store, this.branch, method);
    if (!state) {
      throw new RepositoryProblem(
        `${repository.name} no longer has a branch named ${this.branch}. If it was renamed or merged, send the card back: it then goes on from the branch that new cards start from.`,
      );
    }
    if (state.note && method !== "merge") throw new RepositoryProblem(state.note);
    return state;
  }

  private async isStill(state: BranchState): Promise<boolean> {
    const now = await this.readTarget();
    return now.commit === state.commit && (this.brief.method !== "merge" || now.local === state.local);
  }

  /** Whether the set-up command works on the target alone. If it does not, its failure is not the maker's. */
  private async setsUp(target: BranchState): Promise<boolean> {
    const gates = [{ name: null, command: "true", timeout_seconds: 60, files: [] }];
    const vouched = await vouchFor(this.link, {
      store: this.store,
      commit: target.commit,
      branch: this.branch,
      target,
      gates,
    });
    if (!vouched) throw new RunStopped();
    return vouched.results.length > 0;
  }

  /** With no set-up command, the packages that another host's worker installed are not here, and it cannot mend that. */
  private async failsUnmergedHere(target: BranchState, result: string): Promise<boolean> {
    const { link, store, branch, brief } = this;
    const { work, repository, gates } = brief;
    if (repository.setup !== null || work.host === repository.host) return false;
    if (result === work.commit) return true;
    const vouched = await vouchFor(link, { store, commit: work.commit, branch, target, gates });
    if (!vouched) throw new RunStopped();
    return isRed(vouched);
  }

  /** A parent that has landed may have left out, on the way, what this work took from it. */
  private async replacedWork(onto: string): Promise<string | null> {
    const { git } = this.store;
    for (const { card, commit, by } of this.brief.replaced) {
      if (!(await git.contains(onto, commit)) && !(await git.contains(by, commit)))
        return `The work holds the commit ${commit.slice(0, 12)} of ${card}, which is no longer accepted: ${card} has landed without it. Check that your work holds without it, and hand off again.`;
    }
    return null;
  }

  /** The diff left out what the target had at the time. If the target has lost any of that, it would land unread. */
  private async unseenCommits({ commit: onto, upstream }: BranchState): Promise<string | null> {
    const { git } = this.store;
    const { work, shown_against: shown, accepted } = this.brief;
    const bases: string[] = [];
    for (const against of await git.having(shown))
      bases.push(...((await git.answer("merge-base", "--all", work.commit, against))?.split("\n") ?? []));
    const allowed = [onto, ...(upstream ? [upstream] : []), ...(await git.having(accepted))];
    const unseen = await git.lines(
      "log",
      "--no-merges",
      "--no-show-signature",
      "--format=%h %s",
      onto,
      ...bases,
      "--not",
      ...allowed,
    );
    if (unseen.length === 0) return null;
    return [
      `The work would bring commits to ${this.branch} that its review did not show, because they were not its own:`,
      unseen
        .slice(0, LISTED_COMMITS)
        .map((line) => `- ${line}`)
        .join("\n"),
      `Leave them out, with \`git rebase --onto ${onto} ${bases[0]}\`, and hand off again.`,
    ].join("\n\n");
  }

  private mergeLocally({ local }: BranchState, result: string): Promise<boolean> {
    const { place, brief } = this.store;
    if (!place)
      throw new RepositoryProblem(`${brief.name} is a URL, so its work must be pushed and cannot be merged locally.`);
    return moveBranch(this.store, place, this.branch, local, result);
  }

  private async push(state: BranchState, result: string): Promise<boolean> {
    const { store, branch } = this;
    try {
      await pushCommit(store, await this.remote(), result, branch, [state.commit]);
    } catch (error) {
      // The push may have lost a race, or have arrived though its answer did not. The next try finds out which.
      if ((await this.readTarget()).commit !== state.commit) return false;
      throw error;
    }
    await store.remember("branches", branch, result);
    const { place } = store;
    if (place && state.local !== null && (await store.git.contains(result, state.local))) {
      await againIfKilled(() => moveBranch(store, place, branch, state.local, result)).catch((error: unknown) =>
        this.link.output.note(`The work is pushed, but the local ${branch} stays behind. ${messageOf(error)}`),
      );
    }
    return true;
  }

  /** Pushes the card's own branch, for a pull request. */
  private async pushBranch(onto: string, result: string): Promise<LandingReport> {
    const { store, brief } = this;
    const { head_branch: head, work } = brief;
    const remote = await this.remote();
    const tip = await fetchBranch(store, remote, head);
    const whole = (await this.needsTarget(onto, tip)) ? result : work.commit;
    let pushed = whole;
    if (tip !== null && !(await store.git.contains(whole, tip))) {
      const tree = await store.git.run("rev-parse", `${whole}^{tree}`);
      if (!brief.pushed.includes(tip) && (await store.mergeTree(whole, tip)).tree !== tree) {
        const detail = `The branch ${head} on ${remote} has commits that this work lacks. Run \`git merge ${tip}\` in your workspace, and hand off again.`;
        await store.remember("branches", head, tip);
        return { outcome: "conflict", tip, detail };
      }
      // The maker has rewritten what was pushed before. This commit has the approved files, and needs no force.
      const message = `Replace the earlier work of ${work.card}`;
      const isSame =
        (await store.git.run("rev-parse", `${tip}^{tree}`)) === tree &&
        (await store.git.contains(tip, work.commit)) &&
        (whole === work.commit || (await store.git.contains(tip, onto)));
      pushed = isSame ? tip : await store.commit(tree, [whole, tip], brief.author, message);
    }
    await pushCommit(store, remote, pushed, head, [onto]);
    return { outcome: "pushed", pushed };
  }

  /**
   * Whether to push the checked merge with the target, and not the work alone. Work that took in its parent before the
   * target did has two merge bases, and Gitea, which uses only one, then reports a conflict that nobody can resolve.
   * And once an earlier push has brought the branch commits of the target, the work's own files would undo those.
   */
  private async needsTarget(onto: string, tip: string | null): Promise<boolean> {
    const { git } = this.store;
    const { work, pushed } = this.brief;
    const basesOf = async (commit: string): Promise<string[]> =>
      (await git.answer("merge-base", "--all", commit, onto))?.split("\n") ?? [];
    if ((await basesOf(work.commit)).length > 1) return true;
    if (tip === null || !pushed.includes(tip)) return false;
    for (const base of await basesOf(tip)) if (!(await git.contains(work.commit, base))) return true;
    return false;
  }

  private async remote(): Promise<string> {
    return (await remoteOf(this.store.own, this.branch)) ?? "origin";
  }
}
