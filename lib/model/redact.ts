export const REDACTED = "[redacted]";

/** Every secret that Muster issues starts with this, so that it can be spotted wherever it turns up. */
export const TOKEN_PREFIX = "mst_";
const TOKEN_PATTERN = `${TOKEN_PREFIX}[A-Za-z0-9_-]{43}`;

const SECRET_NAME = /secret|token|passw|passphrase|credential|private|(^|_)(api)?(key|auth|pass|pat|dsn)($|_)/i;
const URL_WITH_PASSWORD = /^[a-z][a-z0-9+.-]*:\/\/[^/@\s]*:[^/@\s]+@/i;
const NAMES_A_PLACE = /_(file|path|dir|sock)$/i;
// Hiding a shorter value, such as "true", would mangle ordinary text.
const MIN_SECRET_LENGTH = 8;

/** The values in an environment that look like secrets, by their name or their shape. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    const secret = (SECRET_NAME.test(name) && !NAMES_A_PLACE.test(name)) || URL_WITH_PASSWORD.test(value);
    return secret && value.length >= MIN_SECRET_LENGTH ? [value] : [];
  });
}

export class Redactor {
  readonly secrets: readonly string[];
  private readonly pattern: RegExp;

  constructor(secrets: readonly string[] = []) {
    this.secrets = [...new Set(secrets)].sort((a, b) => b.length - a.length);
    const literals = this.secrets.map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    this.pattern = new RegExp([...literals, TOKEN_PATTERN].join("|"), "g");
  }

  with(secrets: readonly string[]): Redactor {
    return secrets.length === 0 ? this : new Redactor([...this.secrets, ...secrets]);
  }

  text(text: string): string {
    return text.replace(this.pattern, REDACTED);
  }

  /** Redacts every string inside plain data. */
  value<Value>(value: Value): Value {
    if (typeof value === "string") return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item) => this.value(item)) as Value;
    if (typeof value !== "object" || value === null || value instanceof Date) return value;
    const entries = Object.entries(value).map(([key, inner]) => [this.text(key), this.value(inner)]);
    return Object.fromEntries(entries) as Value;
  }

  /** Splits streamed text into what is safe to emit, and an end that may be the start of a secret. */
  split(text: string): { safe: string; held: string } {
    let cut = text.search(/m(?:s(?:t(?:_[A-Za-z0-9_-]{0,42})?)?)?$/);
    if (cut === -1) cut = text.length;
    for (const secret of this.secrets) {
      for (let start = Math.max(0, text.length - secret.length + 1); start < cut; start++) {
        if (text[start] === secret[0] && secret.startsWith(text.slice(start))) cut = start;
      }
    }
    for (const match of text.matchAll(this.pattern)) {
      if (match.index < cut && cut < match.index + match[0].length) cut = match.index;
    }
    return { safe: this.text(text.slice(0, cut)), held: text.slice(cut) };
  }
}
