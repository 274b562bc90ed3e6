import { stripVTControlCharacters } from "node:util";
import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { clip } from "@/lib/model/format";
import { Excerpt } from "@/lib/runner/excerpt";
import type { RunOutput } from "@/lib/runner/output";

const REPLY_END_CHARACTERS = 40_000;
const LINE_CHARACTERS = 300;
/** The arguments that say most about a call, whatever the agent. */
const SUBJECTS = ["command", "cmd", "path", "filePath", "file_path", "pattern", "url", "query", "code"];

/** Turns one turn's updates into a log that a person can follow. */
export class Activity {
  private message = new Excerpt(REPLY_END_CHARACTERS, REPLY_END_CHARACTERS);
  private messageEnded = false;
  private held = "";
  private midLine = false;
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly announced = new Set<string>();

  constructor(
    private readonly output: RunOutput,
    private readonly onCallOver: (call: ToolCallUpdate) => void,
  ) {}

  add(update: SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") this.say(update.content.text);
    else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") this.track(update);
    // Thinking is not logged, but it shows that the agent has not stalled.
    else void this.output.write("");
  }

  /** Merges an update of a tool call with all that the agent has said about that call so far. */
  whole(call: ToolCallUpdate): ToolCallUpdate {
    const given = Object.entries(call).filter(([, value]) => value != null);
    return { ...this.calls.get(call.toolCallId), ...Object.fromEntries(given), toolCallId: call.toolCallId };
  }

  /** Ends the turn's log, and gives the agent's last message. */
  async finish(): Promise<string> {
    for (const call of this.calls.values()) this.announce(call);
    this.endMessage();
    await this.output.write("");
    return this.message.toString();
  }

  endMessage(): void {
    this.emit(this.output.redactor.text(this.held));
    this.held = "";
    if (this.midLine) void this.output.write("\n");
    this.midLine = false;
    this.messageEnded = true;
  }

  private say(text: string): void {
    if (this.messageEnded && text.trim() === "") return;
    if (this.messageEnded) this.message = new Excerpt(REPLY_END_CHARACTERS, REPLY_END_CHARACTERS);
    this.messageEnded = false;
    const { safe, held } = this.output.redactor.split(this.held + text);
    this.held = held;
    this.emit(safe);
  }

  private emit(text: string): void {
    if (text !== "") this.midLine = !text.endsWith("\n");
    this.message.add(text);
    void this.output.write(text);
  }

  private track(update: ToolCallUpdate): void {
    const call = this.whole(update);
    this.calls.set(call.toolCallId, call);
    // Some agents announce a call before the model has written its arguments, or start it before they send them.
    const over = call.status === "completed" || call.status === "failed";
    const started = call.status === "in_progress" && Object.keys(call.rawInput ?? {}).length > 0;
    if (over || started || subjectOf(call) || call.content?.length) this.announce(call);
    else void this.output.write("");
    if (call.status === "failed") this.line(`✗ ${titleOf(call)} failed: ${resultOf(call)}`);
    if (over) {
      this.calls.delete(call.toolCallId);
      this.announced.delete(call.toolCallId);
      this.onCallOver(call);
    }
  }

  private announce(call: ToolCallUpdate): void {
    if (this.announced.has(call.toolCallId)) return;
    this.announced.add(call.toolCallId);
    const subject = subjectOf(call);
    const title = titleOf(call);
    this.line(`→ ${title}${subject && !title.includes(subject) ? `: ${subject}` : ""}`);
  }

  private line(text: string): void {
    this.endMessage();
    // The text is redacted before it is cut, since half a secret would not be recognised.
    const flat = stripVTControlCharacters(this.output.redactor.text(text)).replace(/\s+/g, " ").trim();
    void this.output.write(`${clip(flat, LINE_CHARACTERS)}\n`);
  }
}

export function titleOf(call: ToolCallUpdate): string {
  return call.title || call.name || call.kind || "A tool";
}

function subjectOf({ rawInput }: ToolCallUpdate): string | undefined {
  const input: Record<string, unknown> = Object(rawInput);
  return SUBJECTS.map((key) => input[key]).find((value) => typeof value === "string");
}

export function resultOf({ content, rawOutput }: ToolCallUpdate): string {
  const texts = (content ?? []).flatMap((part) =>
    part.type === "content" && part.content.type === "text" ? [part.content.text] : [],
  );
  return texts.join(" ") || (rawOutput == null ? "no reason given" : JSON.stringify(rawOutput));
}
