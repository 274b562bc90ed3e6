import type { FormValues } from "@/components/ui/form-values";

/** The entries of a field that takes one a line. */
export function linesOf(values: FormValues, name: string): string[] {
  return values
    .text(name)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
