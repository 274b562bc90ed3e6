import { createReadStream, renameSync, statSync } from "node:fs";
import { z } from "zod";
import { discardBlob, receiveUpload } from "@/lib/cards/attachments";
import { askChore, awaitChore, briefFor, dropChores, noteFacts, transitPath } from "@/lib/cards/repositories";
import { LOCAL_HOST } from "@/lib/model/access";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { choreJson } from "@/lib/model/json-columns";
import { choreAnswer } from "@/lib/model/views/git-work";
import { type Context, inReadTransaction, read, task, write } from "@/lib/platform/context";
import type { Chore } from "@/lib/platform/db";
import { appendEvent } from "@/lib/platform/events";
import { PARCEL_LIMIT, worksOn } from "./repositories";

/** Shorter than the silence after which a host takes a request for lost. */
const WAIT_MS = 1000;
const MOST_HAVES = 500;

const choreRef = z.strictObject({ chore_id: field.rowId });

export const askCommits = write({
  summary: "Ask another host for a commit, or for the newest state of a branch",
  route: "POST /runners/chores",
  access: ["supervise"],
  input: z.strictObject({
    repo: field.label.describe("Its key, since naming it while a card runs changes its name"),
    from: field.label.describe("The host that has it"),
    branch: field.label.nullable(),
    commit: field.commit.nullable(),
    haves: z.array(field.commit).max(MOST_HAVES).describe("Commits that need not be sent"),
  }),
  output: choreRef,
  async run(ctx, { repo, from, ...wanted }) {
    const repository = await ctx.db.direct.one("Repository", { key: repo });
    if (!repository || !(await worksOn(ctx, repository)))
      throw new Refusal("not_found", `This host works on no repository with the key "${repo}".`);
    const request = { kind: "send", repository: await briefFor(ctx, repository, from), ...wanted } as const;
    return { chore_id: await askChore(ctx, from, request) };
  },
});

export const followChore = task({
  summary: "Wait a moment for another host's answer",
  route: "GET /runners/chores/{chore_id}",
  access: ["supervise"],
  input: choreRef,
  output: z.object({ answer: choreAnswer.nullable(), absent: z.boolean().describe("That host does not answer") }),
  async run(outer, { chore_id: id }) {
    await inReadTransaction(outer, (ctx) => loadChore(ctx, id, "askedBy"));
    const answer = await awaitChore(outer, id, WAIT_MS);
    return answer === "absent" ? { answer: null, absent: true } : { answer, absent: false };
  },
});

export const sendParcel = write({
  summary: "Send the commits that another host asked for",
  route: "POST /runners/chores/{chore_id}/parcel",
  access: ["supervise"],
  upload: true,
  uploadLimit: PARCEL_LIMIT,
  input: choreRef,
  output: z.object({}),
  prepare: (ctx) => receiveUpload(ctx, PARCEL_LIMIT),
  cleanUp: discardBlob,
  async run(ctx, { chore_id: id }, blob) {
    const { doneAt } = await loadChore(ctx, id, "host");
    if (!doneAt) renameSync(blob.path, transitPath(ctx.app.home, id));
    return {};
  },
});

export const takeParcel = read({
  summary: "Download the commits that this host asked for",
  route: "GET /runners/chores/{chore_id}/parcel",
  access: ["supervise"],
  input: choreRef,
  output: choreRef,
  async run(ctx, ref) {
    const chore = await loadChore(ctx, ref.chore_id, "askedBy");
    if (!choreJson.answer.read(chore)?.has_parcel) throw new Refusal("conflict", "No commits have been sent.");
    return ref;
  },
  download({ home }, { chore_id: id }) {
    const path = transitPath(home, id);
    const { size } = statSync(path);
    return { filename: `${id}.tar`, contentType: "application/x-tar", size, content: createReadStream(path) };
  },
});

export const answerChore = write({
  summary: "Say what came of a piece of git work that this host was asked for",
  route: "POST /runners/chores/{chore_id}",
  access: ["supervise"],
  input: choreRef.extend(choreAnswer.shape),
  output: z.object({}),
  async run(ctx, { chore_id: id, ...answer }) {
    const chore = await loadChore(ctx, id, "host");
    if (chore.doneAt) return {};
    const { host } = chore;
    await ctx.db.direct.update("Chore", { id }, { answer: choreJson.answer.write(answer), doneAt: ctx.now });
    await appendEvent(ctx, { kind: "chore_done", payload: { host } });
    const request = choreJson.request.read(chore);
    if (request.kind === "check_out" || request.kind === "publish") return {};
    const { key, location } = request.repository;
    const repository = await ctx.db.direct.one("Repository", { key });
    // The place may have been changed or removed since the host was asked.
    const place = repository && location !== null && { repoName: repository.name, host, location };
    if (!place || !(await ctx.db.direct.has("Place", place))) return {};
    if (answer.facts) await noteFacts(ctx, repository, host, answer.facts);
    // A branch or a way to land that was only tried, and refused, is no fault of the place's.
    const { home, method } = await briefFor(ctx, repository, host);
    const isAsStored = home === request.repository.home && method === request.repository.method;
    if (answer.problem && request.kind === "look" && isAsStored && request.branch === repository.branch)
      await ctx.db.direct.update("Place", place, { problem: answer.problem, checkedAt: ctx.now });
    return {};
  },
});

export const forgetChore = write({
  summary: "Say that this host no longer waits for what it asked for",
  route: "DELETE /runners/chores/{chore_id}",
  access: ["supervise"],
  input: choreRef,
  output: z.object({}),
  async run(ctx, { chore_id: id }) {
    await dropChores(ctx, { id, askedBy: ctx.actor.host ?? LOCAL_HOST });
    return {};
  },
});

async function loadChore(ctx: Context, id: number, side: "host" | "askedBy"): Promise<Chore> {
  const chore = await ctx.db.direct.one("Chore", { id, [side]: ctx.actor.host ?? LOCAL_HOST });
  if (!chore) throw new Refusal("not_found", `This host has no part in chore ${id}.`);
  return chore;
}
