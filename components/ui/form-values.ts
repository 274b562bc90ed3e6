/** What a form holds, by field name. */
export class FormValues {
  private readonly data: FormData;

  constructor(form: HTMLFormElement) {
    this.data = new FormData(form);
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
