import { SLASH_COMMANDS } from "@/lib/model/conversations";
import { stopWork } from "../stop";
import { type Handler, invalid, isForCli, type Request, splitWord } from "./command";
import { gistOf } from "./control";
import { gate, goal, subgoal } from "./goal";
import { heartbeat } from "./heartbeat";
import { isLesson, learnDocs } from "./learn";
import { loop } from "./loop";

/** "/stop the loop" means the loop, which between two ticks has no turn to cut short. */
const stop: Handler = (request, text) => {
  const gist = gistOf(text);
  if (gist === "loop") return loop(request, "stop");
  return gist === "heartbeat" ? heartbeat(request, "stop") : stopWork(request.ctx, request.chat);
};

const HANDLERS = new Map<string, Handler>([
  ["goal", goal],
  ["subgoal", subgoal],
  ["gate", gate],
  ["heartbeat", heartbeat],
  ["hb", heartbeat],
  ["learn", learnDocs],
  ["loop", loop],
  ["proactive", loop],
  ["stop", stop],
  ["help", async () => SLASH_COMMANDS.map(({ usage, does }) => `${usage}: ${does}`).join("\n")],
]);

/** Null for an ordinary message, which may well start with a path. */
export function readCommand(typed: string): ((request: Request) => Promise<string>) | "cli" | null {
  const text = typed.replace(/^\/([a-z]+)[.,:;!?]+(?=\s|$)/i, (whole, name: string) =>
    HANDLERS.has(name.toLowerCase()) ? `/${name}` : whole,
  );
  if (!/^\/[a-z]+(\s|$)/i.test(text) || isLesson(text)) return null;
  if (isForCli(text)) return "cli";
  const [name, rest] = splitWord(text.slice(1));
  const handler = HANDLERS.get(name);
  if (!handler)
    throw invalid(`There is no command /${name}. /help lists them. To say it to the agent, put a word before it.`);
  return (request) => handler(request, rest);
}
