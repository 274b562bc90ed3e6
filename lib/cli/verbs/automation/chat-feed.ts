import type { ConversationView, MessageView } from "@/lib/model/views/conversations";
import type { Session } from "../../session";
import { oneLine } from "../../text";
import { formatMessage } from "./chat-text";

const RECENT = 20;
const PAGE = 100;
const REMEMBERED_CHARACTERS = 100_000;

interface Stream {
  run: number;
  /** Where its turn starts in the log, and how far that has been shown. */
  start: number;
  offset: number;
  shown: string;
  /** Its reply has arrived. */
  over: boolean;
}

/** Turns a conversation into one flow of text: its messages, and between them the turn under way. */
export class Feed {
  private cursor: number | undefined;
  private stream: Stream | undefined;
  private midLine = false;
  private speaking = false;
  /** A heartbeat's turn is not streamed, since it may turn out to have nothing to say. */
  private hushed = false;
  /** Messages that are on the screen already, because they were typed there. */
  readonly typed = new Set<number>();

  constructor(
    private readonly session: Session,
    private readonly conversation: string,
    private readonly write: (text: string) => void,
  ) {}

  async catchUp(): Promise<ConversationView> {
    const { session, conversation } = this;
    const view = await session.call("conversations.show", { conversation });
    let replied = false;
    for (let more = true; more; ) {
      const after = this.cursor;
      const page = await session.call("conversations.messages", { conversation, after, limit: after ? PAGE : RECENT });
      for (const message of page.messages) {
        await this.show(message);
        this.cursor = message.id;
        replied ||= message.kind === "agent";
      }
      more = page.more && after !== undefined;
    }
    // The view is older than a reply that came with it, and may name the turn which that reply ended.
    if (!replied && !this.hushed) await this.followTurn(view);
    return view;
  }

  say(text: string): void {
    this.write(`${this.midLine ? "\n" : ""}\n${text}\n`);
    this.midLine = false;
    this.speaking = false;
  }

  private async show(message: MessageView): Promise<void> {
    const { id, kind, quiet, run_id, text, author } = message;
    if (kind === "heartbeat" || kind === "agent" || kind === "muster") this.hushed = kind === "heartbeat";
    const { stream } = this;
    if (kind === "agent" && stream?.run === run_id && !stream.over) {
      await this.readLog(stream, author);
      stream.over = true;
      this.speaking = false;
      if (stream.shown.includes(text.trim().slice(-1000))) return;
    }
    if (!this.typed.delete(id) && !quiet && kind !== "heartbeat") this.say(formatMessage(message));
  }

  private async followTurn({ state, run_id: run, log_offset: start, lane }: ConversationView): Promise<void> {
    if (state !== "working" || run === null || start === null) return;
    const last = this.stream?.run === run ? this.stream : undefined;
    if (last?.start !== start) {
      this.stream = { run, start, offset: Math.max(start, last?.offset ?? 0), shown: "", over: false };
    }
    if (this.stream && !this.stream.over) await this.readLog(this.stream, lane);
  }

  private async readLog(stream: Stream, speaker: string): Promise<void> {
    for (;;) {
      const { text, next_offset, size } = await this.session.call("runs.log", {
        run_id: stream.run,
        offset: stream.offset,
      });
      stream.offset = next_offset;
      if (text === "") return;
      stream.shown = (stream.shown + text).slice(-REMEMBERED_CHARACTERS);
      if (!this.speaking) this.say(oneLine(speaker));
      this.speaking = true;
      this.write(`${this.midLine ? "" : "  "}${text.replace(/\n(?!$)/g, "\n  ")}`);
      this.midLine = !text.endsWith("\n");
      if (next_offset >= size) return;
    }
  }
}
