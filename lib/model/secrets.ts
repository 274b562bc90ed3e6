// Which variables are secret, and how freely each one's value can be looked for in a text.
import { z } from "zod";
import { Refusal } from "./errors";
import * as field from "./fields";

export interface Secret {
  /** What a refusal calls it, such as the name of its variable. */
  name: string;
  value: string;
  /**
   * A value that could be an ordinary `word` counts only where it stands alone. One that honest work is full of, such as
   * a number, counts only in an `assignment` to its own variable.
   */
  reach: (typeof REACHES)[number];
}

const REACHES = ["anywhere", "word", "assignment"] as const;
export const secretView = z.object({ name: z.string(), value: z.string(), reach: z.enum(REACHES) });

/** What an admin has said of variables, whatever their names say. */
export const secretMarks = z.record(field.variableName, z.boolean());
export type SecretMarks = z.output<typeof secretMarks>;

export const secretMarksPatch = z
  .record(field.variableName, z.boolean().nullable())
  .describe("True marks a variable as secret, false as not secret, and null leaves it to its name");

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

const SECRET_WORDS = wordSet("key secrets credential credentials auth authorization pass pwd pat dsn");
/** These are also written in one with what they belong to, as in PGPASSWORD. */
const SECRET_ENDINGS = /(secret|token|password|passwd|passphrase|(api|access|secret|private)key)$/;
const PUBLIC_WORDS = wordSet("public publishable max min num");
/** A name that ends in one of these tells something about a secret, and does not hold it. */
const ABOUT_A_SECRET = wordSet(`file path dir folder sock socket host endpoint name user username email type mode method
  provider helper command algorithm prefix limit budget count length size ttl timeout enabled domain issuer audience realm
  scope scopes region port version arn`);
/** Values that manuals and images ship with. */
const WELL_KNOWN = wordSet(`postgres postgresql password passw0rd password1 password123 changeme changeit rabbitmq
  minioadmin keycloak localhost example placeholder disabled required optional development not-needed lm-studio
  sk-no-key-required root admin test secret`);

const URL_WITH_PASSWORD = /^[a-z][a-z0-9+.-]*:\/\/([^/@\s:]*):([^/@\s]+)@/i;
const SHORTEST = 4;
const SHORTEST_UNMARKED = 8;
/** From this length on, a value does not turn up by chance. */
const DISTINCT = 16;

function namesSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3_$2$4")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  const last = words.at(-1) ?? "";
  if (name === "PWD" || ABOUT_A_SECRET.has(last) || words.some((word) => PUBLIC_WORDS.has(word))) return false;
  if ((last === "url" || last === "uri") && !words.includes("secret")) return false;
  return words.some((word) => SECRET_WORDS.has(word) || SECRET_ENDINGS.test(word));
}

function markOf(marks: SecretMarks, name: string): boolean | undefined {
  return Object.hasOwn(marks, name) ? marks[name] : undefined;
}

/** Those of these variables that are secret. A variable whose value is unknown is judged by its name. */
export function secretNames(env: Record<string, string | undefined>, marks: SecretMarks): string[] {
  return Object.keys(env)
    .filter((name) => markOf(marks, name) ?? (namesSecret(name) || URL_WITH_PASSWORD.test(env[name] ?? "")))
    .sort();
}

/** `keys` names further variables that are known to hold a key, such as a model's. */
export function secretsIn(
  env: Record<string, string | undefined>,
  marks: SecretMarks = {},
  keys: readonly string[] = [],
): Secret[] {
  const names = new Set([...secretNames(env, marks), ...keys]);
  const open = new Set(Object.entries(env).flatMap(([name, value]) => (names.has(name) ? [] : value?.toLowerCase())));
  return [...names].flatMap((name): Secret[] => {
    const value = env[name]?.trim() ?? "";
    const isMarked = markOf(marks, name) === true;
    const isCommon = (text: string): boolean =>
      WELL_KNOWN.has(text.toLowerCase()) ||
      (isWord(text) && (name.toLowerCase().includes(text.toLowerCase()) || open.has(text.toLowerCase())));
    if (value.length < SHORTEST || /^(true|false|none|null)$/i.test(value) || (isPath(value) && !isMarked)) return [];
    const [, user, password] = URL_WITH_PASSWORD.exec(value) ?? [];
    if (password === undefined)
      return [{ name, value, reach: isCommon(value) ? "assignment" : reachOf(value, isMarked) }];
    if (password === user || isCommon(password)) return [{ name, value, reach: "assignment" }];
    return [
      { name, value, reach: "anywhere" },
      { name, value: password, reach: reachOf(password, false) },
    ];
  });
}

type Variables = Record<string, string | undefined>;

interface LaneVariables {
  env?: Record<string, string>;
  pass_env?: string[];
  secret_env?: SecretMarks;
}

/** What a lane sets, and what it is passed from its host's environment. */
export function variablesOf({ env, pass_env: passed = [] }: LaneVariables, ofHost: Variables): Variables {
  return { ...Object.fromEntries(passed.map((name) => [name, ofHost[name]])), ...env };
}

export function secretsOfLane(lane: LaneVariables, ofHost: Variables): Secret[] {
  return secretsIn(variablesOf(lane, ofHost), lane.secret_env);
}

/**
 * Which of other lanes' and boards' secrets count for a run. An ordinary word is in its work by chance, and its own lane
 * and board say whether the values that they give it are secret.
 */
export function foreignSecrets(secrets: Secret[], ...given: Variables[]): Secret[] {
  const values = new Set(given.flatMap((env) => Object.values(env).map((value) => value?.trim())));
  return secrets.filter(({ value, reach }) => reach === "anywhere" && !values.has(value));
}

function reachOf(value: string, isMarked: boolean): Secret["reach"] {
  const isFrequent = value.length < SHORTEST_UNMARKED || (value.length < DISTINCT && /^[\d.]+$/.test(value));
  if (isFrequent) return isMarked ? "word" : "assignment";
  return isWord(value) ? "word" : "anywhere";
}

function isWord(value: string): boolean {
  return value.length < DISTINCT && /^([A-Za-z][a-z]*([-_.][a-z]+)*|[A-Z]+)$/.test(value);
}

/** One key in 64 that is written in base64 also starts with a slash. */
function isPath(value: string): boolean {
  const isBase64 = /^[A-Za-z0-9+/=]+$/.test(value) && value.replace(/[^A-Z]/g, "").length > SHORTEST;
  return /^(~|\.{1,2}|\/[\w.-]+)\//.test(value) && !isBase64;
}

/** A mark goes with its variable. One that fits none of the `variables` is refused, since a slip would leave a secret unmarked. */
export function patchMarks(
  current: SecretMarks,
  {
    secret_env: patch = {},
    env = {},
  }: { secret_env?: z.output<typeof secretMarksPatch>; env?: Record<string, string | null> },
  variables: string[],
): SecretMarks {
  const isRemoved = (name: string): boolean => env[name] === null && !variables.includes(name);
  const stray = Object.keys(patch).find(
    (name) => patch[name] !== null && !variables.includes(name) && !isRemoved(name),
  );
  if (stray)
    throw new Refusal("invalid", `There is no variable ${stray} here to mark. Set it as well.`, {
      field: "secret_env",
    });
  const merged = Object.entries({ ...current, ...patch });
  return Object.fromEntries(
    merged.filter((mark): mark is [string, boolean] => mark[1] !== null && !isRemoved(mark[0])),
  );
}
