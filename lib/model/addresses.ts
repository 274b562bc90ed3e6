interface AddressKind {
  /** What may follow the kind and its colon. */
  shape: RegExp;
  forms: string;
  normalise?(rest: string): string;
  describe(rest: string): string;
  /** The target that an admin must have set up, if it needs one. */
  target(rest: string): string | null;
  /** The part of the address whose deliveries share one queue and rate limit, if that is not the whole address. */
  queue?(rest: string): string;
}

export const DELIVERY_MODES = ["notify", "wake", "notify+wake"] as const;

const NAME = "[a-z0-9][a-z0-9_-]{0,63}";
const TARGET_NAME = new RegExp(`^${NAME}$`);
/** A channel's id is in capitals, and so never an incoming webhook's name. */
const SLACK_CHANNEL = "(?:[CDGUW][A-Z0-9]{2,20}|#[\\p{L}\\p{N}_-]{1,80})(?::\\d+\\.\\d+)?";

const lower = (rest: string): string => rest.toLowerCase();

export function chatOf(rest: string): { chat: string; thread?: string } {
  const [chat = "", thread] = rest.split(":");
  return { chat, thread };
}

export function conversationOf(rest: string): { id: string; wake: boolean } {
  const [id = "", mode] = rest.split(":");
  return { id, wake: mode === "wake" };
}

function inChat(noun: string, rest: string): string {
  const { chat, thread } = chatOf(rest);
  return `${noun} ${chat}${thread ? `, thread ${thread}` : ""}`;
}

/** Every kind of address. A new one needs a row here, and a sender in lib/people/notifications. */
const KINDS = {
  inbox: {
    shape: /^\S{0,64}$/u,
    forms: "inbox or inbox:PERSON",
    normalise: lower,
    describe: (rest) => (rest ? `${rest}'s inbox` : "the inbox"),
    target: () => null,
  },
  file: {
    shape: TARGET_NAME,
    forms: "file:NAME",
    normalise: lower,
    describe: (rest) => `the file ${rest}`,
    target: (rest) => `file:${rest}`,
  },
  webhook: {
    shape: TARGET_NAME,
    forms: "webhook:NAME",
    normalise: lower,
    describe: (rest) => `the webhook ${rest}`,
    target: (rest) => `webhook:${rest}`,
  },
  slack: {
    shape: new RegExp(`^(?:${NAME}|${SLACK_CHANNEL})$`, "u"),
    forms: "slack:CHANNEL_ID[:THREAD], slack:#channel or slack:NAME",
    describe: (rest) => (TARGET_NAME.test(rest) ? `the Slack webhook ${rest}` : inChat("Slack channel", rest)),
    target: (rest) => (TARGET_NAME.test(rest) ? `slack:${rest}` : "slack"),
    queue: (rest) => chatOf(rest).chat,
  },
  telegram: {
    shape: /^(?:-?\d{1,19}|@\w{4,64})(?::\d{1,15})?$/,
    forms: "telegram:CHAT_ID[:THREAD]",
    describe: (rest) => inChat("Telegram chat", rest),
    target: () => "telegram",
    queue: (rest) => chatOf(rest).chat,
  },
  conversation: {
    shape: /^\w{1,64}(?::wake)?$/,
    forms: "conversation:ID, or conversation:ID:wake to start a turn",
    normalise: lower,
    describe: (rest) =>
      `the conversation ${conversationOf(rest).id}${conversationOf(rest).wake ? ", waking its agent" : ""}`,
    target: () => null,
    queue: (rest) => conversationOf(rest).id,
  },
} satisfies Record<string, AddressKind>;

export type AddressKindName = keyof typeof KINDS;

export interface Address {
  kind: AddressKindName;
  rest: string;
  /** The whole address, normalised. */
  text: string;
  target: string | null;
  queue: string;
}

export function splitAddress(text: string): { kind: string; rest: string } {
  const [kind = "", ...rest] = text.trim().split(":");
  return { kind: kind.toLowerCase(), rest: rest.join(":") };
}

function rulesOf(kind: string): AddressKind | undefined {
  return Object.hasOwn(KINDS, kind) ? KINDS[kind as AddressKindName] : undefined;
}

export function parseAddress(text: string): Address | null {
  const { kind, rest: written } = splitAddress(text);
  const rules = rulesOf(kind);
  const rest = rules?.normalise?.(written) ?? written;
  if (!rules?.shape.test(rest)) return null;
  return {
    kind: kind as AddressKindName,
    rest,
    text: rest ? `${kind}:${rest}` : kind,
    target: rules.target(rest),
    queue: `${kind}:${rules.queue?.(rest) ?? rest}`,
  };
}

/** The valid forms of the kind of address that the text starts with, or of every kind if it names none. */
export function addressForms(text: string): string {
  const all = Object.values(KINDS).map(({ forms }) => forms);
  return rulesOf(splitAddress(text).kind)?.forms ?? all.join("; ");
}

export function describeAddress(text: string): string {
  const address = parseAddress(text);
  return address ? KINDS[address.kind].describe(address.rest) : text;
}
