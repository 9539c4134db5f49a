import { connectModel } from "@/server/model/connect";
import { recordedModel } from "@/server/model/recorded";
import { type Model, ModelError } from "@/server/model/types";
import { findExample } from "@/server/store/examples";
import type { Store } from "@/server/store/store";
import type { Task } from "@/server/store/tasks";

const HOW = "Connect a model in Settings, or set OPENAI_BASE_URL, OPENAI_API_KEY and HANDIWORK_MODEL.";

export async function modelFor(store: Store, task: Task, messages: number): Promise<Model> {
  // A recording answers only the message that it was recorded for, and only until a model is chosen.
  const example =
    task.example !== null && task.modelId === null && messages <= 1 ? findExample(task.example) : undefined;
  if (example) return recordedModel(example.replies);
  const found = await store.connections.find(task.ownerId, task.modelId);
  if (found) return connectModel({ ...found.connection, apiKey: found.apiKey });
  // Falling back to the default would send the task to a provider that the user did not choose for it.
  if (task.modelId !== null)
    throw new ModelError("no_model", "This task's model is no longer connected. Choose another.");
  throw new ModelError(
    "no_model",
    task.example
      ? `This example was recorded, so a follow-up needs a real model. ${HOW}`
      : `No model is connected. ${HOW}`,
  );
}
