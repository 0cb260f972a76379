// Runs in each worker, after the bindings. The first message is the program, and the rest are requests.
//
// A file's stream is twice as fast as its slices and needs no new memory, but a parser cannot return in
// mid-row to wait for one. Where the browser can pause WebAssembly (JSPI), the program waits in place.
const { Instance, Suspending, promising } = WebAssembly;

if (Suspending && promising) {
  self.credenceWait = (promise) => promise.catch(() => null);
  // wasm-bindgen's own support for pausing would stop the program from loading in other browsers.
  WebAssembly.Instance = new Proxy(Instance, {
    construct(_, /** @type {[WebAssembly.Module, WebAssembly.Imports]} */ [module, imports]) {
      for (const functions of Object.values(imports)) {
        for (const name of Object.keys(functions).filter((name) => name.includes("credenceWait"))) {
          functions[name] = new Suspending(functions[name]);
        }
      }
      return new Instance(module, imports);
    },
  });
}

self.onmessage = ({ data: module }) => {
  const { answer } = wasm_bindgen.initSync({ module });
  const run = self.credenceWait ? promising?.(answer) : answer;
  let queue = Promise.resolve();
  self.onmessage = ({ data }) => {
    // A crash must reach the page as an error, or the page would wait for ever.
    queue = queue.then(() => run?.(data)).catch(reportError);
  };
};
