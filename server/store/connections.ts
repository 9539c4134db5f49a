import { randomUUID } from "node:crypto";
import type { Connection, ConnectionInput } from "@/protocol/api";
import type { PrismaClient } from "./generated/client";
import type { Secrets } from "./secrets";

export const ENVIRONMENT_CONNECTION = "environment";

export type EnvironmentModel = Omit<ConnectionInput, "label" | "isDefault">;

/** For the server alone: it holds the key. */
export interface KeyedConnection {
  connection: Connection;
  apiKey: string;
}

export class Connections {
  constructor(
    private readonly db: PrismaClient,
    private readonly secrets: Secrets,
    private readonly environment: EnvironmentModel | undefined,
  ) {}

  /** The default is the one chosen last; failing that, the environment's; failing that, the oldest. */
  private async all(ownerId: string): Promise<KeyedConnection[]> {
    const rows = await this.db.connection.findMany({ where: { ownerId }, orderBy: { createdAt: "asc" } });
    const stored = rows.map((row) => ({ ...row, apiKey: row.sealedKey ? this.secrets.unseal(row.sealedKey) : "" }));
    const { environment } = this;
    const given = environment && {
      ...environment,
      id: ENVIRONMENT_CONNECTION,
      label: environment.model,
      chosenAt: null,
    };
    const all = given ? [given, ...stored] : stored;
    const [chosen] = all.toSorted((a, b) => Number(b.chosenAt) - Number(a.chosenAt));
    return all.map(({ id, label, baseUrl, model, contextWindow, vision, apiKey = "" }) => {
      const flags = {
        hasKey: apiKey !== "",
        isDefault: id === chosen?.id,
        fromEnvironment: id === ENVIRONMENT_CONNECTION,
      };
      return { connection: { id, label, baseUrl, model, contextWindow, vision, ...flags }, apiKey };
    });
  }

  async list(ownerId: string): Promise<Connection[]> {
    return (await this.all(ownerId)).map(({ connection }) => connection);
  }

  /** With no id, finds the default. */
  async find(ownerId: string, id: string | null): Promise<KeyedConnection | undefined> {
    return (await this.all(ownerId)).find(({ connection }) =>
      id === null ? connection.isDefault : connection.id === id,
    );
  }

  /** Returns the connection's id. */
  async save(
    ownerId: string,
    id: string | undefined,
    { apiKey, isDefault, ...fields }: ConnectionInput,
  ): Promise<string> {
    const chosenAt = isDefault === undefined ? undefined : isDefault ? new Date() : null;
    const data = { ...fields, chosenAt, sealedKey: apiKey ? this.secrets.seal(apiKey) : null };
    if (id) return (await this.db.connection.update({ where: { id, ownerId }, data })).id;
    return (await this.db.connection.create({ data: { ...data, id: randomUUID(), ownerId } })).id;
  }

  async remove(ownerId: string, id: string): Promise<void> {
    await this.db.connection.deleteMany({ where: { id, ownerId } });
  }
}
