import { z } from "zod";
import { commit } from "@/lib/model/fields";
import type { App } from "@/lib/platform/context";
import { ForeignAnswer, GitHubApi, GitHubError, nullIfMissing } from "@/lib/review/github";
import type { ForgeAddress } from "./address";

const repository = z.object({ id: z.number(), private: z.boolean() });
const side = z.object({ ref: z.string(), label: z.string().nullish(), sha: z.string(), repo: repository.nullish() });

const pullRequest = z
  .object({
    number: z.int(),
    html_url: z.url({ protocol: /^https?$/ }),
    state: z.string(),
    body: z.string().nullish(),
    draft: z.boolean().nullish(),
    mergeable: z.boolean().nullish(),
    merged_at: z.string().nullish(),
    merge_commit_sha: z.string().nullish(),
    head: side,
    base: side,
  })
  .transform(({ number, html_url: url, state, body, draft, mergeable, head, base, ...merge }) => ({
    ...{ number, url, body: body ?? "", base: base.ref, head: head.sha },
    state: merge.merged_at ? ("merged" as const) : state === "open" ? ("open" as const) : ("closed" as const),
    /** Null for a fork's. Once a branch is deleted, Gitea has its name only in the label. */
    branch: head.repo?.id !== base.repo?.id ? null : head.ref.startsWith("refs/pull/") ? head.label : head.ref,
    isPrivate: base.repo?.private ?? false,
    isDraft: draft ?? false,
    /** Null while GitHub works it out. Gitea says false meanwhile, and for a draft. */
    mergeable: mergeable ?? null,
    mergeCommit: commit.safeParse(merge.merge_commit_sha).data ?? null,
  }));
export type Pull = z.output<typeof pullRequest>;

export const author = z.object({ id: z.number(), login: z.string(), type: z.string().nullish() }).nullish();
export const comment = z.object({ id: z.number(), body: z.string().nullish(), user: author });

/** One repository on GitHub or Gitea. Their APIs are alike, and where they differ the methods say so. */
export class Forge {
  readonly api: GitHubApi;
  readonly path: string;
  readonly isGitea: boolean;

  constructor(
    private readonly app: App,
    private readonly address: ForgeAddress,
    private readonly signal: AbortSignal,
  ) {
    this.api = new GitHubApi(app, signal, address);
    this.path = `/repos/${address.slug}`;
    this.isGitea = address.kind === "gitea";
  }

  /** Asks without the token, which must not reach some other kind of server. */
  async answersAsGitea(): Promise<boolean> {
    const api = new GitHubApi(this.app, this.signal, { ...this.address, token: undefined });
    try {
      await api.get("/version", z.object({ version: z.string() }));
      return true;
    } catch (error) {
      if (error instanceof ForeignAnswer) return false;
      if (!(error instanceof GitHubError) || ![401, 403, 404, 406, 410].includes(error.status ?? 0)) throw error;
      // A Gitea that shows nothing to visitors refuses in these words.
      return /only signed in user/i.test(error.message);
    }
  }

  list<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const page = z
      .array(item)
      .nullable()
      .transform((items) => items ?? []);
    return this.isGitea ? this.api.listByNumber(this.path + path, page) : this.api.list(this.path + path, page);
  }

  get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return this.api.get(this.path + path, schema);
  }

  /** Null if the repository has no such pull request. A repository that cannot be seen is an error. */
  async pull(number: number): Promise<Pull | null> {
    const found = await this.get(`/pulls/${number}`, pullRequest).catch(nullIfMissing);
    if (!found) await this.get("", z.object({}));
    return found;
  }

  /** The pull requests from one branch to another. Gitea cannot filter by the first, so its older closed ones are left out. */
  async pullsOf(branch: string, base: string): Promise<Pull[]> {
    const to = encodeURIComponent(base);
    const from = encodeURIComponent(`${this.address.slug.split("/")[0]}:${branch}`);
    const found = this.isGitea
      ? [
          ...(await this.list(`/pulls?state=open&base_branch=${to}`, pullRequest)),
          ...(await this.get(`/pulls?state=closed&base_branch=${to}&sort=recentupdate&limit=20`, z.array(pullRequest))),
        ]
      : await this.list(`/pulls?state=all&base=${to}&head=${from}`, pullRequest);
    return found.filter((pull) => pull.branch === branch && pull.base === base);
  }

  open(request: { head: string; base: string; title: string; body: string }): Promise<Pull> {
    return this.api.send("POST", `${this.path}/pulls`, this.withoutSecrets(request), pullRequest);
  }

  async close({ number }: Pull): Promise<void> {
    await this.api.send("PATCH", `${this.path}/pulls/${number}`, { state: "closed" }, z.unknown());
  }

  /** The comments that belong to no review. Gitea gives them all at once. */
  comments({ number }: Pull): Promise<z.output<typeof comment>[]> {
    const path = `/issues/${number}/comments`;
    return this.isGitea ? this.get(path, z.array(comment)) : this.list(path, comment);
  }

  async comment({ number }: Pull, body: string): Promise<void> {
    await this.api.send("POST", `${this.path}/issues/${number}/comments`, this.withoutSecrets({ body }), z.unknown());
  }

  async tipOf(branch: string): Promise<string | null> {
    const tip = z.object({ commit: z.object({ sha: commit.optional(), id: commit.optional() }) });
    const found = await this.get(`/branches/${encodeURIComponent(branch)}`, tip).catch(nullIfMissing);
    return found?.commit.sha ?? found?.commit.id ?? null;
  }

  /** The head that was merged. Gitea goes on showing its branch's tip, even after a later push. */
  async mergedHead({ number, head }: Pull): Promise<string> {
    if (!this.isGitea) return head;
    const ref = z.object({ object: z.object({ sha: commit }) });
    const found = await this.get(`/git/refs/pull/${number}/head`, z.union([ref, z.tuple([ref])]));
    return (Array.isArray(found) ? found[0] : found).object.sha;
  }

  async mayWrite(login: string): Promise<boolean> {
    try {
      const path = `/collaborators/${encodeURIComponent(login)}/permission`;
      const found = await this.get(path, z.object({ permission: z.string() })).catch(nullIfMissing);
      return ["write", "admin", "owner"].includes(found?.permission ?? "none");
    } catch (error) {
      // Gitea tells that only to a repository's admins. It tells others who can be assigned to its pull requests.
      if (!this.isGitea || !(error instanceof GitHubError) || error.status !== 403) throw error;
      return (await this.get("/assignees", z.array(author))).some((user) => user?.login === login);
    }
  }

  withoutSecrets<Value>(value: Value): Value {
    return this.app.redactor.with(this.address.token ? [this.address.token] : []).value(value);
  }
}
