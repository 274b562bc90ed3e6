import { z } from "zod";
import { checkRuns } from "@/lib/review/github";
import { codeSpan } from "../line-comments";
import { author, comment, type Forge, type Pull } from "./forge";
import { isMarked } from "./words";

/** A check that was cancelled, or that waits for someone's permission, says nothing about the work. */
const FAILURES = ["failure", "error", "timed_out", "startup_failure"];
const ASKS_FOR_CHANGES = ["CHANGES_REQUESTED", "REQUEST_CHANGES"];
const ONLY_COMMENTS = ["COMMENTED", "COMMENT"];

/** Something that the maker is told once. */
export interface Feedback {
  key: string;
  /** Markdown, in Muster's own words. */
  heading: string;
  /** What someone else wrote. */
  text: string;
}

type Remark = Feedback & { login: string | undefined };

const line = z.number().nullish();
const review = comment.extend({ state: z.string(), dismissed: z.boolean().nullish(), comments_count: line });
const lineComment = comment.extend({
  ...{ path: z.string(), pull_request_review_id: line, resolver: author },
  ...{ line, original_line: line, position: line, original_position: line },
});
const status = z.object({
  id: z.number(),
  context: z.string(),
  /** Gitea's name for `state`. */
  status: z.string().optional(),
  state: z.string().optional(),
  description: z.string().nullish(),
  target_url: z.string().nullish(),
});

/** The checks that have failed on a commit, and have not been run again since. */
export async function failedChecks(forge: Forge, commit: string): Promise<Feedback[]> {
  const runs = forge.isGitea ? [] : await checkRuns(forge.api, forge.path, commit);
  const statuses = (await forge.list(`/commits/${commit}/statuses`, status)).sort((a, b) => a.id - b.id);
  const latest = new Map(statuses.map((one) => [one.context, one]));
  const reports = [
    ...runs.map(({ id, name, word, said, url, appId }) => ({ source: `app ${appId}`, id, name, word, said, url })),
    ...[...latest.values()].map(({ id, context: name, description: said, target_url: url, ...result }) => ({
      ...{ source: "status", id, name, said, url },
      word: result.state ?? result.status ?? "",
    })),
  ];
  return reports
    .filter(({ word }) => FAILURES.includes(word))
    .map(({ source, id, name, word, said, url }) => ({
      // Gitea numbers the statuses of each commit from 1.
      key: `${source} ${id} on ${commit}`,
      heading: `The check ${codeSpan(name)} ended in ${codeSpan(word)}`,
      text: [url, said].filter(Boolean).join("\n\n"),
    }));
}

/** What people have said that is not in `seen`. On a public repository anyone can comment, so only writers are heard. */
export async function newRemarks(
  forge: Forge,
  pull: Pull,
  seen: Set<string>,
): Promise<{ heard: Feedback[]; ignored: Feedback[] }> {
  const all = [...(await reviewRemarks(forge, pull)), ...(await plainRemarks(forge, pull))];
  const remarks = all.filter(({ key }) => !seen.has(key));
  const trusted = new Set<string | undefined>();
  for (const login of new Set(remarks.map((remark) => remark.login))) {
    if (pull.isPrivate || (login !== undefined && (await forge.mayWrite(login)))) trusted.add(login);
  }
  return {
    heard: remarks.filter(({ login }) => trusted.has(login)),
    ignored: remarks.filter(({ login }) => !trusted.has(login)),
  };
}

async function reviewRemarks(forge: Forge, { number }: Pull): Promise<Remark[]> {
  // A reviewer's unsent draft shows to their own token, which may be Muster's.
  const reviews = (await forge.list(`/pulls/${number}/reviews`, review)).filter(({ state }) => state !== "PENDING");
  const onLines = forge.isGitea ? [] : await forge.list(`/pulls/${number}/comments`, lineComment);
  for (const { id } of forge.isGitea ? reviews.filter((one) => one.comments_count) : [])
    onLines.push(...(await forge.get(`/pulls/${number}/reviews/${id}/comments`, z.array(lineComment))));
  const sent = new Set<number | null | undefined>([null, undefined, ...reviews.map(({ id }) => id)]);

  const verdicts = reviews.flatMap((one) => {
    if (one.dismissed) return [];
    if (ASKS_FOR_CHANGES.includes(one.state)) return [remark("review", one, "requested changes")];
    return ONLY_COMMENTS.includes(one.state) && one.body?.trim() ? [remark("review", one, "reviewed it")] : [];
  });
  const notes = onLines
    .filter((one) => sent.has(one.pull_request_review_id) && !one.resolver)
    .map((one) => {
      // GitHub's position counts the lines of the diff, and Gitea's those of the file.
      const at = forge.isGitea ? one.position || one.original_position : (one.line ?? one.original_line);
      return remark("line", one, `commented on ${codeSpan(at ? `${one.path}:${at}` : one.path)}`);
    });
  return [...verdicts, ...notes];
}

/** A bot that reports on every push would send the card back without end. Gitea's own accounts have negative ids. */
async function plainRemarks(forge: Forge, pull: Pull): Promise<Remark[]> {
  return (await forge.comments(pull))
    .filter(({ body, user }) => body?.trim() && !isMarked(body) && user?.type !== "Bot" && (user?.id ?? 0) >= 0)
    .map((one) => remark("comment", one, "commented"));
}

function remark(kind: string, { id, body, user }: z.output<typeof comment>, did: string): Remark {
  const login = user?.login;
  return { key: `${kind} ${id}`, login, heading: `${login ? codeSpan(login) : "Someone"} ${did}`, text: body ?? "" };
}
