import { toast } from "sonner";
import { CardIdLinks } from "@/components/ui/card-id-links";

const READING_MS = 10_000;

export function showRefusedMove(board: string, message: string, cards: string[] = []): void {
  toast.error("Not moved", {
    id: "refused-move",
    duration: READING_MS,
    description: (
      <span className="wrap-anywhere text-ink">
        {message} <CardIdLinks board={board} ids={cards} />
      </span>
    ),
  });
}
