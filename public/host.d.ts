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

interface Window {
  credenceSpawn: () => Worker;
  credenceWait?: (promise: Promise<unknown>) => Promise<unknown>;
}
