import { Paperclip } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, type ButtonProps } from "./button";

export function FileButton({
  onFiles,
  children,
  ...button
}: ButtonProps & { onFiles: (files: File[]) => void }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        aria-label="Files to attach"
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // So that the same file can be chosen again.
          target.value = "";
        }}
      />
      <Button onClick={() => input.current?.click()} {...button}>
        <Paperclip /> {children}
      </Button>
    </>
  );
}
