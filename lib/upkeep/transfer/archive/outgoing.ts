import { boardJson, cardJson, gateJson } from "@/lib/model/json-columns";
import { configOf } from "@/lib/model/lanes";
import type { Redactor } from "@/lib/model/redact";
import { secretsIn } from "@/lib/model/secrets";
import type { App } from "@/lib/platform/context";
import type { Snapshot, StoredRow } from "@/lib/platform/db";
import { CARRIED, personInKey, referencesOf, WITHOUT_FILE } from "./tables";

/** Withholds what must not leave, and notes the files and people that rows name. No text is ever rewritten. */
export class Outgoing {
  readonly files = new Set<string>();
  readonly runs: number[] = [];
  private readonly people = new Set<unknown>();
  private readonly redactor: Redactor;
  private readonly gates: Map<unknown, StoredRow>;

  constructor(
    app: App,
    private readonly snapshot: Snapshot,
  ) {
    const boards = (snapshot.all("Board") as { env: string; secretEnv: string | null }[]).flatMap((board) =>
      secretsIn(boardJson.env.read(board), boardJson.secretEnv.read(board) ?? {}),
    );
    const lanes = snapshot.all("Lane").map(({ config }) => configOf({ config: String(config) }));
    const secrets = [...boards, ...lanes.flatMap(({ env, secret_env }) => secretsIn(env, secret_env))];
    this.redactor = app.redactor.with(secrets);
    this.gates = new Map(snapshot.all("Gate").map((gate) => [gate.name, gate]));
  }

  /** Gives the function that prepares one table's rows. */
  preparer(table: string): (row: StoredRow) => StoredRow {
    const { withheld, files = [] } = CARRIED[table] ?? {};
    const personColumns = referencesOf(table).filter(([, target]) => target === "Person");
    return (stored) => {
      const row = { ...stored, ...withheld };
      if (table === "Card" && row.gates) row.gates = this.gatesInForce(String(row.gates));
      if (table === "Patch" && this.mayHoldSecret(row)) Object.assign(row, WITHOUT_FILE);
      if (table === "Run") this.runs.push(Number(row.id));
      for (const column of files) if (row[column] && !row.removedAt) this.files.add(String(row[column]));
      for (const [column] of personColumns) this.people.add(row[column]);
      for (const [column, value] of Object.entries(row)) this.people.add(personInKey(column, value));
      return row;
    };
  }

  /** By id. Only those whom a row names. */
  names(): Record<string, unknown> {
    const named = this.snapshot.all("Person").filter(({ id }) => this.people.has(id));
    return Object.fromEntries(named.map(({ id, name }) => [id, name]));
  }

  /** A patch holds its whole file, and not only the lines that it changes. */
  private mayHoldSecret({ target, before, after }: StoredRow): boolean {
    const text = Buffer.from(`${before ?? ""}${after}`, "hex").toString();
    const found = [...this.redactor.find(text)].some(({ secret }) => secret.reach !== "assignment");
    return found || String(target).startsWith("config:");
  }

  /** A card's copy of a named gate may be older than the definition, which stays behind. */
  private gatesInForce(gates: string): string | null {
    const current = cardJson.gates.read({ gates }).map((copy) => {
      const gate = this.gates.get(copy.name);
      if (!gate) return copy;
      return {
        ...copy,
        command: String(gate.command),
        timeout_seconds: Number(gate.timeoutSeconds),
        files: gateJson.files.read({ files: String(gate.files) }),
        probe: gate.probe ? true : undefined,
      };
    });
    return cardJson.gates.write(current);
  }
}
