// What wasm-bindgen makes of ../src/lib.rs. Strings are JSON.

export default function load(options: { module_or_path: unknown }): Promise<unknown>;

export class Setup {
  constructor(settings: string);
  addDocument(name: string, text: string): void;
  addTool(declaration: string, call: (args: string, signal: AbortSignal) => Promise<string>): void;
  ask(question: string): Job;
  askAfter(question: string, earlier: Job): Job;
  drive(job: Job, onEvent: (event: string) => void): Promise<void>;
}

export class Job {
  send(command: string): boolean;
  waiting(): string;
  result(): string;
}
