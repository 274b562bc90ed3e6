import { discoverAgents, followLaneTest, startLaneTest } from "@/lib/fleet/lane-setup";

export const LANE_SETUP_OPERATIONS = {
  "lanes.discover": discoverAgents,
  "lanes.test": startLaneTest,
  "lanes.followTest": followLaneTest,
} as const;
