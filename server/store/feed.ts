import type { TaskSummary } from "@/protocol/api";
import type { TaskEvent } from "@/protocol/events";
import { foldLive, type Live, type LiveUpdate, NOTHING_LIVE, settleLive } from "@/protocol/live";

const BATCH_MS = 25;

export interface Follower {
  events(events: TaskEvent[]): void;
  live(updates: LiveUpdate[]): void;
}

interface InFlight {
  /** As followers know it: without the batch. */
  live: Live;
  batch: LiveUpdate[];
  timer?: NodeJS.Timeout;
}

/** Carries stored events and transient updates from a task's writer to whoever is watching. */
export class Feed {
  onTask: (ownerId: string, summary: TaskSummary) => void = () => {};
  onRemoved: (ownerId: string, task: string) => void = () => {};
  onUnshared: (token: string) => void = () => {};
  private readonly followers = new Map<string, Set<Follower>>();
  private readonly inFlight = new Map<string, InFlight>();

  follow(task: string, follower: Follower): () => void {
    const followers = this.followers.get(task) ?? new Set();
    this.followers.set(task, followers.add(follower));
    return () => {
      if (followers.delete(follower) && followers.size === 0) this.followers.delete(task);
    };
  }

  live(task: string): Live {
    return this.inFlight.get(task)?.live ?? NOTHING_LIVE;
  }

  publishEvents(task: string, events: TaskEvent[]): void {
    const flight = this.inFlight.get(task);
    if (flight) {
      this.flush(task, flight);
      flight.live = events.reduce(settleLive, flight.live);
    }
    for (const follower of this.followers.get(task) ?? []) follower.events(events);
  }

  publishLive(task: string, update: LiveUpdate): void {
    const flight = this.inFlight.get(task) ?? { live: NOTHING_LIVE, batch: [] };
    this.inFlight.set(task, flight);
    flight.batch.push(update);
    flight.timer ??= setTimeout(() => this.flush(task, flight), BATCH_MS);
  }

  /** For a task that is no longer loaded. */
  forget(task: string): void {
    const flight = this.inFlight.get(task);
    if (flight) this.flush(task, flight);
    this.inFlight.delete(task);
  }

  private flush(task: string, flight: InFlight): void {
    clearTimeout(flight.timer);
    flight.timer = undefined;
    const updates = flight.batch.splice(0);
    if (updates.length === 0) return;
    flight.live = updates.reduce(foldLive, flight.live);
    for (const follower of this.followers.get(task) ?? []) follower.live(updates);
  }
}
