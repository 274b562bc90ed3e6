"use client";

import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields";

interface AddressFieldProps {
  name: string;
  label: string;
  defaultValue?: string | readonly string[];
}

/** Several addresses in one field. Read it with `values.words(name)`. */
export function AddressField({ name, label, defaultValue = [] }: AddressFieldProps): ReactNode {
  return <TextField name={name} label={label} defaultValue={[defaultValue].flat().join(", ")} />;
}
