import useSWR, { mutate, type SWRResponse } from "swr";
import type { Connection, Session, SystemState, TaskSummary } from "@/protocol/api";
import { get, taskApi } from "./api";

export const MODELS = "/api/models";

export const useSession = (): SWRResponse<Session, Error> => useSWR("/api/session", get<Session>);

export const useSystem = (): SystemState | undefined => useSWR("/api/system", get<SystemState>).data;

/** Undefined until they have loaded. */
export const useConnections = (): Connection[] | undefined =>
  useSWR(MODELS, get<{ connections: Connection[] }>).data?.connections;

/** Kept current by the task list, which hears of every change. */
export const useSummary = (task: string): TaskSummary | undefined =>
  useSWR(taskApi(task), get<TaskSummary>, { shouldRetryOnError: false }).data;

export const refreshConnections = (): Promise<unknown> => mutate(MODELS);

/** The connection with this id, or else the default one. */
export const chooseConnection = (connections: Connection[] = [], id?: string | null): Connection | undefined =>
  connections.find((one) => one.id === id) ?? connections.find((one) => one.isDefault) ?? connections[0];
