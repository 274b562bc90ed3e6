/** What the sample's cards ask for. Its worker knows a job by its title or, if that was edited, by its body. */
export const SAMPLE_JOBS = {
  cleanOrders: {
    title: "Check last quarter's order export for bad rows",
    body: "The export is attached. Drop repeated orders and rows without an amount, and hand on a clean copy.",
  },
  checkMachine: {
    title: "Check disk, memory and load on the server",
    body: "Take a few readings, and say whether there is room for more workers.",
  },
  fixShipping: {
    title: "Fix free shipping for orders of $50 or more",
    body: "Customers are charged for shipping that should be free. The tests in `shipping.test.mjs` must pass.",
  },
  totalRevenue: {
    title: "Total the revenue by region, product and month",
    body: "Count paid orders only. Hand the totals on as JSON.",
  },
  largeOrders: {
    title: "List the large orders that need a second signature",
    body: "Finance wants to countersign large orders. Ask if it is not clear what counts as large.",
  },
  repeatCustomers: {
    title: "Count the customers who ordered again",
    body: "How many customers came back within the quarter, and which ordered most often?",
  },
  writeReport: {
    title: "Write the quarterly sales report",
    body: "One page of Markdown, from the totals. A person reads it before it goes any further.",
  },
  draftNote: {
    title: "Draft a note to the team from the approved report",
    body: "A few lines, with the headline figures.",
  },
  refundRates: {
    title: "Refunds feel high. Is one product to blame?",
    body: "Compare the refund rates of the products.",
  },
  checkMachineAgain: {
    title: "Check the server again tomorrow",
    body: "The same readings, a day later.",
  },
};
export type SampleJob = keyof typeof SAMPLE_JOBS;

export function sampleJobOf(card: { title: string; body: string | null }): SampleJob | undefined {
  const jobs = Object.keys(SAMPLE_JOBS) as SampleJob[];
  const by = (field: "title" | "body"): SampleJob | undefined =>
    jobs.find((job) => SAMPLE_JOBS[job][field] === card[field]);
  return by("title") ?? by("body");
}
