import { plural } from "@/lib/model/format";
import { type Bench, type Finished, markdownTable, money, percent } from "./job";

const COLUMNS = ["order", "date", "customer", "region", "product", "amount", "status"] as const;
const CLEAN_FILE = "clean-orders.csv";
const BATCH_ROWS = 250;

type Order = Record<(typeof COLUMNS)[number], string>;

/** Names with their sums, the largest first. */
type Ranking = [name: string, sum: number][];

export interface Totals {
  from: string;
  to: string;
  orders: number;
  revenue: number;
  region: Ranking;
  product: Ranking;
  month: Ranking;
}

export async function cleanOrders(bench: Bench): Promise<Finished> {
  const rows = await readOrders(bench, "orders.csv");
  const kept = new Map<string, Order>();
  const dropped = { repeated: 0, no_amount: 0 };
  for (const [index, row] of rows.entries()) {
    if (kept.has(row.order)) dropped.repeated += 1;
    else if (!(Number(row.amount) > 0)) dropped.no_amount += 1;
    else kept.set(row.order, row);
    const checked = index + 1;
    if (checked % BATCH_ROWS === 0) {
      await bench.step(`Checked ${checked} of ${rows.length} rows, ${checked - kept.size} bad so far`);
    }
  }
  return {
    summary: `Kept ${kept.size} of ${rows.length} rows. Dropped ${plural(dropped.repeated, "repeat")} and ${dropped.no_amount} without an amount.`,
    metadata: { rows: rows.length, kept: kept.size, ...dropped },
    files: { [CLEAN_FILE]: toCsv([...kept.values()]) },
  };
}

export async function totalRevenue(bench: Bench): Promise<Finished> {
  const paid = (await readOrders(bench)).filter((order) => order.status === "paid");
  const revenueBy = async (what: string, nameOf: (order: Order) => string): Promise<Ranking> => {
    await bench.step(`Totalling ${plural(paid.length, "paid order")} by ${what}`);
    return rank(paid, nameOf, (order) => Number(order.amount));
  };
  const dates = paid.map((order) => order.date).sort();
  const totals: Totals = {
    from: dates[0] ?? "",
    to: dates.at(-1) ?? "",
    orders: paid.length,
    revenue: paid.reduce((sum, order) => sum + Number(order.amount), 0),
    region: await revenueBy("region", (order) => order.region),
    product: await revenueBy("product", (order) => order.product),
    month: await revenueBy("month", (order) => order.date.slice(0, 7)),
  };
  return {
    summary: `Revenue was ${money(totals.revenue)} from ${plural(paid.length, "paid order")}. ${totals.region[0]?.[0]} led the regions.`,
    metadata: { revenue: totals.revenue, orders: totals.orders },
    files: { "totals.json": `${JSON.stringify(totals, null, 2)}\n` },
  };
}

export async function largeOrders(bench: Bench): Promise<Finished | { question: string }> {
  const orders = await readOrders(bench);
  const threshold = bench.answers.map(amountIn).findLast((amount) => amount !== null);
  if (threshold === undefined) {
    const largest = money(Math.max(...orders.map((order) => Number(order.amount))));
    const again = bench.answers.length > 0 ? "I found no amount in the answer; write one like 1000. " : "";
    return { question: `${again}Above what amount does an order need a second signature? The largest is ${largest}.` };
  }
  await bench.step(`Picking the orders above ${money(threshold)}`);
  const large = orders.filter((order) => Number(order.amount) > threshold);
  return {
    summary: `Listed ${plural(large.length, "order")} above ${money(threshold)}, out of ${orders.length}.`,
    metadata: { threshold, orders: large.length },
    files: { "large-orders.csv": toCsv(large) },
  };
}

export async function repeatCustomers(bench: Bench): Promise<Finished> {
  const customers = rank(await readOrders(bench), (order) => order.customer);
  const reached = (count: number): number => customers.filter(([, orders]) => orders >= count).length;
  for (const count of [2, 3, 4, 5, 6])
    await bench.step(`${plural(reached(count), "customer")} ordered ${count} times or more`);
  return {
    summary: `${reached(2)} of ${customers.length} customers (${percent(reached(2), customers.length)}) ordered again.`,
    metadata: { customers: customers.length, returning: reached(2) },
    files: {
      "customers.md": `# Most frequent customers\n\n${markdownTable(["Customer", "Orders"], customers.slice(0, 10))}\n`,
    },
  };
}

export async function refundRates(bench: Bench): Promise<Finished> {
  const orders = await readOrders(bench);
  await bench.step("Comparing the products' refund rates");
  const refunds = new Map(
    rank(
      orders,
      (order) => order.product,
      (order) => Number(order.status === "refunded"),
    ),
  );
  const rates = rank(orders, (order) => order.product)
    .map(([product, sold]) => ({ product, sold, refunded: refunds.get(product) ?? 0 }))
    .sort((a, b) => b.refunded / b.sold - a.refunded / a.sold)
    .map(({ product, sold, refunded }) => [product, sold, percent(refunded, sold)]);
  return {
    summary: `${rates[0]?.[0]} is refunded most, at ${rates[0]?.[2]}. Next is ${rates[1]?.[0]}, at ${rates[1]?.[2]}.`,
    files: { "refunds.md": `# Refunds by product\n\n${markdownTable(["Product", "Orders", "Refunded"], rates)}\n` },
  };
}

/** Reads the sample's own export, which has no quoted fields. */
async function readOrders(bench: Bench, filename = CLEAN_FILE): Promise<Order[]> {
  const [header, ...lines] = bench.read(filename).trim().split(/\r?\n/);
  if (header !== COLUMNS.join(",")) throw new Error(`${filename} must start with the line ${COLUMNS.join(",")}.`);
  await bench.step(`Read ${plural(lines.length, "row")} from ${filename}`);
  return lines.map((line) => {
    const cells = line.split(",");
    return Object.fromEntries(COLUMNS.map((column, index) => [column, cells[index] ?? ""])) as Order;
  });
}

function toCsv(orders: Order[]): string {
  return `${[COLUMNS, ...orders.map((order) => COLUMNS.map((column) => order[column]))].join("\n")}\n`;
}

function rank(orders: Order[], nameOf: (order: Order) => string, weigh = (_order: Order): number => 1): Ranking {
  const sums = new Map<string, number>();
  for (const order of orders) sums.set(nameOf(order), (sums.get(nameOf(order)) ?? 0) + weigh(order));
  return [...sums].sort(([, a], [, b]) => b - a);
}

/** Reads 1000, $1,000 or 1.5k. */
function amountIn(answer: string): number | null {
  const [, digits, thousands] = /(\d+(?:\.\d+)?)(k\b)?/i.exec(answer.replace(/(?<=\d)[,. ](?=\d{3}\b)/g, "")) ?? [];
  return digits === undefined ? null : Number(digits) * (thousands ? 1000 : 1);
}
