import { loadRole } from "@/server/agent/role";

export const LEAD_ROLE = loadRole("lead");
