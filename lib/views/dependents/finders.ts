// For each thing that can be removed: what names it, and what the removal does to that.
import { consequenceOf, storedGates } from "@/lib/cards";
import { policyOf } from "@/lib/cards/boards";
import { LOCAL_HOST } from "@/lib/model/access";
import { parseAddress } from "@/lib/model/addresses";
import type { GateSpec } from "@/lib/model/checks";
import type { Dependent } from "@/lib/model/dependents";
import type { JobSpec } from "@/lib/model/jobs";
import { conversationJson, formJson, repositoryJson } from "@/lib/model/json-columns";
import { UNDER_WAY } from "@/lib/model/repositories";
import { STATUSES } from "@/lib/model/statuses";
import { readSetting } from "@/lib/platform/context";
import type { Board, Conversation } from "@/lib/platform/db";
import { servedBy } from "@/lib/runs/lanes";
import { breaks, type Scene, survives } from "./scene";

const STRANDED = breaks("Waits until it is given to someone else.");

function unlessDone<State extends { status: string }>(state: State | null): State | null {
  return state?.status === "done" ? null : state;
}
const goalOf = (chat: Conversation) => unlessDone(conversationJson.goal.read(chat));
const loopOf = (chat: Conversation) => unlessDone(conversationJson.loop.read(chat));

function addressesOf({ deliver, failure_deliver }: JobSpec): string[] {
  return [...deliver, ...failure_deliver];
}

export async function onGate(scene: Scene, name: string): Promise<Dependent[]> {
  const has = (gates: GateSpec[] = []): boolean => gates.some((gate) => gate.name === name);
  const keeps = survives("Keeps its own copy of the gate.");
  return [
    ...(await scene.repositories(keeps, (repository) => has(repositoryJson.gates.read(repository)))),
    ...(await scene.forms(breaks("Refuses requests until it is edited."), (form) =>
      formJson.gates.read(form).includes(name),
    )),
    ...(await scene.jobs(breaks("Fails each time that it is due."), ({ card }) =>
      card?.gates?.some((text) => text.trim().toLowerCase() === name),
    )),
    ...(await scene.conversations(keeps, (chat) => has(goalOf(chat)?.gates))),
    ...(await scene.cards(keeps, {}, (card) => has(storedGates(card)))),
  ];
}

export async function onLane(scene: Scene, name: string): Promise<Dependent[]> {
  // Other hosts go on serving it, but cannot take the cards whose workspace is on the server.
  if ((await servedBy(scene.ctx, name)).length > 0) {
    const stuck = breaks("Its workspace is on the server, so it waits until it is placed elsewhere.");
    return scene.cards(stuck, { assignee: name }, (card) => card.workspaceHost === LOCAL_HOST);
  }
  const lane = await scene.ctx.db.direct.one("Lane", { name });
  const person = await scene.ctx.db.direct.one("Person", { name, disabledAt: null });
  // Its cards then go to the person of that name, who has been claiming them.
  if (lane?.kind === "manual" && person) return [];
  return [
    ...(await onAssignee(scene, name)),
    ...(await scene.conversations(breaks("Nobody answers it any more."), (chat) => chat.lane === name)),
  ];
}

async function onAssignee(scene: Scene, name: string): Promise<Dependent[]> {
  const unworked = breaks("Its new cards go to a name that nobody works under.");
  const isDefault = (board: Board): boolean => policyOf(board).default_assignee === name;
  return [
    ...scene.boards(unworked, isDefault),
    ...(await scene.forms(unworked, (form) => form.lane === name)),
    ...(await scene.jobs(
      unworked,
      ({ card }, _, board) => card && (card.assignee ? card.assignee === name : isDefault(board)),
    )),
    ...(await scene.jobs(breaks("Nobody answers its prompt."), ({ card, prompt, skills, lane }, _, board) => {
      const asks = !card && (prompt !== null || skills.length > 0);
      return asks && (lane ? lane === name : isDefault(board));
    })),
    ...(await scene.sites(unworked, (site) => site.assignee === name)),
    ...(await scene.cards(breaks("Loses its reviewer, and waits for another."), { reviewer: name })),
    ...(await scene.cards(STRANDED, { assignee: name })),
  ];
}

