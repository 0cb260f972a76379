// Starts the WebAssembly program, and gives it a way to start itself in workers.
(async () => {
  /** @param {string} id */
  const textOf = (id) => document.getElementById(id)?.textContent ?? "";

  /**
   * The single file carries the program as gzip in base64. The hosted page fetches it.
   * @returns {Promise<ArrayBuffer>}
   */
  async function program() {
    const text = atob(textOf("program").trim());
    if (!text) return (await fetch("credence.wasm")).arrayBuffer();
    const packed = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
    return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }

  try {
    const module = await WebAssembly.compile(await program());
    // Only a classic worker made from a blob starts from file:// in both Chromium and Firefox.
    const source = new Blob([textOf("bindings"), "\n", textOf("worker")], { type: "text/javascript" });
    const address = URL.createObjectURL(source);
    window.credenceSpawn = () => {
      const worker = new Worker(address);
      worker.postMessage(module);
      return worker;
    };
    await wasm_bindgen({ module_or_path: module });
    document.getElementById("boot")?.remove();
  } catch (error) {
    const hosted = !textOf("program") && error instanceof TypeError;
    const cause = hosted
      ? "Its program could not be fetched. From disk, open credence.html instead."
      : "WebAssembly is blocked or missing in this browser, and every figure is computed with it. Allow it, use a current Chromium or Firefox, or ask for an exported HTML report, which needs neither.";
    document.getElementById("boot-message")?.replaceChildren(`Credence cannot start. ${cause} (${error})`);
    document.body.dataset.state = "error";
  }
})();
