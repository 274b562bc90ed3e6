// What depends on a setting that is about to be removed.
import { z } from "zod";
import { plural } from "./format";

export const REMOVABLE_KINDS = ["gate", "lane", "target", "model", "repo", "person", "folder", "sample"] as const;

export interface Removable {
  kind: (typeof REMOVABLE_KINDS)[number];
  name: string;
}

/** In the order in which they are listed. */
const NOUNS = {
  board: "board",
  repo: "repository",
  form: "form",
  job: "job",
  conversation: "conversation",
  site: "watched site",
  subscription: "subscription",
  patch: "patch proposal",
  card: "card",
};
export type DependentKind = keyof typeof NOUNS;
const KINDS = Object.keys(NOUNS) as DependentKind[];

/** Of each kind. The rest are counted. */
const MOST_LISTED = 50;

export const dependentView = z
  .object({
    key: z.string().describe(`KIND:ID. Past ${MOST_LISTED} of a kind, KIND:+COUNT stands for the rest`),
    label: z.string(),
    board: z.string().nullable(),
    path: z.string().nullable().describe("Its page"),
    effect: z.string().describe("What the removal does to it"),
    breaks: z.boolean().describe("False if it goes on working"),
  })
  .meta({ id: "Dependent" });
export type DependentView = z.output<typeof dependentView>;

export interface Dependent extends Pick<DependentView, "board" | "path" | "effect" | "breaks"> {
  kind: DependentKind;
  id: string | number;
  /** What people know it by, besides its id. */
  title?: string;
}

/** The fields of a removal's input. */
export const consent = {
  dependents: z
    .array(z.string().regex(/^[a-z]+:[^\s,]{1,100}$/, "must be the key of a dependent"))
    .max(1000)
    .optional()
    .describe("The keys of the dependents that you saw. Refused if another has been added"),
  force: z.boolean().default(false).describe("Go ahead, whatever depends on it"),
};
export interface Consent {
  dependents?: string[];
  force?: boolean;
}

/** The field of a removal's result. */
export const affected = { dependents: z.array(dependentView).describe("What depended on it") };

function toView({ kind, id, title, ...rest }: Dependent): DependentView {
  return { key: `${kind}:${id}`, label: `${NOUNS[kind]} ${id}${title ? ` (${title})` : ""}`, ...rest };
}

export function listDependents(all: Dependent[]): DependentView[] {
  return KINDS.flatMap((kind) => {
    const ofKind = all.filter((one) => one.kind === kind).sort((a, b) => Number(b.breaks) - Number(a.breaks));
    const [listed, rest] = [ofKind.slice(0, MOST_LISTED).map(toView), ofKind.slice(MOST_LISTED)];
    if (rest.length === 0) return listed;
    const label = kind === "repo" ? `${rest.length} more repositories` : plural(rest.length, `more ${NOUNS[kind]}`);
    const effect = [...new Set(rest.map((one) => one.effect))].join(" ");
    const breaks = rest.some((one) => one.breaks);
    return [...listed, { key: `${kind}:+${rest.length}`, label, board: null, path: null, effect, breaks }];
  });
}

/** Those that the sender did not see. One that has gone since is no reason to refuse. */
export function unseenDependents(all: Dependent[], keys: string[]): Dependent[] {
  const seen = new Set(keys);
  return KINDS.flatMap((kind) => {
    const counted = Number(keys.find((key) => key.startsWith(`${kind}:+`))?.slice(kind.length + 2)) || 0;
    return all.filter((one) => one.kind === kind && !seen.has(`${kind}:${one.id}`)).slice(counted);
  });
}

/** For a sentence. */
export function nameDependents(all: Dependent[], most = 5): string {
  const ordered = KINDS.flatMap((kind) => all.filter((one) => one.kind === kind));
  const named = ordered.slice(0, most).map((one) => `the ${toView(one).label}`);
  const rest = all.length - named.length;
  return new Intl.ListFormat("en-GB").format(rest > 0 ? [...named, `${rest.toLocaleString("en")} more`] : named);
}
