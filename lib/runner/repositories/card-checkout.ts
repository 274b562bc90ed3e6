import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { type Redactor, TOKENS } from "@/lib/model/redact";
import type { ParentCommit, WorktreeView } from "@/lib/model/views/git-work";
import type { Confiner, Sandbox } from "@/lib/platform/confinement";
import type { Home } from "@/lib/platform/system/home";
import {
  abandonRebase,
  applyRevert,
  Checkout,
  catchUp,
  copyObjects,
  type Footing,
  factsOf,
  type GitUser,
  gitIn,
  handOverConflict,
  hasCommittedSecret,
  innerWorktree,
  ownerOf,
  Place,
  RepositoryProblem,
  restartAt,
  showTarget,
  startingPoint,
  type Target,
  takeOutWithdrawn,
} from "@/lib/platform/workspaces";
import type { RunnerHost } from "../host";
import { admitStore } from "../run-sandbox";
import { type Patience, Supply } from "./supply";

export interface CheckoutRequest {
  board: string;
  card: string;
  worktree: WorktreeView;
  author: string;
  user: GitUser;
  patience?: Patience;
  secrets?: Redactor;
  sandbox?: Sandbox;
}

export function checkoutPath(home: Home, { board, card }: { board: string; card: string }): string {
  return join(home.checkouts, board, card);
}

/** A card's checkout on this host, with what it is measured against: its target and its parents' work. */
export class CardCheckout {
  parents: ParentCommit[] = [];
  private readonly notes: string[] = [];
  /** No worker has been in it yet. */
  private isFresh = false;

  private constructor(
    private readonly card: string,
    private readonly confiner: Confiner,
    readonly supply: Supply,
    readonly checkout: Checkout,
    public target: Target,
    public worktree: WorktreeView,
    private readonly secrets: Redactor,
  ) {}

  /** Makes the checkout, or reopens it as it was left. */
  static async open(host: RunnerHost, request: CheckoutRequest): Promise<CardCheckout> {
    const { card, author, user } = request;
    const worktree = request.worktree.repository ? request.worktree : await identify(host, card, request.worktree);
    if (!worktree.repository) throw new RepositoryProblem(`${worktree.repo} is not a git repository.`);
    const supply = await Supply.open(host, worktree.repository, request.patience);
    if (request.sandbox) admitStore(request.sandbox, supply.store);
    const path = checkoutPath(host.home, request);
    const found = await (existsSync(path) ? supply.targetOrLast(worktree.target) : supply.target(worktree.target));
    const heir = found.isStale && !worktree.under_review && (await supply.heirOf(found.branch, worktree.usual_target));
    const { note, ...target } = heir || found;
    // Hand-offs move the card's branch, and only a landing may move the target.
    const branch = worktree.branch === target.branch ? `wt/${card}` : worktree.branch;
    const checkout = new Checkout(supply.store, path, { branch, target: target.branch, author, user });
    const opened = new CardCheckout(card, host.confiner, supply, checkout, target, worktree, request.secrets ?? TOKENS);
    opened.tell(note);
    await opened.takeParents();
    opened.isFresh = !(await opened.restore());
    if (!opened.isFresh) await opened.takeLastHandoff();
    if (heir) await checkout.git.run("config", "muster.target", heir.branch);
    return opened;
  }

  get footing(): Footing {
    const { target, parents, secrets, checkout } = this;
    const { taken } = checkout.receipt;
    const inherited = taken && checkout.branch !== `wt/${this.card}` ? [taken] : [];
    const { withdrawn, barred } = this.worktree;
    return { target, parents, withdrawn, barred, secrets, inherited };
  }

  /** What the worker has not been told yet. */
  takeNotes(): string[] {
    return this.notes.splice(0);
  }

  tell(note: string | null | undefined): void {
    if (note) this.notes.push(note);
  }

