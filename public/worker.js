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

/** @type {Map<number, ArrayBuffer | undefined>} The content of the latest request's files, by their keys. */
let held = new Map();

/** @param {File} file */
function isReadable(file) {
  try {
    new FileReaderSync().readAsArrayBuffer(file.slice(0, 1));
    return true;
  } catch {
    return false;
  }
}

/**
 * When the page is opened from disk, WebKit's workers cannot read a file. The page then reads it for them, whole.
 * @param {Upload[]} uploads
 * @param {MessagePort} page
 */
async function supply(uploads, page) {
  const filled = uploads.find(({ file }) => file.size > 0);
  if (!filled || (!held.get(filled.key) && isReadable(filled.file))) return held.clear();
  for (const upload of uploads) {
    upload.bytes =
      held.get(upload.key) ??
      (await new Promise((done) => {
        page.onmessage = ({ data }) => done(data);
        page.postMessage(upload.file);
      }));
  }
  held = new Map(uploads.map(({ key, bytes }) => [key, bytes]));
}

/** The browser hashes several times faster than the program does, but takes twice the file's size in memory. */
const LARGEST_DIGESTED = 32e6;

/**
 * Adds each file's SHA-256 where the browser can compute it. The program computes the rest.
 * @param {(Upload & { digest?: string })[]} uploads
 */
async function digest(uploads) {
  for (const upload of uploads.filter(({ file }) => self.crypto?.subtle && file.size <= LARGEST_DIGESTED)) {
    try {
      const hash = await crypto.subtle.digest("SHA-256", upload.bytes ?? (await upload.file.arrayBuffer()));
      upload.digest = Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
    } catch {
      // The program then tries, and names the cause if it fails too.
    }
  }
}

self.onmessage = ({ data: module, ports: [page] }) => {
  const { answer } = wasm_bindgen.initSync({ module });
  const run = self.credenceWait ? promising?.(answer) : answer;
  let queue = Promise.resolve();
  self.onmessage = ({ data }) => {
    // A crash must reach the page as an error, or the page would wait for ever.
    queue = queue
      .then(() => supply(data[1], page))
      .then(() => (data[0] === '"Hash"' ? digest(data[1]) : undefined))
      .then(() => run?.(data))
      .catch(reportError);
  };
};
