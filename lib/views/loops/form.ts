import { CLOCKS, type ClockName } from "@/lib/model/clocks";
import { clip } from "@/lib/model/format";
import { configOf } from "@/lib/model/lanes";
import { FLAG_KINDS, type FlagKind, MANIFEST_FIELDS, type ManifestField } from "@/lib/model/manifest";
import { secretsIn } from "@/lib/model/secrets";
import type { ManifestFlag, ManifestView } from "@/lib/model/views/manifest";
import type { Board, Lane } from "@/lib/platform/db";
import { secretsOfBoard } from "@/lib/runs";
import type { Scene } from "./scene";
import type { Source } from "./sources";

const VALUE_CHARACTERS = 500;

type Heading = Omit<ManifestView, "board" | "fields" | "flags">;

/** One manifest while it is being filled in. */
export class Form {
  private readonly flags: ManifestFlag[] = [];
  private readonly advice: Partial<Record<ManifestField, string>> = {};
  private readonly fields: ManifestView["fields"] = {
    goal: [],
    trigger: [],
    maker: [],
    checker: [],
    record: [],
    breaker: [],
    handoff: [],
  };

  constructor(
    readonly scene: Scene,
    readonly board: Board,
    readonly lane: Lane | null,
  ) {}

  /** An empty value is left out. */
  add(field: ManifestField, label: string, value: string | number | null | undefined, source: Source): void {
    if (value || value === 0) this.fields[field].push({ label, value: String(value), source });
  }

  flag(kind: FlagKind, field: ManifestField, message: string): void {
    if (!this.flags.some((flag) => flag.message === message)) this.flags.push({ kind, field, message });
  }

  /** What to say if the field stays empty. */
  ifBlank(field: ManifestField, message: string): void {
    this.advice[field] = message;
  }

  needsClock(name: ClockName, field: ManifestField = "trigger"): void {
    const state = this.scene.clocks.find((clock) => clock.name === name)?.state;
    const clock = `The ${CLOCKS[name].label.toLowerCase()} clock`;
    if (state === "down") this.flag("dead_clock", field, `${clock} is not running. Start it with muster up.`);
    if (state === "failing") this.flag("dead_clock", field, `${clock} fails at each tick. See muster fleet.`);
  }

  finish(heading: Heading, { ended }: { ended: boolean }): ManifestView {
    for (const field of MANIFEST_FIELDS) {
      if (this.fields[field].length === 0) this.flag("blank", field, this.advice[field] ?? "Nothing is set.");
    }
    const flags = ended ? [] : this.flags.sort((a, b) => FLAG_KINDS.indexOf(a.kind) - FLAG_KINDS.indexOf(b.kind));
    const lane = this.lane && configOf(this.lane);
    const secrets = [...secretsOfBoard(this.board), ...(lane ? secretsIn(lane.env, lane.secret_env) : [])];
    const redactor = this.scene.ctx.app.redactor.with(secrets);
    // Redacted before it is clipped, or half of a secret would get through.
    const shown = (text: string): string => clip(redactor.text(text), VALUE_CHARACTERS);
    for (const entry of Object.values(this.fields).flat()) entry.value = shown(entry.value);
    return { ...heading, title: shown(heading.title), board: this.board.slug, flags, fields: this.fields };
  }
}
