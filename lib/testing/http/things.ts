import { onTestFinished } from "vitest";
import type { Input } from "@/lib/api/operations";
import { ROLES, type Role } from "@/lib/model/access";
import { page, serveSite } from "@/lib/testing/doc-watch/site";
import { createHermesHome } from "@/lib/testing/hermes-import/home";
import { scriptedHost } from "@/lib/testing/hosts";
import { startModelServer } from "@/lib/testing/model-server";
import { put, SKILL } from "@/lib/testing/patches/learning";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach } from "@/lib/testing/staging";
import { tempFolder, type World } from "@/lib/testing/world";
import { tokenOfLink } from "./callers";

/** Fits the test of a connection, the question that specifies a card, and the one that splits it. */
const PLAN = { json: { ok: true, title: "Sharper", body: "It works.", tasks: [{ title: "One" }, { title: "Two" }] } };
export const PASSWORD = "a long password";

/** One of everything that all boards share. Whatever Muster calls out to is on loopback. */
export async function makeShared(world: World) {
  const { owner, app } = world;
  const [model, site] = [await startModelServer(), await serveSite()];
  onTestFinished(model.close);
  onTestFinished(site.close);
  model.reply(...Array(1000).fill(PLAN));
  const folder = tempFolder();
  const hermes = createHermesHome();
  hermes.board().card("t_1");
  put(app.home.path("skills", "deploy", "SKILL.md"), SKILL);
  put(app.home.path("plugins", "fresh.mjs"), "export default {};\n");

  const people = {} as Record<Role, Awaited<ReturnType<World["person"]>>>;
  for (const role of ROLES) people[role] = await world.person(role, role);
  const author = await world.person("author", "admin");
  await author.call("me.update", { password: PASSWORD });
  await owner.call("fleet.update", { slots: 50 });
  await owner.call("network.update", { add: [site.host] });
  await owner.call("models.add", { name: "planner", model_id: "m", base_url: model.url });
  await owner.call("gates.add", { name: "tests", command: "true" });
  await owner.call("patchFolders.add", { name: "app", path: folder });
  await owner.call("targets.add", { address: "file:log", location: `${folder}/notices.log`, shared: true });
  await owner.call("targets.add", { address: "telegram", location: site.origin, variable: "BOT_TOKEN" });
  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await owner.call("lanes.add", { name: "idle", command: "true" });
  await owner.call("lanes.add", { name: "agent", kind: "acp", command: "true", slots: 20 });
  await owner.call("lanes.add", { name: "lead", command: "true", roles: ["orchestrator"], slots: 5 });
  await owner.call("lanes.add", { name: "critic", command: "true", roles: ["reviewer"], slots: 5 });
  const skill = await owner.call("skills.load", { name: "deploy" });
  await app.database.write(async (db) => {
    const { id: personId } = await db.person.findUniqueOrThrow({ where: { name: "author" } });
    await db.telegramChat.create({ data: { id: "7", userId: "7", label: "A", personId, pairedAt: app.clock.now() } });
    // These are rows, since no scripted runner looks at a place.
    await db.repository.create({
      data: { name: "site", key: "site", named: true, homeHost: "local", createdAt: app.clock.now() },
    });
    await db.place.createMany({ data: ["local", "far"].map((host) => ({ repoName: "site", host, location: folder })) });
  });
  const archive: Uint8Array[] = [];
  for await (const chunk of (await owner.download("boards.export", { board: "default" })).content) archive.push(chunk);

  return {
    people,
    author,
    folder,
    site,
    skill,
    modelUrl: model.url,
    hermesHome: hermes.root,
    archive: Buffer.concat(archive),
    link: tokenOfLink((await owner.call("users.link", { name: "author" })).sign_in_url),
    tokenId: (await author.call("tokens.create", {})).id,
    runner: await scriptedRunner(world),
    host: await scriptedHost(world, "far"),
  };
}

