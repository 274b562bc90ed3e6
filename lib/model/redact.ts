import { Refusal } from "./errors";
import type { Secret } from "./secrets";

export const REDACTED = "[redacted]";

/** Every secret that Muster issues starts with this, so that it can be spotted wherever it turns up. */
export const TOKEN_PREFIX = "mst_";
const TOKEN_LENGTH = TOKEN_PREFIX.length + 43;
/** A long name such as `test_mst_of_a_graph_…` is none. Under one token in 10^10 has no capital and no hyphen. */
const TOKEN_PATTERN = `${TOKEN_PREFIX}(?![a-z0-9_]{43})[A-Za-z0-9_-]{43}`;

/** The fields that hold someone's words. Any other may be a name, a path or a command that Muster uses. */
const PROSE = new Set(
  `title body summary result reason block_reason note description text what done_when answers metadata goal criteria
  add_criteria help quote prompt context author error reply detail message msg stack output problem`.split(/\s+/),
);
/** A hand-off's metadata may list paths under this key. */
const PATHS = "artifacts";
/** The fields that exist to carry a secret. */
const CARRIERS = new Set(["env", "token", "code", "password", "current_password"]);

/** A word is not alone inside a longer name, a path or a number. `\n` may be a line break that JSON has spelt out. */
const ALONE_BEFORE = String.raw`(?:(?<![\w/\\]|\w[.-])|(?<=\\[nt]))`;
const ALONE_AFTER = String.raw`(?![\w/]|[.-]\w)`;
/** The most characters beside a match that decide whether it is one. */
export const CONTEXT_LENGTH = 2;
/** A stream holds back no more of an unfinished word than this. */
const LONGEST_HELD_WORD = 400;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

function patternOf(secrets: readonly Secret[]): RegExp {
  const sources = secrets.map(({ name, value, reach }) => {
    if (reach === "anywhere") return literal(value);
    const before = reach === "word" ? ALONE_BEFORE : `(?<=${literal(name)}=["']?)`;
    return before + literal(value) + ALONE_AFTER;
  });
  return new RegExp([TOKEN_PATTERN, ...sources].join("|"), "g");
}

/** In a text that holds JSON, a secret with a quote or a line break is spelt differently. */
function spellingsOf(given: Secret | string): Secret[] {
  const secret: Secret = typeof given === "string" ? { name: "a secret", value: given, reach: "anywhere" } : given;
  return [secret, { ...secret, value: JSON.stringify(secret.value).slice(1, -1) }];
}

/** Knows some secrets, and every token of Muster's. A plain string is a secret wherever it turns up. */
export class Redactor {
  readonly secrets: readonly Secret[];
  private readonly pattern: RegExp;
  /** Only what cannot be a name, a path or a number by chance. */
  private readonly certain: RegExp;

  constructor(secrets: readonly (Secret | string)[] = []) {
    const distinct = new Map(secrets.flatMap(spellingsOf).map((secret) => [JSON.stringify(secret), secret]));
    this.secrets = [...distinct.values()].sort((a, b) => b.value.length - a.value.length);
    this.pattern = patternOf(this.secrets);
    this.certain = patternOf(this.secrets.filter(({ reach }) => reach === "anywhere"));
  }

  /** The length of the longest match. */
  get longest(): number {
    return Math.max(TOKEN_LENGTH, this.secrets[0]?.value.length ?? 0);
  }

  with(secrets: readonly (Secret | string)[]): Redactor {
    return secrets.length === 0 ? this : new Redactor([...this.secrets, ...secrets]);
  }

  text(text: string): string {
    return text.replace(this.pattern, REDACTED);
  }

  /** Redacts the strings inside plain data, and keeps its shape. */
  value<Value>(value: Value): Value {
    if (typeof value === "string") return this.text(value) as Value;
    return this.walk(value, [], false, (text) => text.replace(this.certain, REDACTED)) as Value;
  }

  /** Redacts the words in an operation's input. What Muster uses is never altered, so a secret there is refused. */
  input<Value>(input: Value): Value {
    return this.walk(input, [], false, (text, path) => {
      const [found] = CARRIERS.has(path[0] ?? "") ? [] : (text.match(this.certain) ?? []);
      if (found === undefined) return text;
      const field = path.join(".");
      const what = describeSecret(this.secretOf(found));
      throw new Refusal("invalid", `${field} holds ${what}, which others would see there. Leave it out.`, { field });
    }) as Value;
  }

  /** The secrets in a text, each with where it starts. */
  *find(text: string): Generator<{ secret: Secret; index: number }> {
    for (const match of text.matchAll(this.pattern)) yield { secret: this.secretOf(match[0]), index: match.index };
  }

  /** Splits streamed text into what is safe to emit, and an end that may be the start of a secret. */
  split(text: string): { safe: string; held: string } {
    let cut = text.search(/m(?:s(?:t(?:_[A-Za-z0-9_-]{0,42})?)?)?$/);
    if (cut === -1) cut = text.length;
    for (const { value } of this.secrets) {
      for (let start = Math.max(0, text.length - value.length + 1); start < cut; start++) {
        if (text[start] === value[0] && value.startsWith(text.slice(start))) cut = start;
      }
    }
    const needsContext = this.secrets.some(({ reach }) => reach !== "anywhere");
    const matches = [...text.matchAll(this.pattern)];
    for (let earlier = -1; earlier !== cut; ) {
      earlier = cut;
      if (needsContext)
        while (cut > Math.max(0, text.length - LONGEST_HELD_WORD) && /\S/.test(text[cut - 1] ?? "")) cut--;
      cut = matches.find((match) => match.index < cut && cut < match.index + match[0].length)?.index ?? cut;
    }
    return { safe: this.text(text.slice(0, cut)), held: text.slice(cut) };
  }

  private secretOf(match: string): Secret {
    return this.secrets.find(({ value }) => value === match) ?? { name: TOKEN_PREFIX, value: match, reach: "anywhere" };
  }

  private walk(
    value: unknown,
    path: string[],
    isProse: boolean,
    used: (text: string, path: string[]) => string,
  ): unknown {
    if (typeof value === "string") return isProse ? this.text(value) : used(value, path);
    if (Array.isArray(value)) return value.map((item) => this.walk(item, path, isProse, used));
    if (typeof value !== "object" || value === null || value instanceof Date) return value;
    const entries = new Map<string, unknown>();
    for (const [given, inner] of Object.entries(value)) {
      let key = given.replace(this.certain, REDACTED);
      // Two keys that held secrets stay two keys.
      while (key !== given && (entries.has(key) || Object.hasOwn(value, key))) key += "_";
      const holdsProse = key !== PATHS && !CARRIERS.has(path[0] ?? "") && (isProse || PROSE.has(key));
      entries.set(key, this.walk(inner, [...path, key], holdsProse, used));
    }
    return Object.fromEntries(entries);
  }
}

/** Knows Muster's own tokens alone, which belong in nobody's text. */
export const TOKENS = new Redactor();

/** Names a secret without giving it away. */
export function describeSecret({ name }: Secret): string {
  return name === TOKEN_PREFIX ? "a Muster token" : `the value of ${name}`;
}
