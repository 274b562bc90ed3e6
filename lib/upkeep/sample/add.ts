import { z } from "zod";
import { createCard, judgeIsSet, loadCard, scheduleCard } from "@/lib/cards";
import { discardBlob, receiveUpload, type StagedBlob, storeAttachment } from "@/lib/cards/attachments";
import { createBoard, restoreBoard } from "@/lib/cards/boards";
import { SAMPLE_COMMAND } from "@/lib/model/confinement";
import { type WriteContext, write } from "@/lib/platform/context";
import { addLane } from "@/lib/runs/lanes";
import { ordersCsv } from "./orders";
import { BOARD, CARDS, LANES, type SampleLane } from "./plan";
import { clearSample } from "./remove";
import { discardRepository, makeRepository } from "./repository";

interface Materials {
  orders: StagedBlob;
  repository: string | null;
  used: boolean;
}

export const addSample = write({
  summary: "Add the sample board, with its lanes. If it is there already, nothing changes",
  route: "POST /sample",
  access: ["install"],
  input: z.strictObject({}),
  output: z.object({ board: z.string().describe("Its slug"), added: z.boolean() }),
  prepare: async (ctx): Promise<Materials> => ({
    repository: await makeRepository(ctx.app),
    orders: await receiveUpload({ ...ctx, upload: [Buffer.from(ordersCsv(ctx.app.clock.now()))] }),
    used: false,
  }),
  cleanUp({ orders, repository, used }) {
    discardBlob(orders);
    if (repository && !used) discardRepository(repository);
  },
  async run(ctx, _input, materials) {
    const earlier = await ctx.db.board.findFirst({ where: { sample: true } });
    if (earlier && !earlier.archivedAt) {
      const hasCards = await ctx.db.card.findFirst({ where: { boardSlug: earlier.slug, hiddenAt: null } });
      if (hasCards) return { board: earlier.slug, added: false };
    }
    const board = earlier?.slug ?? (await makeBoard(ctx));
    if (earlier?.archivedAt) await restoreBoard.run(ctx, { board }, undefined);
    // A board that was archived by hand still has its old cards and lanes.
    await clearSample(ctx, board);
    await ctx.db.board.update({ where: { slug: board }, data: { sample: true, pausedAt: null, pauseReason: null } });
    await makeCards(ctx, board, await makeLanes(ctx), materials);
    materials.used = true;
    return { board, added: true };
  },
});

async function makeBoard(ctx: WriteContext): Promise<string> {
  const slug = await freeName("sample", (name) => ctx.db.board.findUnique({ where: { slug: name } }));
  await createBoard.run(ctx, { slug, ...BOARD }, undefined);
  return slug;
}

async function makeLanes(ctx: WriteContext): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  for (const role of Object.keys(LANES) as SampleLane[]) {
    const name = await freeName(
      `sample-${role}`,
      async (wanted) =>
        (await ctx.db.lane.findUnique({ where: { name: wanted } })) ??
        (await ctx.db.person.findUnique({ where: { name: wanted } })),
    );
    await addLane.run(ctx, { name, kind: "command", command: SAMPLE_COMMAND, ...LANES[role] }, undefined);
    await ctx.db.lane.update({ where: { name }, data: { sample: true } });
    names.set(role, name);
  }
  return names;
}

async function makeCards(
  ctx: WriteContext,
  board: string,
  lanes: Map<string, string>,
  { orders, repository }: Materials,
): Promise<void> {
  const ids = new Map<string, string>();
  for (const { key, after, lane, wakeIn, ...planned } of CARDS) {
    if (planned.repository && !repository) continue;
    const place = planned.repository && { workspace_path: repository };
    const judged = planned.repository && (await judgeIsSet(ctx)) && { consequence: "standard" };
    const links = { assignee: lane && lanes.get(lane), parents: after && [ids.get(after)] };
    const { id } = await createCard.run(
      ctx,
      createCard.input.parse({ board, ...planned.card, ...place, ...judged, ...links }),
      undefined,
    );
    if (key) ids.set(key, id);
    if (planned.orders) await storeAttachment(ctx, await loadCard(ctx, { id }), orders, { filename: "orders.csv" });
    if (wakeIn) await scheduleCard.run(ctx, scheduleCard.input.parse({ id, wake_in: wakeIn }), undefined);
  }
}

/** The sample gives way to whatever already has the name that it wants. */
async function freeName(wanted: string, holderOf: (name: string) => Promise<object | null>): Promise<string> {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (!(await holderOf(name))) return name;
  }
}