/** A new board with one of everything, all made by `author`. Its cards' text holds `tenant`, and the rest `board`. */
export async function makeThings(
  world: World,
  shared: Awaited<ReturnType<typeof makeShared>>,
  board: string,
  tenant: string,
) {
  const { author, runner, host, site, people } = shared;
  const [ofCard, ofBoard] = [`Words of ${tenant}`, `Words of ${board}`];
  await author.call("boards.create", { slug: board, description: ofBoard });
  await author.call("boards.update", { board, policy: { consequence: "routine" } });
  const card = async (input: Partial<Input<"cards.create">> = {}) =>
    (await world.card({ board, tenant, title: ofCard, body: ofCard, ...input }, author)).id;
  const after = async (name: "cards.complete" | "cards.requestReview" | "cards.archive", input = {}) => {
    const id = await card();
    await author.call(name, { id, ...input });
    return id;
  };
  const start = async (by = runner) => {
    const run = await by.next();
    return { ...(await run.turn()), ...run.ref, id: run.cardId };
  };
  const work = async (assignee: string, by = runner, input = {}) => {
    await card({ assignee, ...input });
    return start(by);
  };
  const errand = async () => {
    const { runner_id, client } = runner;
    const [{ run_id }] = (await client.call("runner.claim", { runner_id, errands: true })).assignments;
    const turn = await client.call("runner.beginTurn", { runner_id, run_id, workspace: "/work", inputs: "/inputs" });
    return { ...turn, runner_id, run_id };
  };
  const ask = async ({ runner_id, run_id }: { runner_id: string; run_id: number }) =>
    (await runner.client.call("runner.ask", { runner_id, run_id, title: ofCard, detail: ofCard })).ask_id;
  const job = async (input: Partial<Input<"jobs.create">> = {}) => {
    const spec = { name: ofBoard, schedule: "every 1h", prompt: ofBoard, lane: "agent", confirm: true };
    return (await author.call("jobs.create", { board, ...spec, ...input })).id;
  };
  const propose = (note: string) =>
    author.call("patches.propose", { board, tenant, target: `memory:${note}`, content: ofCard, reason: ofCard });

  const ready = await card({ assignee: "desk" });
  const { id: comment } = await people.member.call("cards.comment", { id: ready, body: ofCard });
  await author.call("cards.comment", { id: ready, body: `@member ${ofCard}` });
  const [worker, lead, remote] = [await work("agent"), await work("lead"), await work("build", host)];
  await runner.client.call("runner.appendLog", { runner_id: worker.runner_id, run_id: worker.run_id, text: ofCard });
  await after("cards.requestReview", { reviewer: "critic" });
  const critic = await start();
  const finished = await card();
  const ended = await world.claim(finished, author);
  await ended.call("cards.complete", { id: finished, summary: ofCard });
  const running = await card({ goal_mode: true });
  await world.claim(running, author);
  await author.call("intents.begin", { id: running, key: "begun" });
  const review = await after("cards.requestReview", { summary: ofCard });
  const gated = await work("lead", runner, { gates: ["tests"], review: true });
  const gatedRun = { runner_id: gated.runner_id, run_id: gated.run_id };
  const passed = { name: "tests", command: "true", exit_code: 0, timed_out: false, duration_ms: 1, output: "" };
  await gated.call("cards.complete", { id: gated.id, summary: ofCard });
  await runner.client.call("runner.beginChecks", gatedRun);
  await runner.client.call("runner.settle", { ...gatedRun, artifacts: [], gates: [passed] });
  await runner.client.call("runner.release", gatedRun);

  const [busyJob, pausedJob] = [await job(), await job({ name: `${ofBoard}, paused` })];
  await author.call("jobs.pause", { job: pausedJob });
  await author.call("jobs.run", { job: busyJob });
  const jobRun = await errand();
  const { id: conversation } = await author.call("conversations.create", { board, lane: "agent", title: ofBoard });
  await author.call("conversations.send", { conversation, text: ofBoard });
  const chatRun = await errand();

  const url = `${site.origin}/${board}/`;
  site.files[`/${board}/`] = page(`<p>${ofBoard}</p>`);
  site.files[`/${board}-next/`] = page(`<p>${ofBoard}</p>`);
  const { scan } = await author.call("docs.scan", { board, url, assignee: "desk" });
  await author.call("docs.work", { scan: scan.id });
  const waitingScan = await author.call("docs.scan", { board, url: `${site.origin}/${board}-next/` });

  const [patch, applied] = [await propose("open"), await propose("applied")];
  await people.admin.call("patches.approve", { patch: applied.id, hash: applied.hash });
  await author.call("forms.add", { name: `${board}-form`, board, title: ofBoard });
  await author.call("subscriptions.add", { id: ready, to: "file:log" });
  for (const person of Object.values(people)) await person.call("views.save", { board, name: "Mine" });
  const notices = await world.app.database.write(async (db) => {
    const { id: personId } = await db.person.findUniqueOrThrow({ where: { name: "member" } });
    const both = { kind: "notice", title: ofBoard, boardSlug: board, createdAt: world.clock.now() };
    const sent = { to: "file:log", queue: "file:log", messageId: board, text: ofBoard, state: "failed" };
    return {
      entry: (await db.attention.create({ data: { ...both, role: "member", personId, openKey: `notice:${board}` } }))
        .id,
      delivery: (
        await db.delivery.create({ data: { ...both, ...sent, nextAt: both.createdAt, expiresAt: both.createdAt } })
      ).id,
    };
  });

  return {
    shared,
    board,
    tenant,
    ready,
    spare: await card(),
    child: await card({ parents: [ready] }),
    triage: await card({ triage: true }),
    blocked: await card({ initial_status: "blocked", block_reason: ofCard }),
    running,
    review,
    lowRisk: { id: gated.id, hash: (await world.show(gated.id)).handoffs[0].hash },
    done: await after("cards.complete", { summary: ofCard }),
    archived: await after("cards.archive"),
    inbound: (await author.call("inbound.send", { message_id: board, board, tenant, text: ofCard })).id,
    comment,
    attachment: (await attach(author, ready, "notes.txt", ofCard)).id,
    proposal: (await author.call("cards.specify", { id: await card({ triage: true }) })).proposal.id,
    worker,
    lead,
    critic,
    remote,
    ended,
    jobRun,
    chatRun,
    ask: await ask(worker),
    jobAsk: await ask(jobRun),
    job: busyJob,
    pausedJob,
    idleJob: await job({ name: `${ofBoard}, idle` }),
    draftJob: await job({ name: `${ofBoard}, drafted`, confirm: false }),
    conversation,
    form: `${board}-form`,
    site: waitingScan.id,
    scan: waitingScan.scan.id,
    page: (await author.call("docs.held", { board })).items[0].id,
    patch,
    applied: applied.id,
    ...notices,
  };
}

export type Things = Awaited<ReturnType<typeof makeThings>>;
