import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { Pending } from "@/components/ui/pending";
import { decodeLossily } from "@/lib/model/decode";

/** Loads a stored diff, whose files may differ in encoding. */
export function AttachmentText({ url, children }: { url: string; children(text: string): ReactNode }): ReactNode {
  const query = useQuery({
    queryKey: ["attachments.download", url],
    queryFn: async () => decodeLossily(new Uint8Array(await (await request(url)).arrayBuffer())),
  });
  if (query.data !== undefined) return children(query.data);
  return (
    <div className="p-3.5">
      <Pending query={query} />
    </div>
  );
}
