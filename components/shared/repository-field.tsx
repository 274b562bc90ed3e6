import type { ComponentProps, ReactNode } from "react";
import { useOperation } from "@/components/data/operations";
import { SelectField } from "@/components/ui/fields";
import type { RepositoryView } from "@/lib/model/views/repositories";

interface RepositoryFieldProps extends Omit<ComponentProps<typeof SelectField>, "label"> {
  label?: string;
  /** Offered even if it is no named repository, so that saving the form does not clear it. */
  current?: string | null;
}

export function useNamedRepositories(): RepositoryView[] {
  return useOperation("repos.list", {}).data?.filter(({ named }) => named) ?? [];
}

/** Its children are the choices that name no repository. It is left out while there is nothing to choose. */
export function RepositoryField({ current, children, ...select }: RepositoryFieldProps): ReactNode {
  const named = useNamedRepositories();
  const names = new Set([...named.map(({ name }) => name), ...(current ? [current] : [])]);
  if (names.size === 0) return null;
  return (
    <SelectField label="Repository" defaultValue={current ?? undefined} {...select}>
      {children}
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
}
