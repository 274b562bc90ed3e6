import { homedir } from "node:os";
import { InvalidArgumentError } from "@commander-js/extra-typings";
import type { Input } from "@/lib/api/operations/types";
import { type Io, notFromChat } from "../io";

export function workspace(io: Io, text: string): Pick<Input<"cards.create">, "workspace_kind" | "workspace_path"> {
  const [, kind, path] = /^(scratch$|dir|worktree)(?::([/~].*))?$/s.exec(text) ?? [];
  if (!kind)
    throw new InvalidArgumentError(
      "It must be scratch, dir, worktree, dir:PATH or worktree:PATH, with an absolute path.",
    );
  if (io.guest && path?.startsWith("~")) throw notFromChat("use ~ for a home folder");
  // The shell leaves a ~ alone in the middle of a word.
  return {
    workspace_kind: kind as "scratch" | "dir" | "worktree",
    workspace_path: path?.replace(/^~(?=\/|$)/, homedir()),
  };
}
