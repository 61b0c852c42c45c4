/** Makes an agent. It rejects, naming the cause, if a setting, a document or a tool cannot work. */
export function createAgent(options?: AgentOptions): Promise<Agent>;

export interface AgentOptions {
  /** With none, the demo stands in for a model. */
  settings?: Settings;
  /** Plain text or Markdown, which the agent can search. */
  documents?: Iterable<{ name: string; text: string }>;
  tools?: Iterable<Tool>;
  /** The wasm module, where it is not beside this package's script. Only the first agent loads it. */
  wasm?: string | URL | Response | BufferSource | WebAssembly.Module;
}

export interface Agent {
  /** Starts work at once. It throws for an empty question, an unknown command or a lack of sources. */
  ask(question: string, options?: AskOptions): Run;
  /** Goes on with a paused run, with this agent's settings. The new run has only the new events. */
  resume(run: Run, options?: RunOptions): Run;
}

export interface RunOptions {
  /** Stops the run and aborts its requests. The result's status is then `cancelled`. */
  signal?: AbortSignal;
  /** Says whether a call may be made. Without it, calls that need approval are refused. */
  approve?(request: Permission): boolean | Promise<boolean>;
  /** Answers a clarifying question. Without it, the model is told to take the natural reading. */
  clarify?(question: string): string | Promise<string>;
}

export interface AskOptions extends RunOptions {
  effort?: "brief" | "standard" | "thorough";
  sources?: {
    documents?: boolean;
    /** With an empty list, no search, read or MCP request is made. */
    services?: SearchService[];
    includeDomains?: string[];
    excludeDomains?: string[];
  };
  /** The question before this one. Its answer and evidence stay available. */
  after?: Run;
}

/** Each iteration gives all the events from the first. Leaving one early does not stop the run. */
export interface Run extends AsyncIterable<RunEvent> {
  /** Check its `status`: it rejects only if `approve` or `clarify` throws. */
  readonly result: Promise<Result>;
}

export interface Result {
  /** `partial` has gaps, which the text names. `paused` needs a key, credit or the network. */
  status: "done" | "partial" | "failed" | "cancelled" | "paused";
  /** The answer as Markdown. A report has numbered citations and a list of sources. */
  text: string;
  /** Each claim with its passages. A quick answer has none. */
  report: Report | null;
  /** What went wrong, for a person. */
  error: string | null;
}

export interface Tool {
  /** Up to 64 ASCII letters, digits, `_` and `-`, starting with a letter. */
  name: string;
  /** What it does and when to use it, for the model. */
  description: string;
  /** A JSON schema with `type: "object"`. Only its `required` fields are checked before a call. */
  parameters: Record<string, unknown>;
  /** Whether each call goes to `approve` first. */
  needsApproval?: boolean;
  /** Gives text, `{text, title}` or any JSON, which becomes a source. The model is shown what it throws. */
  call(args: any, context: { signal: AbortSignal }): unknown;
}

export interface Permission {
  call_id: string;
  tool: string;
  /** The name and address of its MCP server, if it has one. */
  server: string | null;
  address: string | null;
  arguments: Record<string, unknown>;
  /** Whether an earlier call to this tool broke off, and may have taken effect. */
  interrupted: boolean;
}

/** The settings file of the page. Omitted fields keep their defaults. */
export interface Settings {
  model?: ModelSettings;
  workerModel?: ModelSettings | null;
  search?: (Service & { service: SearchService })[];
  reader?: (Service & { service?: "jina" }) | null;
  mcp?: (Service & { name: string; baseUrl: string; allow?: string[] })[];
  limits?: {
    maxModelCalls?: number | null;
    maxTokens?: number | null;
    maxCost?: number | null;
    maxMinutes?: number | null;
    maxParallelTasks?: number;
    maxPromptTokens?: number | null;
  };
}

export interface Service {
  baseUrl?: string;
  apiKey?: string;
}

export interface ModelSettings extends Service {
  protocol?: "demo" | "openai-chat" | "openai-responses" | "anthropic" | "gemini";
  name?: string;
  contextWindow?: number | null;
  maxOutputTokens?: number | null;
  inputPrice?: number | null;
  outputPrice?: number | null;
}

export type SearchService =
  | "tavily" | "firecrawl" | "jina" | "searxng" | "provider"
  | "wikipedia" | "openalex" | "europepmc" | "crossref" | "semanticscholar";

export interface Report {
  title: string;
  language: string;
  sections: Section[];
  /** Everything that was read, cited or not. */
  sources: Source[];
}

export interface Section {
  heading: string;
  markdown: string;
  claims: Claim[];
  incomplete: boolean;
}

export interface Claim {
  /** In its section's `markdown`. */
  span: Span;
  verdict: "supported" | "located" | "inference" | "unchecked" | "unsupported" | "contradicted";
  doubt: { kind: string; detail?: string } | null;
  /** Each `span` is in the text of the source whose `id` is `passage.source`. */
  citations: { passage: { source: number; number: number }; span: Span }[];
}

export interface Source {
  id: number;
  document: {
    kind: "web" | "paper" | "file" | "tool_result";
    title: string;
    text: string;
    coverage: "full" | "abstract" | "snippet";
    authors: string[];
    url: string | null;
    file_name: string | null;
    date: string | null;
    venue: string | null;
    doi: string | null;
    /** The call that gave a `tool_result`. */
    computation?: { tool: string; input: string };
  };
  passages: { span: Span; heading: string }[];
}

/** Offsets in UTF-8 bytes, which are not those of a JavaScript string. */
export interface Span {
  start: number;
  end: number;
}

/** Later versions may add events and fields: ignore those that you do not know. */
export type RunEvent = { [Name in keyof EventData]: { id: number; event: Name; data: EventData[Name] } }[keyof EventData];

export interface EventData {
  text_delta: { text: string };
  text_reset: {};
  thinking: { type?: "planning" | "replanning" | "routing"; content: string; plan?: string[] };
  todos_updated: { todos: Todo[]; timestamp: string };
  task_spawned: { task_id: string; subagent_type: string; description: string; at_ms?: number };
  task_completed: Ending & { task_id: string; duration_ms: number; failure?: Failure };
  tool_call_start: Call & { args: unknown };
  tool_call_result: Call & Ending & { output: string };
  status: { state: Result["status"] | "running" | "waiting"; way: "quick" | "specialist" | "research" | null; waiting: Waiting | null };
  source: { source: Source };
  outline: { title: string; language: string; sections: { id: number; text: string; revisable: boolean }[] };
  draft: { section: number; text: string };
  draft_reset: { section: number };
  section: { section: number; content: Section };
  file: { name: string; text: string };
  model_call_start: { id: number; task_id: string | null; purpose: string; attempt: number; at_ms: number };
  model_call_end: {
    id: number;
    input_tokens: number;
    output_tokens: number;
    status: Ending["status"];
    failure: Failure | null;
    spend: { model_calls: number; input_tokens: number; output_tokens: number; cost: number | null };
    at_ms: number;
  };
  error: { message: string; failure?: Failure };
  done: {};
}

export type Waiting = { for: "answer"; question: string } | { for: "permission"; question: Permission };

export interface Todo {
  content: string;
  status: "pending" | "in_progress" | "completed";
  id?: string;
  parent?: string;
  outcome?: Ending["outcome"];
}

export interface Call {
  id: string;
  task_id?: string;
  name: string;
  at_ms?: number;
}

export interface Ending {
  status: "success" | "error";
  outcome?: "failed" | "cancelled" | "skipped";
}

export interface Failure {
  kind: string;
  service: string;
  detail: string;
  retry_after_ms?: number;
}