export async function onPerson(scene: Scene, name: string): Promise<Dependent[]> {
  const person = await scene.ctx.db.direct.one("Person", { name, disabledAt: null });
  if (!person) return [];
  const isLane = (await scene.ctx.db.direct.one("Lane", { name })) !== null;
  const theirInbox = `inbox:${name}`;
  return [
    ...(isLane ? [] : await onAssignee(scene, name)),
    ...(await scene.jobs(breaks("What it sends to their inbox is lost."), (spec) =>
      addressesOf(spec).includes(theirInbox),
    )),
    ...(await scene.jobs(breaks("It runs in their name, and so stops."), (_, job) => job.ownerId === person.id)),
    ...(await scene.conversations(
      breaks("Its goal, heartbeat or loop stops."),
      (chat) => chat.ownerId === person.id && chat.hasLiveLoop,
    )),
    ...(await scene.subscriptions(
      breaks("Sends nothing any more."),
      ({ personId, to }) => personId === person.id || to === theirInbox,
    )),
  ];
}

export async function onTarget(scene: Scene, address: string): Promise<Dependent[]> {
  const leadsHere = (to?: string | null): boolean => Boolean(to) && parseAddress(to ?? "")?.target === address;
  const chats = address === "telegram" ? await scene.ctx.db.direct.all("TelegramChat", { unpairedAt: null }) : [];
  return [
    ...(await scene.jobs(breaks("What it sends there is lost."), (spec) => addressesOf(spec).some(leadsHere))),
    ...(await scene.conversations(
      breaks("No longer answers there."),
      (chat) =>
        chats.some(({ conversationId }) => conversationId === chat.id) ||
        [goalOf(chat), loopOf(chat), conversationJson.heartbeat.read(chat)].some((one) => leadsHere(one?.reply_to)),
    )),
    ...(await scene.subscriptions(breaks("Is deleted."), ({ to }) => leadsHere(to))),
  ];
}

/** Only the judge is waited for. The other roles are asked by someone, who is told when they are vacant. */
export async function onModel(scene: Scene, name: string): Promise<Dependent[]> {
  if ((await readSetting(scene.ctx, "model_roles")).judge !== name) return [];
  const refused = breaks("Its cards need a judge, so new ones are refused.");
  const isJudged = (consequence?: string | null): boolean => (consequence ?? "routine") !== "routine";
  return [
    ...scene.boards(refused, (board) => isJudged(policyOf(board).consequence)),
    ...(await scene.forms(refused, (form) => isJudged(form.consequence))),
    ...(await scene.jobs(
      refused,
      ({ card }) => isJudged(card?.consequence) || (card?.goal_mode && !card.gates?.length),
    )),
    ...(await scene.conversations(
      breaks("Its goal or loop loses its judge."),
      (chat) => goalOf(chat) ?? loopOf(chat)?.until,
    )),
    ...(await scene.cards(
      breaks("Loses its judge."),
      {},
      (card, board) => card.status !== "review" && (card.goalMode || isJudged(consequenceOf(card, board))),
    )),
  ];
}

export async function onRepository(scene: Scene, name: string): Promise<Dependent[]> {
  const homeless = breaks("Its new cards work in it.");
  const unlanded = breaks("Its approved work has not landed.");
  const landings = await scene.ctx.db.direct.all("Landing", { repoName: name, status: [...UNDER_WAY, "open"] }, [
    "cardId",
  ]);
  return [
    ...scene.boards(homeless, (board) => board.defaultRepo === name),
    ...(await scene.forms(homeless, (form) => form.repo === name)),
    ...(await scene.jobs(homeless, ({ card }) => card?.repo === name)),
    ...(await scene.cards(breaks("Works in it."), { repoName: name })),
    ...(await scene.cards(
      unlanded,
      { repoName: name },
      ({ landing }) => landing === "unlanded" || landing === "failed",
      ["done"],
    )),
    ...(await scene.cards(unlanded, { id: landings.map(({ cardId }) => cardId) }, undefined, STATUSES)),
  ];
}

export function onFolder(scene: Scene, name: string): Promise<Dependent[]> {
  return scene.patches(breaks("Cannot be approved any more."), `config:${name}/`);
}

/** Its lanes go with it, and other boards may have come to use them. */
export async function onSample(scene: Scene, slug: string): Promise<Dependent[]> {
  const found: Dependent[] = [];
  for (const { name } of await scene.ctx.db.direct.all("Lane", { sample: true }, ["name"])) {
    found.push(...(await onLane(scene, name)).filter(({ board }) => board !== slug));
  }
  return found;
}
