import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { Pending } from "@/components/ui/pending";

export function AttachmentText({ url, children }: { url: string; children: (text: string) => ReactNode }): ReactNode {
  const query = useQuery({ queryKey: ["attachments.download", url], queryFn: async () => (await request(url)).text() });
  if (query.data !== undefined) return children(query.data);
  return (
    <div className="p-3.5">
      <Pending query={query} />
    </div>
  );
}
