import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { RemoveButton } from "@/components/shared/remove-button";
import { ActionButton, type ButtonProps } from "@/components/ui/button";
import { boardPath } from "@/lib/model/paths";

export function AddSampleButton(button: ButtonProps): ReactNode {
  const perform = usePerform();
  const router = useRouter();
  return (
    <ActionButton action={async () => router.push(boardPath((await perform("sample.add", {})).board))} {...button}>
      Try the sample board
    </ActionButton>
  );
}

export function RemoveSampleButton(): ReactNode {
  const perform = usePerform();
  const router = useRouter();
  const sample = useBoards().find((board) => board.sample);
  return (
    useCan("install") &&
    sample && (
      <RemoveButton
        button={{ children: "Remove sample" }}
        subject={{ kind: "sample", name: sample.slug }}
        title="Remove the sample board"
        description="Its workers are stopped, and its cards and lanes go. Other boards stay as they are."
        remove={({ dependents }, key) => perform("sample.remove", { dependents }, key).then(() => router.push("/"))}
      />
    )
  );
}
