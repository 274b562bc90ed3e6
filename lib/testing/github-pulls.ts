import { execFileSync } from "node:child_process";
import { type GitHubReply, page, startGitHubServer } from "./github-server";
import { tempFolder } from "./world";

interface StoredPull {
  number: number;
  title: string;
  body: string;
  head: string;
  base: string;
  state: string;
  /** GitHub keeps a merged pull request's head and commits as they were. */
  merged?: { head: string; commits: string[]; tip: string };
  comments: { id: number; body: string; user: object }[];
  reviews: object[];
  lines: object[];
}

const OWNER = "owner";

/**
 * The GitHub stand-in, with pull requests on the bare repository `remote`. That is public, the token is its owner's, and
 * "ann" may write to it too.
 */
export async function startGitHubWithPulls() {
  const remote = tempFolder();
  const git = (cwd: string, ...args: string[]) => {
    const identity = ["-c", "user.name=GitHub", "-c", "user.email=noreply@example.com"];
    const env = { PATH: process.env.PATH, HOME: remote } as unknown as NodeJS.ProcessEnv;
    return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
  };
  git(remote, "init", "--bare", "--initial-branch=main");
  const pulls: StoredPull[] = [];
  const repo = { id: 1, private: false };
  let ids = 0;
  const tipOf = (branch: string) => git(remote, "rev-parse", branch);
  const commitsOf = ({ base, head, merged }: StoredPull) =>
    merged?.commits ?? git(remote, "rev-list", "--reverse", `${base}..${head}`).split("\n");
  const written = (login: string, body: string) => {
    const user = { id: 5, login, type: login.endsWith("[bot]") ? "Bot" : "User" };
    return { id: ++ids, body, user };
  };

  function isMergeable({ base, head }: StoredPull) {
    try {
      return Boolean(git(remote, "merge-tree", "--write-tree", base, head));
    } catch {
      return false;
    }
  }

  function summary({ number, title, body, state, head, base, merged }: StoredPull) {
    return {
      ...{ number, title, body, state, draft: false, html_url: `https://github.com/acme/widgets/pull/${number}` },
      ...{ merged_at: merged ? "2030-01-07T09:00:00Z" : null, merge_commit_sha: merged?.tip ?? "f".repeat(40) },
      head: { ref: head, label: `acme:${head}`, sha: merged?.head ?? tipOf(head), repo },
      base: { ref: base, label: `acme:${base}`, sha: tipOf(base), repo },
    };
  }

  function commit(sha: string) {
    const [parents = "", date, message] = git(remote, "log", "-1", "--format=%P%x00%aI%x00%B", sha).split("\0");
    const all = parents.split(" ").filter(Boolean);
    return { sha, parents: all.map((one) => ({ sha: one })), commit: { message, author: { date } } };
  }

  function create({ title = "", body = "", head = "", base = "" }: Record<string, string>): GitHubReply {
    if (pulls.some((pull) => pull.state === "open" && pull.head === head && pull.base === base)) {
      const errors = [{ message: `A pull request already exists for acme:${head}.` }];
      return { status: 422, body: { message: "Validation Failed", errors } };
    }
    const lists = { comments: [], reviews: [], lines: [] };
    const pull = { number: pulls.length + 1, title, body, head, base, state: "open", ...lists };
    pulls.push(pull);
    return { status: 201, body: summary(pull) };
  }

  const server = await startGitHubServer((method, url, body) => {
    const ok = (answer: unknown) => ({ status: 200, body: answer });
    const path = decodeURIComponent(url.pathname).replace("/repos/acme/widgets", "");
    const [, area, name = "", list] = /^\/(\w+)\/([^/]+)(?:\/([\w-]+))?$/.exec(path) ?? [];
    if (path === "/pulls") {
      if (method === "POST") return create(body);
      const { state = "open", head, base } = Object.fromEntries(url.searchParams);
      const found = pulls.filter(
        (pull) => [pull.state, "all"].includes(state) && `acme:${pull.head}` === head && pull.base === base,
      );
      return page(url, found.reverse().map(summary));
    }
    if (area === "branches") {
      const required_status_checks = { enforcement_level: "everyone", contexts: ["test"], checks: [] };
      return ok({ commit: { sha: tipOf(name) }, protection: { required_status_checks } });
    }
    if (area === "commits") return list ? undefined : ok(commit(name));
    if (area === "collaborators") return ok({ permission: { [OWNER]: "admin", ann: "write" }[name] ?? "read" });
    const pull = pulls[Number(name) - 1];
    if (!pull) return undefined;
    if (area === "issues" && method === "POST")
      return { status: 201, body: pull.comments[pull.comments.push(written(OWNER, body.body ?? "")) - 1] };
    if (area === "issues") return page(url, pull.comments);
    if (list === "commits") return page(url, commitsOf(pull).map(commit));
    if (list) return page(url, list === "reviews" ? pull.reviews : pull.lines);
    if (method === "PATCH") Object.assign(pull, body);
    return ok({ ...summary(pull), merged: Boolean(pull.merged), mergeable: pull.merged ? null : isMergeable(pull) });
  });

  const numbered = (number: number) => pulls[number - 1] as StoredPull;
  return {
    ...server,
    ...{ remote, pulls, repo, tipOf, create },
    pull: numbered,
    page: `${server.url}/${server.repository}`,
    comment: (number: number, login: string, body: string) => void numbered(number).comments.push(written(login, body)),
    /** `lines` has a comment for the first line of each file that it names. */
    review(number: number, login: string, state: string, body: string, lines: Record<string, string> = {}) {
      const review = { ...written(login, body), state };
      numbered(number).reviews.push(review);
      for (const [path, text] of Object.entries(lines))
        numbered(number).lines.push({ ...written(login, text), path, line: 1, pull_request_review_id: review.id });
    },
    /** Returns the base's new tip. */
    merge(number: number, how: "merge" | "squash" | "rebase" = "merge") {
      const pull = numbered(number);
      const [head, commits, clone] = [tipOf(pull.head), commitsOf(pull), tempFolder()];
      git(clone, "clone", "--branch", pull.base, remote, ".");
      if (how === "rebase") git(clone, "rebase", "--force-rebase", pull.base, head);
      else {
        git(clone, "merge", "--no-commit", how === "squash" ? "--squash" : "--no-ff", head);
        git(clone, "commit", "--message", `${pull.title} (#${number})`);
      }
      git(clone, "push", "origin", `HEAD:${pull.base}`);
      Object.assign(pull, { state: "closed", merged: { head, commits, tip: tipOf(pull.base) } });
      return tipOf(pull.base);
    },
  };
}
