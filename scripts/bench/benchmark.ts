export interface BenchSettings {
  /** A folder of public data, as docs/performance.md lists it. */
  data: string;
  lmEval?: string;
  /** An lm-eval that has torch and transformers. */
  lmEvalHf?: string;
  inspect?: string;
  promptfoo?: string;
  promptfooNode: string;
  /** A Python that has bespokelabs-curator. */
  curator?: string;
  /** A Python that has BERTopic and sentence-transformers. */
  bertopic?: string;
  llamaServer: string;
  runs: number;
}

export interface Finding {
  what: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export type Benchmark = (settings: BenchSettings) => Promise<Finding[]>;

export function timeAndMemory({ seconds, megabytes }: { seconds: number; megabytes: number }): string {
  return `${seconds.toFixed(1)} s, ${Math.round(megabytes)} MB`;
}
