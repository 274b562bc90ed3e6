import mime from "mime";
import { z } from "zod";
import {
  attachmentFields,
  attachmentName,
  discardBlob,
  fetchAttachment,
  type StagedFile,
  stageBlob,
} from "@/lib/cards/attachments";
import { LIMITS } from "@/lib/model/limits";
import type { TaskContext } from "@/lib/platform/context";

export const sentFiles = z
  .array(
    z
      .strictObject({
        bytes: z.base64("must be base64").optional(),
        url: z.string().trim().max(8192).optional().describe("A public http or https address"),
        filename: attachmentName.optional(),
        content_type: attachmentFields.shape.content_type,
      })
      .refine(({ bytes, url }) => (bytes === undefined) !== (url === undefined), "must have either bytes or a url"),
  )
  .max(LIMITS.artifacts)
  .default([]);
type SentFile = z.output<typeof sentFiles>[number];

/** Brings every file to the disk, or none. */
export async function stageFiles(ctx: TaskContext, files: SentFile[]): Promise<StagedFile[]> {
  const staged: StagedFile[] = [];
  try {
    for (const file of files) staged.push(await stageFile(ctx, file, staged.length + 1));
    return staged;
  } catch (error) {
    discardFiles(staged);
    throw error;
  }
}

export function discardFiles(files: StagedFile[]): void {
  for (const { blob } of files) discardBlob(blob);
}

async function stageFile(ctx: TaskContext, file: SentFile, nth: number): Promise<StagedFile> {
  const { bytes = "", url, filename, content_type } = file;
  if (url !== undefined) {
    const fetched = await fetchAttachment(ctx, url);
    return {
      blob: fetched.blob,
      filename: filename ?? fetched.filename,
      content_type: content_type ?? fetched.content_type,
    };
  }
  const blob = await stageBlob(ctx.app.home, [Buffer.from(bytes, "base64")]);
  return { blob, content_type, filename: filename ?? `file-${nth}.${mime.getExtension(content_type ?? "") || "bin"}` };
}
