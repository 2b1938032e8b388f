// node-llama-cpp awaits at its top level, so `require` cannot load it. Whoever awaits this gets what `import` gives.
// biome-ignore lint/suspicious/noThenProperty: that is the purpose
export const then = (resolve, reject) => importModule('node-llama-cpp').then(resolve, reject);
