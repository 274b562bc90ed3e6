import { editsOf, pick, type Seen } from "@/lib/model/seen";

/** The versions of its subject that a form has shown. */
interface Shown {
  /** When the dialog opened, or the typing began. */
  first: Seen;
  /** When an earlier draft was put back. The fields that it left alone show this version, and not the first. */
  resumed?: Seen;
  now: Seen;
  /** What a refusal has since told its person, who may send the form again knowing that. */
  told: Seen;
}

/** What a form holds, by field name. */
export class FormValues {
  private readonly data: FormData;

  constructor(
    form: HTMLFormElement,
    private readonly shown: Shown = { first: {}, now: {}, told: {} },
  ) {
    this.data = new FormData(form);
  }

  /** The form's `seen`, as its person knows it. */
  get seen(): Seen {
    return { ...this.shown.first, ...this.shown.told };
  }

  /** Only the fields that were edited, with what was seen of each. `wanted` has the keys of the form's `seen`. */
  edits<Wanted extends Seen>(wanted: Wanted): Partial<Wanted> & { seen: Seen } {
    const { first, resumed = first, now, told } = this.shown;
    const edited = editsOf(wanted, { ...resumed, ...told }, { ...now, ...told });
    return { ...edited, seen: pick(this.seen, Object.keys(edited)) };
  }

  /** False for a field that is absent or disabled. */
  has(name: string): boolean {
    return this.data.has(name);
  }

  text(name: string): string {
    return String(this.data.get(name) ?? "");
  }

  /** Undefined when blank. */
  optional(name: string): string | undefined {
    return this.text(name).trim() === "" ? undefined : this.text(name);
  }

  number(name: string): number | undefined {
    return this.optional(name) === undefined ? undefined : Number(this.text(name));
  }

  checked(name: string): boolean {
    return this.data.has(name);
  }

  /** The values of the ticked boxes of one name. The operation checks them. */
  all<Value extends string>(name: string): Value[] {
    return this.data.getAll(name) as Value[];
  }

  choice<Value extends string>(name: string): Value | undefined {
    return this.optional(name) as Value | undefined;
  }

  /** Split at commas and spaces. */
  words(name: string): string[] {
    return this.text(name)
      .split(/[\s,]+/)
      .filter(Boolean);
  }
}
