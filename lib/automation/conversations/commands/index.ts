import { SLASH_COMMANDS } from "@/lib/model/conversations";
import { stopWork } from "../stop";
import { type Handler, invalid, isForCli, type Request, splitWord } from "./command";
import { gate, goal, subgoal } from "./goal";
import { heartbeat } from "./heartbeat";
import { isLesson, learnDocs } from "./learn";
import { loop } from "./loop";

const HANDLERS = new Map<string, Handler>([
  ["goal", goal],
  ["subgoal", subgoal],
  ["gate", gate],
  ["heartbeat", heartbeat],
  ["hb", heartbeat],
  ["learn", learnDocs],
  ["loop", loop],
  ["proactive", loop],
  ["stop", ({ ctx, chat }) => stopWork(ctx, chat)],
  ["help", async () => SLASH_COMMANDS.map(({ usage, does }) => `${usage}: ${does}`).join("\n")],
]);

/** Null for an ordinary message, which may well start with a path. */
export function readCommand(text: string): ((request: Request) => Promise<string>) | "cli" | null {
  if (!/^\/[a-z]+(\s|$)/i.test(text) || isLesson(text)) return null;
  if (isForCli(text)) return "cli";
  const [name, rest] = splitWord(text.slice(1));
  const handler = HANDLERS.get(name);
  if (!handler)
    throw invalid(`There is no command /${name}. /help lists them. To say it to the agent, put a word before it.`);
  return (request) => handler(request, rest);
}
