import { z } from "zod";
import { insertCard, loadCard, newCard, noteOnCard } from "@/lib/cards";
import { loadOpenBoard } from "@/lib/cards/boards";
import { Refusal } from "@/lib/model/errors";
import * as field from "@/lib/model/fields";
import { firstLine } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { type GraphView, graphView, type PlannedCard } from "@/lib/model/views/orchestration";
import { type WriteContext, write } from "@/lib/platform/context";
import { payloadOf } from "@/lib/platform/events";
import { dryRun } from "./graph";
import { asPreview, type GraphCard, insertGraph } from "./insert-graph";
import { rehearse } from "./rehearse";
import { memberBrief, rootBrief, SYNTHESIZER_TASK, VERIFIER_TASK } from "./swarm-briefs";

const worker = z.strictObject({
  assignee: field.name,
  title: field.title,
  body: field.note.optional(),
  skills: newCard.shape.skills,
});

const swarmInput = z.strictObject({
  board: field.boardSlug,
  goal: field.requiredNote,
  // The synthesizer waits for every worker, and for the verifier.
  workers: z
    .array(worker)
    .min(1, "must not be empty")
    .max(LIMITS.parents - 1),
  verifier: field.name,
  synthesizer: field.name,
  ...newCard.pick({ tenant: true, priority: true, created_by: true, repo: true }).shape,
  idempotency_key: field.label.optional().describe("If an unarchived swarm on the board has it, that one is returned"),
  dry_run: dryRun,
});
type SwarmInput = z.output<typeof swarmInput>;

const id = z.string().nullable().describe("Null in a dry run");
const swarmView = z.object({
  root_id: id,
  worker_ids: z.array(z.string()),
  verifier_id: id,
  synthesizer_id: id,
  ...graphView.shape,
});

interface Swarm {
  rootId: string | null;
  graph: GraphView;
}

export const createSwarm = write({
  summary: "Create a swarm: parallel workers, then a verifier, then a synthesizer",
  route: "POST /boards/{board}/swarms",
  access: ["create"],
  input: swarmInput,
  output: swarmView,
  async prepare(scope, input): Promise<Swarm | null> {
    if (!input.dry_run) return null;
    const { rootId, graph } = await rehearse(scope, (ctx) => build(ctx, input));
    return { rootId: graph.cards[0]?.outlook === "exists" ? rootId : null, graph: asPreview(graph) };
  },
  async run(ctx, input, preview) {
    const { rootId, graph } = preview ?? (await build(ctx, input));
    return {
      root_id: rootId,
      worker_ids: graph.cards.slice(0, -2).flatMap((card) => card.id ?? []),
      verifier_id: graph.cards.at(-2)?.id ?? null,
      synthesizer_id: graph.cards.at(-1)?.id ?? null,
      ...graph,
    };
  },
});

async function build(ctx: WriteContext, input: SwarmInput): Promise<Swarm> {
  const { goal, tenant, priority, created_by, idempotency_key } = input;
  const board = await loadOpenBoard(ctx, input.board);
  const earlier =
    idempotency_key &&
    (await ctx.db.card.findFirst({ where: { boardSlug: board.slug, idempotencyKey: idempotency_key } }));
  if (earlier) return { rootId: earlier.id, graph: await recall(ctx, earlier.id) };

  const subject = firstLine(goal, 120);
  const shared = { ...newCard.parse({ title: `Swarm: ${subject}` }), tenant, priority, created_by };
  // The root is a reference card, since a card that was created as done would count as a success that nobody had
  // checked.
  const { card: root } = await insertCard(ctx, board, {
    ...shared,
    body: rootBrief(goal),
    reference: true,
    idempotency_key,
  });
  const member = (key: string, task: string, card: Partial<GraphCard>): GraphCard => ({
    ...shared,
    ...card,
    repo: input.repo,
    key,
    body: memberBrief(task, goal, root.id),
    related: [root.id],
  });
  const workers = input.workers.map((card, index) => member(`worker-${index + 1}`, card.body ?? card.title, card));
  const workerKeys = workers.map((card) => card.key);
  const graph = await insertGraph(ctx, board, [
    ...workers,
    member("verifier", VERIFIER_TASK, {
      title: `Verify: ${subject}`,
      assignee: input.verifier,
      parents: workerKeys,
      verifier: true,
    }),
    // The workers are its parents too, so that it starts with their hand-offs and files.
    member("synthesizer", SYNTHESIZER_TASK, {
      title: `Synthesize: ${subject}`,
      assignee: input.synthesizer,
      parents: ["verifier", ...workerKeys],
    }),
  ]);
  await noteOnCard(ctx, root, {
    event: "swarm_created",
    payload: { cards: graph.cards.flatMap(({ key, id }): [string, string][] => (id === null ? [] : [[key, id]])) },
  });
  return { rootId: root.id, graph };
}

async function recall(ctx: WriteContext, rootId: string): Promise<GraphView> {
  const event = await ctx.db.event.findFirst({
    where: { cardId: (await loadCard(ctx, { id: rootId })).id, kind: "swarm_created" },
  });
  const { cards: members } = payloadOf("swarm_created", event);
  if (!members) {
    throw new Refusal("conflict", `That idempotency key belongs to ${rootId}, which is not a swarm.`, {
      field: "idempotency_key",
    });
  }
  const cards: PlannedCard[] = [];
  for (const [key, id] of members) {
    const { title, assignee, parentLinks } = await ctx.db.card.findUniqueOrThrow({
      where: { id },
      select: { title: true, assignee: true, parentLinks: { where: { kind: "gates" } } },
    });
    cards.push({ key, id, title, assignee, parents: parentLinks.map((link) => link.parentId), outlook: "exists" });
  }
  return { dry_run: false, cards, starts: [], unknown_assignees: [], warnings: [] };
}
