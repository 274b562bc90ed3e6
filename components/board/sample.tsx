import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { ActionButton, type ButtonProps } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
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
  return (
    useCan("install") && (
      <FormButton
        button={{ look: "quiet", children: "Remove sample" }}
        title="Remove the sample board"
        description="Its workers are stopped, and its cards and lanes go. Other boards stay as they are."
        verb="Remove"
        danger
        draft={false}
        submit={() => perform("sample.remove", {}).then(() => router.push("/"))}
      />
    )
  );
}
