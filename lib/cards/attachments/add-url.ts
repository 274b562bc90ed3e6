import { unescape as decodePercents } from "node:querystring";
import contentDisposition from "content-disposition";
import { z } from "zod";
import { loadOpenCard } from "@/lib/cards";
import { LIMITS } from "@/lib/model/limits";
import { attachmentView } from "@/lib/model/views/history";
import { inReadTransaction, type TaskContext, write } from "@/lib/platform/context";
import { type Fetched, fetchUntrusted } from "@/lib/platform/net";
import { attachBlob, attachmentFields, attachmentName } from "./add";
import { discardBlob, overSizeLimit, type StagedBlob, stageBlob } from "./blobs";

export interface StagedFile {
  blob: StagedBlob;
  filename: string;
  content_type?: string;
}

export const attachUrl = write({
  summary: "Fetch a URL and attach it to a card",
  route: "POST /boards/{board}/cards/{id}/attach-url",
  access: ["comment"],
  input: attachmentFields.extend({
    url: z.string().trim().max(8192).describe("A public http or https address"),
    filename: attachmentName.optional().describe("Taken from the answer or the URL if omitted"),
  }),
  output: attachmentView,
  async prepare(ctx, input): Promise<StagedFile> {
    await inReadTransaction(ctx, (reading) => loadOpenCard(reading, input));
    return fetchAttachment(ctx, input.url);
  },
  cleanUp: ({ blob }) => discardBlob(blob),
  run: (ctx, { url: _url, ...input }, { blob, filename, content_type }) =>
    attachBlob(
      ctx,
      { ...input, filename: input.filename ?? filename, content_type: input.content_type ?? content_type },
      blob,
    ),
});

export function fetchAttachment(ctx: TaskContext, url: string): Promise<StagedFile> {
  return fetchUntrusted(ctx, url, async (fetched) => {
    if (Number(fetched.headers["content-length"]) > LIMITS.attachmentBytes) throw overSizeLimit();
    const content_type = attachmentFields.shape.content_type.safeParse(fetched.headers["content-type"]).data;
    return { filename: nameOf(fetched), content_type, blob: await stageBlob(ctx.app.home, fetched.body) };
  });
}

function nameOf({ url, headers }: Fetched): string {
  const usable = (name: unknown): string | undefined => attachmentName.safeParse(name).data;
  return usable(offeredName(headers["content-disposition"])) ?? usable(decodePercents(url.pathname)) ?? "download";
}

function offeredName(header: string | undefined): string | undefined {
  try {
    return header && contentDisposition.parse(header).parameters.filename;
  } catch {
    return undefined;
  }
}
