import { usePerform } from "@/components/data/operations";
import type { Submit } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";

type Wanted = Pick<Input<"cards.edit">, "title" | "body" | "priority" | "tenant">;

/** Saves the fields of a card that were edited, unless someone else has changed one of those meanwhile. */
export function useEdit(id: string): (read: (values: FormValues) => Wanted) => Submit {
  const perform = usePerform();
  return (read) => async (values, key) => {
    const { seen, ...edits } = values.edits(read(values));
    if (Object.keys(edits).length > 0) await perform("cards.edit", { ...edits, id, seen }, key);
  };
}
