/** All that the web tier asks of whoever runs tasks. */
export interface WorkerApi {
  /** The task's inbox has something new. Resolves once the task's status reflects it. */
  wake(task: string): Promise<void>;
}
