// Looks for secrets in files of any size and kind. Bytes are read as Latin-1, which gives each one a character.
import { Refusal } from "@/lib/model/errors";
import { CONTEXT_LENGTH, describeSecret, Redactor } from "@/lib/model/redact";
import type { Secret } from "@/lib/model/secrets";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Reads one file after another, each in pieces. */
export class SecretScan {
  private readonly redactor: Redactor;
  private text = "";
  /** What comes before this has been read, and is kept only as context. */
  private from = 0;

  constructor({ secrets }: Redactor) {
    // A file may well say `POSTGRES_PASSWORD=postgres`, and gives nothing away by it.
    const telling = secrets.filter(({ reach }) => reach !== "assignment");
    this.redactor = new Redactor(telling.map((secret) => ({ ...secret, value: asBytes(secret.value) })));
  }

  /** The secrets in a whole file, each once. */
  async file(file: Bytes): Promise<Secret[]> {
    const found = new Map<string, Secret>();
    for await (const piece of file) for (const secret of this.take(piece).found) found.set(secret.value, secret);
    return [...found.values(), ...this.take(null).found.filter(({ value }) => !found.has(value))];
  }

  /** Takes the next piece, or null at the file's end. `read` is what is now settled; an end that may begin a secret waits. */
  take(piece: Uint8Array | null): { found: Secret[]; read: string } {
    const { from } = this;
    const text =
      this.text + (piece ? Buffer.from(piece.buffer, piece.byteOffset, piece.length).toString("latin1") : "");
    const until = piece ? Math.max(from, text.length - this.redactor.longest - CONTEXT_LENGTH) : text.length;
    const found = [...this.redactor.find(text)]
      .filter(({ index }) => index >= from && index < until)
      .map(({ secret }) => ({ ...secret, value: Buffer.from(secret.value, "latin1").toString() }));
    this.from = piece ? Math.min(until, CONTEXT_LENGTH) : 0;
    this.text = text.slice(until - this.from);
    return { found, read: text.slice(from, until) };
  }
}

/** Gives `send` a file that breaks off before the first byte of a secret, and then refuses it. */
export async function sendUnlessSecret<Value>(
  redactor: Redactor,
  file: Bytes,
  send: (file: AsyncIterable<Uint8Array>) => Promise<Value>,
): Promise<Value> {
  const scan = new SecretScan(redactor);
  let refusal: Refusal | undefined;
  function* pass(piece: Uint8Array | null): Generator<Uint8Array> {
    const { found, read } = scan.take(piece);
    if (found[0]) {
      refusal = new Refusal("invalid", `The file holds ${describeSecret(found[0])}. Take it out of the file.`);
      throw refusal;
    }
    if (read !== "") yield Buffer.from(read, "latin1");
  }
  async function* screened(): AsyncGenerator<Uint8Array> {
    for await (const piece of file) yield* pass(piece);
    yield* pass(null);
  }
  // A client over HTTP would report the broken upload as an outage.
  return send(screened()).catch((error: unknown) => Promise.reject(refusal ?? error));
}