  /** Makes the checkout if it is gone, and mends it if it is broken. False if it had to be made. */
  async restore(): Promise<boolean> {
    const { checkout, target } = this;
    const existed = checkout.exists;
    if (!existed) await this.create();
    else if (await checkout.repair((await checkout.store.recall("cards", this.card)) ?? target.commit))
      this.tell("The workspace's `.git` was gone or broken, and has been made again. Its files are as they were.");
    await checkout.finishMove();
    await showTarget(checkout, target);
    return existed;
  }

  /** Before a run's first turn: takes in the target and the parents' work, as far as they merge. */
  async catchUp(): Promise<void> {
    const { checkout, worktree, supply } = this;
    if (worktree.under_review) return;
    this.tell(await abandonRebase(checkout));
    if (worktree.to_merge) await supply.commit(worktree.to_merge);
    if (!this.isFresh && (await hasCommittedSecret(checkout, this.footing))) return;
    this.tell(await takeOutWithdrawn(checkout, this.footing));
    const { branch, commit } = this.target;
    // A landing that found a conflict has said so already.
    if (!(await catchUp(checkout, this.parents, this.target)) && !worktree.to_merge)
      this.tell(
        `${branch} has moved on, and does not merge cleanly with your work. To have its changes, commit, run \`git merge ${commit}\`, and resolve the conflicts.`,
      );
    const head = await checkout.git.run("rev-parse", "HEAD");
    await checkout.save(head, this.target.commit);
    await checkout.store.remember("cards", this.card, head);
  }

  async beginTurn(): Promise<void> {
    await this.checkout.finishMove();
    if (this.worktree.under_review) return;
    const hasWorkToMerge = this.parents.length + this.worktree.withdrawn.length > 0;
    if (hasWorkToMerge && (await hasCommittedSecret(this.checkout, this.footing))) return;
    this.tell(await takeOutWithdrawn(this.checkout, this.footing));
    this.tell(await handOverConflict(this.checkout, this.parents, this.target));
  }

  /** Before a hand-off is frozen, since the target and the card's parents may have changed while its worker ran. */
  async refresh(worktree: WorktreeView | null): Promise<void> {
    const { note, ...target } = await this.supply.targetOrLast(this.target.branch);
    this.tell(note);
    this.target = target;
    this.worktree = worktree ?? this.worktree;
    await this.takeParents();
  }

  /** A card that comes back from another host finds its checkout as it left it, without what it has handed off since. */
  private async takeLastHandoff(): Promise<void> {
    const { checkout, supply } = this;
    const { last } = this.worktree;
    if (!last || last.host === supply.store.brief.host || checkout.receipt.taken === last.commit) return;
    await supply.work(last);
    if (!(await checkout.git.contains("HEAD", last.commit))) {
      const left = await restartAt(checkout, last.commit);
      await supply.store.remember("cards", this.card, last.commit);
      this.tell(`The workspace is now at the hand-off made on ${last.host}. What it held is in the commit ${left}.`);
    }
    checkout.note({ taken: last.commit });
  }

  private async takeParents(): Promise<void> {
    const { store } = this.supply;
    const parents: ParentCommit[] = [];
    for (const parent of this.worktree.parents) {
      const { landed_as: landed } = parent;
      // If the target has since been set back, the parent's work has to come from its own commit again.
      const isOnTarget = landed !== null && (await store.git.contains(this.target.commit, landed));
      if (!isOnTarget) await this.supply.work(parent);
      parents.push(isOnTarget ? parent : { ...parent, landed_as: null });
    }
    this.parents = parents;
  }

