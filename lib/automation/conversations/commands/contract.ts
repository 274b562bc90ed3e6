import { type GoalContract, goalContract } from "@/lib/model/checks";
import { invalid } from "./command";

const MAX_TURNS = 1000;
const TITLE_CHARACTERS = 10_000;

type Clause = Exclude<keyof GoalContract, "criteria">;

const PREFIXES: Record<Clause | "gate" | "turns", string[]> = {
  outcome: ["outcome", "goal", "done", "done when"],
  verification: ["verification", "verify", "verified by", "evidence", "proof"],
  constraints: ["constraints", "constraint", "preserve", "must not", "do not change"],
  boundaries: ["boundaries", "boundary", "scope", "allowed", "files"],
  stop_when: ["stop_when", "stop when", "blocked", "stop if blocked", "give up when"],
  gate: ["gate"],
  turns: ["turns", "max turns"],
};
/** These prefixes stay in the clause, since they carry half of its meaning. */
const KEPT_PREFIXES = ["must not", "do not change", "preserve"];

export interface WrittenGoal {
  title: string;
  contract: GoalContract;
  gates: string[];
  turns: number | null;
}

/** A line that starts with a known word and a colon is a clause. The others are the goal's headline. */
export function readGoal(text: string): WrittenGoal {
  const found = new Map<string, string[]>();
  for (const line of text.split(/\r?\n/)) {
    const [, word = "", said = ""] = /^[\s*-]{0,8}([a-z_ ]{4,16}):(.*)$/i.exec(line) ?? [];
    const prefix = word.trim().toLowerCase();
    const [key] = Object.entries(PREFIXES).find(([, words]) => words.includes(prefix) && said.trim()) ?? ["title"];
    found.set(key, [
      ...(found.get(key) ?? []),
      (key === "title" || KEPT_PREFIXES.includes(prefix) ? line : said).trim(),
    ]);
  }
  const { title: headline = [], gate: gates = [], turns: budget = [], ...clauses } = Object.fromEntries(found);
  const contract = checkContract(
    Object.fromEntries(Object.entries(clauses).map(([key, lines]) => [key, lines.join("\n")])),
  );
  const title = headline.join("\n").trim() || contract.outcome;
  if (!title) throw invalid("Say what the goal is, as in /goal Make the tests pass.");
  if (title.length > TITLE_CHARACTERS)
    throw invalid("A goal is limited to 10,000 characters. Put the rest in a message.");
  const turns = budget.length === 0 ? null : Number(budget.at(-1));
  if (turns !== null && !(Number.isInteger(turns) && turns >= 1 && turns <= MAX_TURNS)) {
    throw invalid(`turns: takes a whole number from 1 to ${MAX_TURNS}.`);
  }
  return { title, contract, gates, turns };
}

export function checkContract(written: object): GoalContract {
  const { data, error } = goalContract.safeParse(written);
  if (data) return data;
  throw invalid(`The goal's ${String(error.issues[0]?.path[0])} is over its limit: ${error.issues[0]?.message}.`);
}
