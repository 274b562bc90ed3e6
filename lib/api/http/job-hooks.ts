import { type App, fireJobHook, verifyJobHook } from "@/lib/api/operations";
import { boundedBody } from "./input";
import { jsonResponse } from "./responses";
import { limitHooks } from "./throttle";

const BODY_BYTES = 256 * 1024;

/** The signature is the credential here. */
export async function handleJobHook(app: App, request: Request, jobId: string): Promise<Response> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of boundedBody(request, BODY_BYTES, "webhook's body")) chunks.push(chunk);
  const hook = await verifyJobHook(app, jobId, { headers: request.headers, body: Buffer.concat(chunks) }).catch(
    async (error: unknown) => {
      // Counted apart, so that strangers cannot use up the allowance of a real sender.
      await limitHooks(app, "unsigned");
      throw error;
    },
  );
  // So are repeats, which anyone who has seen one request can send.
  await limitHooks(app, `${hook.isRepeat ? "repeat" : "job"}/${jobId}`);
  return jsonResponse(await fireJobHook(app, hook), 202);
}
