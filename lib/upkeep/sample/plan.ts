import type { z } from "zod";
import type { createCard } from "@/lib/cards";
import { SAMPLE_JOBS } from "@/lib/model/sample";

export const BOARD = {
  name: "Shop operations",
  description: "A sample board. Its cards really run, on small programs that need no model or key.",
};

export const LANES = {
  analyst: { slots: 2, description: "Checks and totals the order export" },
  writer: { slots: 1, description: "Turns figures into reports and notes" },
  developer: { slots: 1, description: "Fixes the shop's code" },
  ops: { slots: 1, description: "Looks after this machine" },
};
export type SampleLane = keyof typeof LANES;

interface PlannedCard {
  /** What the card's children call it. */
  key?: string;
  after?: string;
  lane?: SampleLane;
  /** The order export is attached to it. */
  orders?: true;
  /** It works in the sample's repository, and is left out where there is no git. */
  repository?: true;
  wakeIn?: string;
  card: Omit<z.input<typeof createCard.input>, "board">;
}

const GUIDE = `This board belongs to an invented shop, but the work is real: each lane starts a small program, which reads its card, reports its progress and hands off files.

1. **Watch** the order export being checked. Open a running card to follow its log. The cards that wait for it start by themselves, with its hand-off.
2. **Answer** the card in Blocked. Its worker needs an amount, and starts again with yours.
3. **Review** the sales report. Send it back with "add the top 3 products", read the new draft, then approve it. That releases the note to the team.
4. **Read the diff** of the shipping fix, if this machine has git. Its worker first says that all tests pass. The card's gate runs them, finds that false, and sends it back, so only the real fix reaches review. If a model had the judge role when this board was added, the fix must pass that judge too.
5. **Promote** the card in Triage, if you want it done.

For work of your own, add a lane and assign a card to it:

\`\`\`sh
muster lanes add disk --command 'df -h' --finish-on-exit
muster create "How full are the disks?" --assignee disk
\`\`\`

\`muster sample remove\` takes this board and its lanes away.`;

/** Parents come before their children. */
export const CARDS: readonly PlannedCard[] = [
  { card: { title: "Start here: a two-minute tour of this board", body: GUIDE, reference: true, priority: 3 } },
  {
    key: "clean",
    lane: "analyst",
    orders: true,
    card: {
      ...SAMPLE_JOBS.cleanOrders,
      priority: 2,
    },
  },
  {
    lane: "ops",
    card: {
      ...SAMPLE_JOBS.checkMachine,
    },
  },
  {
    lane: "developer",
    repository: true,
    card: {
      ...SAMPLE_JOBS.fixShipping,
      gates: ["node --test shipping.test.mjs"],
      workspace_kind: "worktree",
      review: true,
      priority: 1,
    },
  },
  {
    key: "totals",
    after: "clean",
    lane: "analyst",
    card: {
      ...SAMPLE_JOBS.totalRevenue,
      priority: 2,
    },
  },
  {
    after: "clean",
    lane: "analyst",
    card: {
      ...SAMPLE_JOBS.largeOrders,
      priority: 1,
    },
  },
  {
    after: "clean",
    lane: "analyst",
    card: {
      ...SAMPLE_JOBS.repeatCustomers,
    },
  },
  {
    key: "report",
    after: "totals",
    lane: "writer",
    card: {
      ...SAMPLE_JOBS.writeReport,
      review: true,
      priority: 2,
    },
  },
  {
    after: "report",
    lane: "writer",
    card: {
      ...SAMPLE_JOBS.draftNote,
      priority: 1,
    },
  },
  {
    after: "clean",
    lane: "analyst",
    card: {
      ...SAMPLE_JOBS.refundRates,
      triage: true,
    },
  },
  {
    lane: "ops",
    wakeIn: "1d",
    card: {
      ...SAMPLE_JOBS.checkMachineAgain,
    },
  },
];
