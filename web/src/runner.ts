import { XzReadableStream } from "xz-decompress";
import type { Job, News, Outcome, Reply } from "./protocol.ts";

async function compiledEngine(): Promise<WebAssembly.Module> {
  const response = await fetch("engine.wasm.xz");
  if (!response.ok || !response.body) throw new Error(`its file gave the status ${response.status}`);
  const unpacked = new XzReadableStream(response.body);
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}

export const engine = compiledEngine();

/** A worker from a blob keeps to the page's policy on requests, where one from a file would not. */
const SOURCE = URL.createObjectURL(new Blob([`importScripts(${JSON.stringify(new URL("worker.js", location.href))})`], { type: "text/javascript" }));

/** Does one job at a time in a worker. */
export class Runner {
  private worker: Worker | null = null;
  private settle: ((outcome: Outcome | null) => void) | null = null;

  /** Stops the job before it. Gives null if it is stopped itself. */
  run(job: Job, hear: (news: News) => void = () => {}): Promise<Outcome | null> {
    this.stop();
    return new Promise((settle) => {
      this.settle = settle;
      engine.then(
        (module) => this.settle === settle && this.begin(module, job, hear),
        (error) => this.end({ problem: { text: `error: the engine cannot be loaded: ${error}` } }, true),
      );
    });
  }

  stop() {
    if (this.settle) this.end(null, true);
  }

  private begin(module: WebAssembly.Module, job: Job, hear: (news: News) => void) {
    if (!this.worker) {
      this.worker = new Worker(SOURCE);
      this.worker.postMessage(module);
    }
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => ("news" in data ? hear(data.news) : this.end(data.outcome, data.isSpent));
    this.worker.onerror = (event) => this.end({ problem: { text: `error: the worker has failed: ${event.message}` } }, true);
    this.worker.postMessage(job);
  }

  private end(outcome: Outcome | null, isSpent: boolean) {
    if (isSpent && this.worker) {
      this.worker.onmessage = null;
      this.worker.terminate();
      this.worker = null;
    }
    this.settle?.(outcome);
    this.settle = null;
  }
}
