import { Argument, type Command, Option } from "@commander-js/extra-typings";
import type { Input, OperationName } from "@/lib/api/operations/types";
import { nullIfNone, usageError } from "../options";
import type { Session } from "../session";
import { type Field, MANIFEST } from "./manifest";
import { clearingWord, flagFor, helpFor, parserFor } from "./values";

/** How a field is written, where that cannot be derived from its schema. */
export interface Spelling {
  /** Such as `--key-env <name>`. */
  flag?: string;
  /** Replaces all of the derived help. */
  help?: string;
  /** The help of a boolean's `--no-` flag. */
  helpOff?: string;
  /** Makes the flag a switch that gives the field this value. */
  sets?: unknown;
  parse?(text: string, earlier?: unknown): unknown;
  /** Turns what was parsed into the field's value, where that takes a file or a call. */
  read?(parsed: unknown, session: Session): unknown;
}

/** A string is the flag alone, a list gives the field several flags, and `false` gives it none. */
type Declared = string | Spelling | Spelling[] | false;

/** Each field of an object gets a flag of its own, as a board's `policy` does, if it is declared as `{ spread: {…} }`. */
export type Spellings<Name extends OperationName> = {
  [Key in keyof Input<Name>]?: Declared | { spread: { [Inner in keyof NonNullable<Input<Name>[Key]>]?: Declared } };
};

export interface Layout<Name extends OperationName> {
  fields?: Spellings<Name>;
  /** Values for the fields that no flag was given for, in place of the operation's own defaults. */
  defaults?: Partial<Input<Name>>;
  /** For a shorthand such as `hosts drain`, which has no flags, and sends only its arguments and these values. */
  only?: Partial<Input<Name>>;
}

/** An argument or a flag of a command, and the field that it fills. */
export interface Source {
  name: string;
  /** The object that holds the field, unless that is the input itself. */
  within?: string;
  field: Field;
  spelling: Spelling;
  /** As messages name it. */
  label: string;
  help: string;
  parsed(): unknown;
}

/**
 * Gives a command the arguments that are named, and a flag for every other field of an operation but `board`.
 * An argument is written as for Commander, with its field's name: `<name>`, `[reason...]`, or `<label:field>`.
 */
export function addFields<Name extends OperationName>(
  command: Command,
  operation: Name,
  args: readonly string[],
  { fields: spellings = {}, defaults, only }: Layout<Name>,
): Source[] {
  const { fields } = MANIFEST[operation];
  const declared = spellings as Record<string, Declared | { spread: Record<string, Declared> } | undefined>;
  const sources = args.map((usage) => {
    const name = /(\w+)\W+$/.exec(usage)?.[1] ?? "";
    const field = fields[name];
    if (!field) throw new Error(`The argument ${usage} of "${command.name()}" names no field of ${operation}.`);
    return addArgument(command, usage, name, field, listed(declared[name] as Declared)[0] ?? {});
  });
  for (const [name, field] of Object.entries(only ? {} : fields)) {
    if (name === "board" || sources.some((source) => source.name === name)) continue;
    const given = declared[name];
    if (typeof given === "object" && "spread" in given) {
      const inner = Object.entries(field.fields ?? {});
      sources.push(...inner.flatMap(([key, one]) => addFlags(command, key, one, given.spread[key], name)));
    } else {
      const fallback = defaults?.[name as keyof Input<Name>] ?? field.default;
      sources.push(...addFlags(command, name, { ...field, default: fallback }, given));
    }
  }
  return sources;
}

function listed(declared: Declared = {}): Spelling[] {
  return declared === false ? [] : [typeof declared === "string" ? { flag: declared } : declared].flat();
}

function addFlags(command: Command, name: string, field: Field, declared?: Declared, within?: string): Source[] {
  return listed(declared).map((spelling) => ({ ...addFlag(command, name, field, spelling), within }));
}

/** The fields that the command line gave. The operation validates them. */
export async function readFields<Name extends OperationName>(
  sources: readonly Source[],
  session: Session,
): Promise<Input<Name>> {
  const input: Record<string, unknown> = {};
  for (const source of sources.filter(({ parsed }) => parsed() !== undefined)) {
    const { name, within, field, spelling, label } = source;
    const value = await fieldValue(source, session);
    if (within) input[within] = Object.assign({}, input[within], { [name]: value });
    else if (!(name in input)) input[name] = value;
    else if (field.kind === "json" && spelling.parse) input[name] = Object.assign({}, input[name], value);
    else throw usageError(`Give ${sources.find((other) => other.name === name)?.label} or ${label}, not both.`);
  }
  return input as Input<Name>;
}

function fieldValue({ field, spelling, parsed }: Source, session: Session): unknown {
  if (spelling.sets !== undefined) return spelling.sets;
  if (spelling.read) return spelling.read(parsed(), session);
  const word = clearingWord(field);
  if (word === "none") return nullIfNone(parsed());
  return parsed() === word ? null : parsed();
}

function addArgument(command: Command, usage: string, name: string, field: Field, spelling: Spelling): Source {
  const label = usage.replace(/:\w+/, "").replaceAll("_", "-");
  const help = spelling.help ?? (name === "id" ? "" : helpFor({ ...field, list: undefined }));
  const argument = new Argument(label, help);
  if (field.choices) argument.choices(field.choices);
  else if (!argument.variadic || field.kind !== "text") argument.argParser(parserOf(name, field, spelling));
  const index = command.registeredArguments.length;
  command.addArgument(argument);
  const parsed = (): unknown => {
    const value: unknown = (command.processedArgs as unknown[])[index];
    // Several words fill a list, or else make one text.
    return Array.isArray(value) && !field.list ? value.join(" ") || undefined : value;
  };
  return { name, field, spelling, label, help, parsed };
}

function addFlag(command: Command, name: string, field: Field, spelling: Spelling): Source {
  const flag = spelling.flag ?? flagFor(name, field);
  const help = spelling.help ?? helpFor(field);
  const option = new Option(flag, field.required && !spelling.help ? `${help} (required)`.trim() : help);
  const [label, word] = [option.long ?? flag, clearingWord(field)];
  if (option.required && field.choices && !field.list) option.choices([...field.choices, ...(word ? [word] : [])]);
  else if (option.required) option.argParser(parserOf(name, field, spelling));
  command.addOption(option);
  if (field.kind === "boolean" && field.default !== false && spelling.sets === undefined) {
    command.option(label.replace("--", "--no-"), spelling.helpOff ?? `the opposite of ${label}`);
  }
  const parsed = (): unknown => command.getOptionValue(option.attributeName());
  return { name, field, spelling, label, help, parsed };
}

/** Commander does not keep a null, so the word for it passes here, and `fieldValue` makes it one. */
function parserOf(name: string, field: Field, spelling: Spelling): (text: string, earlier: unknown) => unknown {
  const parse: NonNullable<Spelling["parse"]> = spelling.parse ?? parserFor(name, field);
  return (text, earlier) => (text === clearingWord(field) ? text : parse(text, earlier));
}
