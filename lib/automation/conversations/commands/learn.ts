import { requestScan } from "@/lib/learning/doc-watch";
import { docSitePath } from "@/lib/model/doc-watch";
import { type Handler, invalid, splitWord, takeFlags } from "./command";

const USAGE = "Say what to learn: /learn docs URL [--lane NAME] [--prefix URL] [--baseline], or /learn TEXT.";

/** Any `/learn …` but `/learn docs URL` is an ordinary turn. */
export function isLesson(text: string): boolean {
  return /^\/learn\s+\S/i.test(text) && !/^\/learn\s+docs(\s*$|\s+\S*(\/|\w\.\w))/i.test(text);
}

export const learnDocs: Handler = async ({ ctx, chat, replyTo }, text) => {
  const { head, flags } = takeFlags(splitWord(text)[1], ["lane", "prefix", "baseline"]);
  if (!/^\S+$/.test(head)) throw invalid(USAGE);
  const request = {
    board: chat.boardSlug,
    url: head.replace(/^<(.*)>$/, "$1"),
    prefix: flags.get("prefix") || undefined,
    assignee: flags.get("lane")?.toLowerCase() || undefined,
    baseline: flags.has("baseline"),
  };
  const site = await requestScan(ctx, request, [`conversation:${chat.id}`, ...(replyTo ? [replyTo] : [])]);
  const outcome = request.baseline
    ? "No cards are made this time"
    : "Each new, changed or removed page gets a held card";
  return `Reading ${site.prefix}. ${outcome}. The result will come here, and ${docSitePath(site.id)} shows the progress.`;
};
