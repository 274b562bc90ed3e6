import { currentApp } from "@/app/_server/app";
import { handleRequest } from "@/lib/api/http";

export const dynamic = "force-dynamic";

export function GET(request: Request): Promise<Response> {
  return handleRequest(currentApp(), request);
}
