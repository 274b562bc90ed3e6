const ORDERS = 1200;
const CUSTOMERS = 420;
const QUARTER_DAYS = 90;
const DAY_MS = 86_400_000;

// A name that is listed twice is drawn twice as often.
const REGIONS = ["North", "North", "North", "South", "South", "East", "East", "West"] as const;
const PRODUCTS = [
  ["Desk lamp", 48],
  ["Notebook", 9],
  ["Notebook", 9],
  ["Monitor arm", 119],
  ["Cable tray", 24],
  ["Office chair", 289],
  ["Standing desk", 540],
] as const;

/** An invented shop's export for the quarter before `now`, with the flaws of a real one: repeats and gaps. */
export function ordersCsv(now: Date): string {
  const start = Date.UTC(now.getUTCFullYear(), Math.floor(now.getUTCMonth() / 3) * 3 - 3);
  const draw = seededDraws();
  const lines = ["order,date,customer,region,product,amount,status"];
  for (let index = 0; index < ORDERS; index++) {
    const date = new Date(start + Math.floor((index / ORDERS) * QUARTER_DAYS) * DAY_MS).toISOString().slice(0, 10);
    const customer = draw(CUSTOMERS);
    const [product, price] = PRODUCTS[draw(PRODUCTS.length)] ?? PRODUCTS[0];
    const amount = draw(150) === 0 ? "" : price * (1 + draw(3));
    const status = draw(product === "Office chair" ? 6 : 30) === 0 ? "refunded" : "paid";
    const line = [
      10_001 + index,
      date,
      `C${100 + customer}`,
      REGIONS[customer % REGIONS.length],
      product,
      amount,
      status,
    ];
    lines.push(line.join(","));
    if (draw(100) === 0) lines.push(line.join(","));
  }
  return `${lines.join("\n")}\n`;
}

/** Whole numbers below a bound, the same ones on every install. */
function seededDraws(): (bound: number) => number {
  let state = 4180;
  return (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}
