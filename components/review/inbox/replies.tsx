import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Breaker } from "@/components/card/breaker";
import { useDraft } from "@/components/data/drafts";
import { usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { ReplyForm } from "@/components/requests/reply-form";
import { ActionButton } from "@/components/ui/button";
import { DiscardButton } from "@/components/ui/form";
import { GRANTS } from "@/lib/model/budgets";
import { stageOf } from "@/lib/model/seen";
import type { AttentionView } from "@/lib/model/views/people";
import { dismissalOf } from "./kinds";
import { Said } from "./said";

const answerTo = (id: string): string => `answer:${id}`;
const replyTo = (id: string): string => `reply:${id}`;

/** Which of a card's boxes hold text that has not been sent. */
export function useUnsent(id: string): { answer: boolean; reply: boolean } {
  const [[answer], [reply]] = [useDraft(answerTo(id)), useDraft(replyTo(id))];
  return { answer: answer !== undefined, reply: reply !== undefined };
}

/** The question comes from the card that the answer is guarded by, so that the two cannot differ. */
export function Resume({ card }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const { id, breaker, hold, status } = card.task;
  const typed = useUnsent(id).answer;
  const open = hold !== null && card.moves.includes("unblock");
  const grants = Boolean(breaker && GRANTS[breaker.name]);
  // A box that has been offered stays, since the focus may be in it.
  const [offered, setOffered] = useState<"answer" | "retry">();
  const asked = hold?.kind === "needs_input" ? "answer" : "retry";
  if (open && !grants && offered !== asked) setOffered(asked);
  const answers = offered !== "retry";
  const obstacle = hold
    ? card.refusals.unblock?.message
    : `The card no longer waits for an answer: its status is ${status}.`;
  return (
    <>
      <Said text={hold?.reason ?? null} plain={hold?.kind === "breaker"} />
      {grants ? <Breaker card={card} /> : !open && <p className="wrap-anywhere text-muted">{obstacle}</p>}
      {(offered || typed) && (
        <ReplyForm
          name={answerTo(id)}
          label={answers ? "Your answer" : "What has changed? (optional)"}
          verb={answers ? "Answer and resume" : "Try again"}
          required={answers}
          seen={stageOf(card.task)}
          send={async (text, key, seen) => {
            await perform("cards.unblock", { id, reason: text.trim() || undefined, seen }, key);
            toast.success("The card goes on");
          }}
        >
          {typed && <DiscardButton look="quiet">Discard draft</DiscardButton>}
        </ReplyForm>
      )}
    </>
  );
}

interface NoticeProps {
  entry: AttentionView;
  id: string;
  text: string | null;
  replies: boolean;
}

export function Notice({ entry, id, text, replies }: NoticeProps): ReactNode {
  const perform = usePerform();
  const typed = useUnsent(id).reply;
  const dismissal = dismissalOf(entry);
  const dismiss = dismissal && (
    <ActionButton action={() => perform("attention.dismiss", dismissal)}>Dismiss</ActionButton>
  );
  return (
    <>
      <Said text={text} />
      {replies ? (
        <ReplyForm
          name={replyTo(id)}
          label="Your reply"
          verb="Reply"
          required
          send={(body, key) => perform("cards.comment", { id, body, seen: {} }, key)}
        >
          {typed ? <DiscardButton look="quiet">Discard draft</DiscardButton> : dismiss}
        </ReplyForm>
      ) : (
        <div className="flex justify-end">{dismiss}</div>
      )}
    </>
  );
}
