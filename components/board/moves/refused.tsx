import { toast } from "sonner";
import { isUnreachable } from "@/components/data/api";
import { CardIdLinks } from "@/components/ui/card-id-links";
import { Message } from "@/components/ui/message";
import { isRefusal, messageOf } from "@/lib/model/errors";

const READING_MS = 10_000;

export function showRefusedMove(board: string, message: string, cards: string[] = [], title = "Not moved"): void {
  toast.error(title, {
    id: "refused-move",
    duration: READING_MS,
    description: (
      <span className="wrap-anywhere text-ink">
        <Message>{message}</Message> <CardIdLinks board={board} ids={cards} />
      </span>
    ),
  });
}

/** With no answer, nobody can say whether the move was made. */
export function showFailedMove(board: string, error: unknown): void {
  const cards = isRefusal(error) ? error.details.cards : [];
  showRefusedMove(board, messageOf(error), cards, isUnreachable(error) ? "Move not confirmed" : undefined);
}
