import { can } from "@/lib/model/access";
import { clip, formatAge } from "@/lib/model/format";
import { CUT_MARK } from "./present";
import type { Caller } from "./tool";

const COMMENT_CHARACTERS = 16_000;

/** What is new for a worker, to ride along with a tool's result. */
export async function noticesFor({ client, self }: Caller): Promise<object> {
  if (!can(self, "report")) return {};
  // The call may have ended the run, and its token with it. Its result must arrive whatever happens here.
  const notices = await client.call("me.notices", {}).catch(() => null);
  if (!notices) return {};
  const { comments, seconds_left: left } = notices;
  return {
    ...(comments.length > 0 && {
      new_comments: comments.map(({ author, author_kind, body }) => ({
        author,
        author_kind,
        body: clip(body, COMMENT_CHARACTERS, { mark: CUT_MARK }),
      })),
    }),
    ...(notices.budget_used && {
      checkpoint:
        `This card has used ${notices.budget_used}, and halts at the limit. Hand off now if the work is finished. If ` +
        "not, save it, and say with kanban_comment what is done and what is left.",
    }),
    ...(left !== null && {
      checkpoint:
        `This run is stopped in about ${formatAge(left)}. Hand off now if the work is finished. If not, save it, ` +
        "and say with kanban_comment what is done and what is left, so that the next attempt can carry on.",
    }),
  };
}
