import { boardJson, cardJson, gateJson, laneJson } from "@/lib/model/json-columns";
import { type Redactor, secretsIn } from "@/lib/model/redact";
import type { App } from "@/lib/platform/context";
import type { Snapshot, StoredRow } from "@/lib/platform/db";
import { CARRIED, personInKey, referencesOf, WITHOUT_FILE } from "./tables";

/** Ids, states and hashes hold no one's words, and a secret that happens to match one must not break it. */
const STRUCTURAL =
  /^(id|slug|status|state|kind|phase|outcome|queue|subject|hash|sha256|before|after|commit|repo|repoName|defaultRepo)$|(Id|Slug|Key|Kind)$/;

/** Makes rows fit to leave, and notes the files and people that they name. */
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
    const environments = [
      ...snapshot.all("Board").map(({ env }) => boardJson.env.read({ env: String(env) })),
      ...snapshot.all("Lane").map(({ config }) => laneJson.config.read({ config: String(config) }).env ?? {}),
    ];
    const secrets = [
      ...app.redactor.secrets,
      ...environments.flatMap(secretsIn),
      ...snapshot.all("Job").flatMap(({ webhookSecret }) => (webhookSecret ? String(webhookSecret) : [])),
      ...snapshot.all("Target").flatMap(({ secret }) => (secret ? String(secret) : [])),
    ];
    // In a JSON column a secret is spelt with escapes.
    this.redactor = app.redactor.with(secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]));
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
      for (const column of files) if (row[column]) this.files.add(String(row[column]));
      for (const [column] of personColumns) this.people.add(row[column]);
      for (const [column, value] of Object.entries(row)) {
        if (typeof value !== "string") continue;
        if (STRUCTURAL.test(column)) this.people.add(personInKey(column, value));
        else row[column] = this.redactor.text(value);
      }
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
    return String(target).startsWith("config:") || this.redactor.text(text) !== text;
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