  private async create(): Promise<void> {
    const { checkout, worktree, supply, card } = this;
    const { store } = supply;
    if (await this.moveIn()) return;
    const own = await this.ownWork();
    const start =
      own !== null && worktree.under_review ? own : await startingPoint(store, own, this.parents, this.target);
    const revert = own === null ? worktree.revert : null;
    if (revert && !((await supply.commit(revert.to)) && (await supply.commit(revert.from))))
      throw new RepositoryProblem(
        `The commit ${revert.to.slice(0, 12)}, which is to be reverted, is on no host that answers.`,
      );
    await store.fillLfs(start, null);
    for (const note of await checkout.create(start)) this.tell(note);
    if (revert) await applyRevert(checkout, { from: await this.beforeOwnChange(revert), to: revert.to });
    checkout.note(own === null ? { start } : { taken: own });
    await checkout.markKept("start", start);
    await store.remember("cards", card, start);
  }

  /** Parents whose work came along have landed in their own right, so a revert leaves it in. */
  private async beforeOwnChange({ from, keep }: NonNullable<WorktreeView["revert"]>): Promise<string> {
    let before = from;
    for (const commit of keep) {
      if (!(await this.supply.commit(commit))) continue;
      const merged = await this.supply.store.merge(before, commit, "Muster", "Keep the work of a parent");
      if (typeof merged === "string") before = merged;
    }
    return before;
  }

  /** The card's last hand-off, wherever it was made, or else the tip of a branch that has its name. */
  private async ownWork(): Promise<string | null> {
    const { checkout, worktree, supply } = this;
    if (worktree.last) {
      await supply.work(worktree.last);
      return worktree.last.commit;
    }
    if (checkout.branch !== `wt/${this.card}`) return supply.existing(checkout.branch);
    const tip = (await supply.store.place?.git.commitAt(`refs/heads/${checkout.branch}`)) ?? null;
    if (tip !== null) await supply.store.takeFromPlace([tip]);
    return tip;
  }

  /** Takes over the files and commits of a folder in which the card worked before checkouts were where they now are. */
  private async moveIn(): Promise<boolean> {
    const { checkout, card } = this;
    const { place, git: stored } = checkout.store;
    const inner = innerWorktree(place, card);
    const { earlier_path: recorded } = this.worktree;
    const isCheckout =
      recorded?.endsWith(`/${card}`) && lstatSync(join(recorded, ".git"), { throwIfNoEntry: false })?.isDirectory();
    const earlier = isCheckout ? recorded : inner;
    // A worktree that was left in the repository is older than any hand-off that was made elsewhere.
    if (!earlier || (earlier !== recorded && this.worktree.last)) return false;
    const owner = ownerOf(earlier, { PATH: stored.user.env.PATH });
    const git = gitIn(earlier, isCheckout ? { ...owner, launcher: this.confiner.launcherFor(earlier, owner) } : owner);
    const head = await git.commitAt("HEAD");
    if (head === null) return false;
    await copyObjects(git, stored, [head]);
    await checkout.store.fillLfs(head, null);
    for (const note of await checkout.create(head, earlier)) this.tell(note);
    await checkout.store.remember("cards", card, head);
    // A worktree that Hermes made is not Muster's to remove.
    if (earlier === inner && earlier === recorded) await place?.git.attempt("worktree", "remove", "--force", earlier);
    this.tell(`The workspace has moved here from ${earlier}, with its files and commits.`);
    return true;
  }
}

/** Asks the server which repository lies at the path that a card gave. */
async function identify(host: RunnerHost, card: string, given: WorktreeView): Promise<WorktreeView> {
  let problem: RepositoryProblem | undefined;
  const facts = await Place.open(given.repo, host)
    .then(async (place) => factsOf(place.git, place, "HEAD", await place.currentBranch()))
    .catch((error: unknown) => {
      if (!(error instanceof RepositoryProblem)) throw error;
      problem = error;
      return null;
    });
  const { worktree } = await host.client.call("runner.findRepository", { card, facts });
  if (!worktree) throw problem ?? new RepositoryProblem(`${given.repo} is not a git repository.`);
  // The path may be another worktree of the repository than its place is, on a branch of its own.
  return { ...worktree, target: worktree.target ?? facts?.branch ?? null };
}
