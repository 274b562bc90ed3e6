import { currentApp } from "@/app/_server/app";
import { handleRequest } from "@/lib/api/http";

export const dynamic = "force-dynamic";

function handle(request: Request): Promise<Response> {
  return handleRequest(currentApp(), request);
}

export {
  handle as DELETE,
  handle as GET,
  handle as HEAD,
  handle as OPTIONS,
  handle as PATCH,
  handle as POST,
  handle as PUT,
};
