import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "@/components/data/api";
import { Pending } from "@/components/ui/pending";
import { messageOf } from "@/lib/model/errors";

interface Props {
  url: string;
  /** If it refuses the bytes, its reason is shown in place of the text. */
  decode(bytes: Uint8Array): string;
  children(text: string): ReactNode;
}

export function AttachmentText({ url, decode, children }: Props): ReactNode {
  const query = useQuery({
    queryKey: ["attachments.download", url],
    async queryFn(): Promise<{ text: string } | { refused: string }> {
      const bytes = new Uint8Array(await (await request(url)).arrayBuffer());
      try {
        return { text: decode(bytes) };
      } catch (error) {
        return { refused: bytes.includes(0) ? "It is neither text nor an image. Download it." : messageOf(error) };
      }
    },
  });
  const { data } = query;
  if (data) return "text" in data ? children(data.text) : <p className="text-muted">{data.refused}</p>;
  return (
    <div className="p-3.5">
      <Pending query={query} />
    </div>
  );
}
