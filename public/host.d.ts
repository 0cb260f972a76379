/** Defined by the script that wasm-bindgen writes. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): { answer(message: unknown): void };
};

/** JavaScript Promise Integration, in the browsers that have it. */
declare namespace WebAssembly {
  const Suspending: (new (inner: ImportValue) => ImportValue) | undefined;
  const promising: ((inner: (message: unknown) => void) => (message: unknown) => Promise<void>) | undefined;
}

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

/** A dropped file. Its path opens with its folder's name, if it came in one. */
interface Located {
  file: File;
  path: string;
}

/** A file as it travels with each request to a worker. */
interface Upload {
  file: File;
  name: string;
  folder?: string;
  /** Tells it from every other file since the page loaded. */
  key: number;
  bytes?: ArrayBuffer;
}

interface Window {
  credenceWalk: (drop: DataTransfer) => Promise<Located[]> | undefined;
  credenceSpawn: () => Worker;
  credenceWait?: (promise: Promise<unknown>) => Promise<unknown>;
}
