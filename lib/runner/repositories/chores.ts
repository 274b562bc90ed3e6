import type { Output } from "@/lib/api/operations/types";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import type { ChoreAnswer, ChoreRequest } from "@/lib/model/views/git-work";
import {
  factsOf,
  RepositoryProblem,
  readBranch,
  removeFolder,
  type Store,
  sendParcel,
  showBranch,
  usualBranch,
} from "@/lib/platform/workspaces";
import type { RunnerHost } from "../host";
import { CardCheckout, checkoutPath } from "./card-checkout";
import { type Patience, Supply } from "./supply";

type Chore = Output<"runner.poll">["chores"][number];
type Request<Kind> = Extract<ChoreRequest, { kind: Kind }>;

/** Does the git work that the server or another host asks of this one. */
export class Chores {
  private readonly underWay = new Map<number, Promise<void>>();
  /** A poll that was answered before a chore ended still lists it. */
  private answered = new Set<number>();
  private publishing: Promise<unknown> = Promise.resolve();
  private stopped = false;

  constructor(
    private readonly host: RunnerHost,
    private readonly wake: () => void,
  ) {}

  get count(): number {
    return this.underWay.size;
  }

  take(chores: Chore[]): void {
    this.answered = new Set(chores.map(({ chore_id }) => chore_id).filter((id) => this.answered.has(id)));
    for (const chore of chores) {
      const id = chore.chore_id;
      if (this.stopped || this.underWay.has(id) || this.answered.has(id)) continue;
      const done = this.answer(chore)
        .then(() => void this.answered.add(id))
        .then(() => {
          this.underWay.delete(id);
          this.wake();
        })
        .catch((error: unknown) => {
          // Whoever asked may have stopped waiting.
          if (!isRefusal(error, "not_found")) this.host.log.warn({ err: error, chore: id }, "could not answer a chore");
        })
        .finally(() => this.underWay.delete(id));
      this.underWay.set(id, done);
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all(this.underWay.values());
  }

  private async answer({ chore_id, request }: Chore): Promise<void> {
    const answer = await this.carryOut(chore_id, request).catch((error: unknown): ChoreAnswer => {
      if (isRefusal(error, "unavailable")) throw error;
      return { problem: messageOf(error) };
    });
    const redactor = new Redactor(secretsIn(this.host.env));
    const told = {
      problem: answer.problem && redactor.text(answer.problem),
      note: answer.note && redactor.text(answer.note),
    };
    await this.host.client.call("runner.answerChore", { chore_id, ...answer, ...told });
  }

  private carryOut(id: number, request: ChoreRequest): Promise<ChoreAnswer> {
    if (request.kind === "look") return this.look(request);
    if (request.kind === "send") return this.send(id, request);
    if (request.kind === "check_out") return this.checkOut(request);
    // A card's later hand-off must not be overtaken by an earlier one.
    const published = this.publishing.then(() => this.publish(request));
    this.publishing = published.catch(() => {});
    return published;
  }

  private async look({ repository, branch, trial }: Request<"look">): Promise<ChoreAnswer> {
    const { store } = await this.supplyOf(repository);
    try {
      return await this.lookIn(store, branch);
    } finally {
      if (trial) await removeFolder(store.path);
    }
  }

  private async lookIn(store: Store, named: string | null): Promise<ChoreAnswer> {
    const repository = store.brief;
    const branch = named ?? (await usualBranch(store.own, store.place));
    const method = repository.knows_target ? repository.method : "merge";
    const state = branch === null ? null : await readBranch(store, branch, method);
    if (!state && repository.host === repository.home)
      throw new RepositoryProblem(
        branch === null
          ? `${repository.location} has no branch checked out. Name one with --branch.`
          : `${repository.location} has no commit on a branch named ${branch}.`,
      );
    const commit =
      store.place && (await store.place.git.commitAt("HEAD")) ? "HEAD" : (state?.local ?? state?.commit ?? "HEAD");
    return { facts: await factsOf(store.own, store.place, commit, branch), note: state?.note };
  }

  private async send(chore_id: number, { repository, branch, commit, haves }: Request<"send">): Promise<ChoreAnswer> {
    const supply = await this.supplyOf(repository);
    if (commit !== null && !(await supply.commit(commit, [])))
      throw new RepositoryProblem(`It lacks the commit ${commit}.`);
    if (commit === null && !repository.knows_target)
      throw new RepositoryProblem(`It is no longer the home of ${repository.name}.`);
    const target = commit === null ? await supply.target(branch) : null;
    const tip = commit ?? target?.commit ?? "";
    const has_parcel = await sendParcel(supply.store, tip, haves, (upload) =>
      this.host.client.call("runner.sendParcel", { chore_id }, { upload }),
    );
    const { store } = supply;
    // A repository that was met through a path on this host may never have been looked at here.
    const facts =
      repository.remote === null && store.place
        ? await factsOf(store.own, store.place, "HEAD", branch).catch(() => undefined)
        : undefined;
    return { branch: target?.branch, commit: tip, note: target?.note, has_parcel, facts };
  }

  private async publish({ repository, work, branch, target }: Request<"publish">): Promise<ChoreAnswer> {
    const supply = await this.supplyOf(repository);
    if (!supply.store.place) return {};
    const { commit } = await supply.targetOrLast(target);
    await supply.work(work);
    return { note: (await showBranch(supply.store, branch, work.commit, [commit])) ?? undefined };
  }

  private async checkOut({ board, card, worktree }: Request<"check_out">): Promise<ChoreAnswer> {
    const { PATH, HOME, XDG_CONFIG_HOME } = this.host.env;
    const env = { PATH, HOME, XDG_CONFIG_HOME };
    const path = checkoutPath(this.host.home, { board, card });
    const user = { env, launcher: this.host.confiner.launcherFor(path, { env }, { fetches: true }) };
    const own = await CardCheckout.open(this.host, {
      board,
      card,
      worktree,
      author: "Muster",
      user,
      patience: this.patience,
    });
    await own.catchUp();
    await own.beginTurn();
    return { path: own.checkout.path, ...{ branch: own.target.branch, commit: own.target.commit } };
  }

  private supplyOf(repository: Request<"look">["repository"]): Promise<Supply> {
    return Supply.open(this.host, repository, this.patience);
  }

  private readonly patience: Patience = (work) =>
    this.stopped ? Promise.race([Promise.reject(new Error("The runner is stopping.")), work]) : work;
}
