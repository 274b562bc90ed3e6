import { type ReactNode, useEffect, useState } from "react";
import { Row } from "@/components/shared/settings-row";
import { Command, Rows, Section } from "@/components/ui/layout";

const ADDRESSES = [
  { name: "MCP", path: "/api/mcp", detail: "Tools to work the board." },
  { name: "A2A", path: "/api/a2a", detail: "v1.0 and v0.3. A message becomes a card." },
  { name: "A2A agent card", path: "/.well-known/agent-card.json", detail: "Leads a client there. Needs no token." },
];

export function AgentAddresses(): ReactNode {
  // Behind a proxy, only the browser knows the address that reaches this server.
  const [origin, setOrigin] = useState("");
  useEffect(() => setOrigin(location.origin), []);
  return (
    <Section title="Connect an agent">
      <p className="text-muted">
        An agent sends an API token as its bearer token, and acts as that person. Give it an account of its own.
      </p>
      <Rows>
        {ADDRESSES.map(({ name, path, detail }) => (
          <Row key={path} name={name} detail={detail}>
            <Command>{origin + path}</Command>
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
